//! The folder of shaders that cover the emitter.

use std::path::{Path, PathBuf};

use lanescope_glsl::{Compilation, Disk, Options, Source, compile};

/// Every version of SPIR-V at which the output changes.
pub(crate) const TARGETS: [&str; 5] = ["vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"];

pub(crate) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shaders")
}

/// The units of each program, with the first of `TARGETS` that has all that it uses.
pub(crate) fn programs() -> Vec<(Vec<PathBuf>, usize)> {
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut programs: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "comp")).map(|path| vec![path]).collect();
    programs.sort();
    assert!(programs.len() > 15, "the shaders are missing");
    let [first, second] = ["first", "second"].map(|name| folder().join(format!("units/{name}.comp")));
    programs.extend([vec![first.clone(), second.clone()], vec![second, first]]);
    let first_target = |units: &[PathBuf]| match units[0].file_stem().unwrap().to_str().unwrap() {
        "subgroups" | "control-flow" | "cooperative-matrices" | "memory-model" => 1,
        "shared-blocks" => 2,
        // Their words hardly depend on the target, and each run of glslang takes time.
        name if name.starts_with("vendor-") => 4,
        _ => 0,
    };
    programs.into_iter().map(|units| (units.clone(), first_target(&units))).collect()
}

pub(crate) fn compile_files(units: &[PathBuf], options: &Options) -> Compilation {
    let sources: Vec<_> = units.iter().map(|path| Source::new(path, std::fs::read(path).unwrap())).collect();
    compile(&sources, options, &Disk)
}

#[track_caller]
pub(crate) fn words(compilation: Compilation) -> Vec<u32> {
    let messages: Vec<_> = compilation.steps().flat_map(|step| &step.diagnostics).map(ToString::to_string).collect();
    compilation.words.unwrap_or_else(|| panic!("{}", messages.join("\n")))
}
