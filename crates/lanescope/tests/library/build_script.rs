use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use lanescope::glsl::Program;

// The crate gets the module with `include_bytes!(concat!(env!("OUT_DIR"), "/scale.spv"))`.
fn main() -> Result<(), Box<dyn Error>> {
    let path = Path::new("shaders/scale.comp");
    let compiled = Program::new().unit(path, fs::read(path)?).target("vulkan1.1").compile();
    for input in compiled.included.iter().map(PathBuf::as_path).chain([path]) {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for diagnostic in &compiled.diagnostics {
        diagnostic.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    let module = compiled.module.ok_or("the shader has errors")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("scale.spv"), module.to_bytes())?)
}
