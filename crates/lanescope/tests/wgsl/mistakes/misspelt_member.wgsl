struct Ray { origin: vec3f }
fn f(ray: Ray) {
    _ = ray.orign; // error: did you mean `origin`?
}
