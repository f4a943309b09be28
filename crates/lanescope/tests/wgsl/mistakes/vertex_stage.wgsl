@vertex
fn corner() -> @builtin(position) vec4f { return vec4f(); } // error: `corner` is a vertex shader
