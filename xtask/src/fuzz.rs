//! `cargo xtask fuzz`: seeds fuzz targets with the project's own files, and runs them one after another.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, cargo};

const SOURCES: &[&str] = &["comp", "metal", "wgsl", "mlir"];

/// Where the seeds of a target come from.
enum Seeds {
    /// The files with these extensions.
    Files(&'static [&'static str]),
    /// What `compile --emit` makes of the sources.
    Emitted(&'static str),
    /// The inputs are short, or the target supplies their start.
    Nothing,
}

fn seeds(target: &str) -> Seeds {
    match target {
        "amber_script" => Seeds::Files(&["amber"]),
        "compile_and_run" => Seeds::Files(SOURCES),
        "glsl_compile" | "glsl_preprocess" | "source_preprocess" => Seeds::Files(&["comp", "glsl", "h"]),
        "metal_compile" => Seeds::Files(&["metal", "cases"]),
        "mlir_read" => Seeds::Files(&["mlir"]),
        "wgsl_compile" => Seeds::Files(&["wgsl"]),
        "share_link" => Seeds::Files(&["link"]),
        "mlir_print" | "run_module" | "spirv_binary" | "spirv_optimize" => Seeds::Emitted("spv"),
        "spirv_khronos" | "spirv_link" | "spirv_paste" => Seeds::Emitted("spvasm"),
        "spirv_glslang" => Seeds::Emitted("spv-glslang"),
        "agx_run" | "agx_text" => Seeds::Emitted("agx"),
        "agx_container" => Seeds::Emitted("agx-bin"),
        _ => Seeds::Nothing,
    }
}

/// With no targets it runs all. It ends at the first that finds a fault.
pub(crate) fn run(seconds: &str, targets: &[String]) -> Result {
    let seconds: u32 = seconds.parse().map_err(|_| format!("`{seconds}` is no number of seconds"))?;
    let all = cargo::output(&mut cargo::command("fuzz list")).map_err(|_| "this needs `cargo install cargo-fuzz`")?;
    if let Some(unknown) = targets.iter().find(|&target| !all.lines().any(|known| known == target)) {
        return Err(format!("no target is named `{unknown}`; they are\n{all}").into());
    }
    for target in all.lines().filter(|&known| targets.is_empty() || targets.iter().any(|target| target == known)) {
        sow(&cargo::root().join("fuzz/corpus").join(target), &seeds(target))?;
        let build = "--sanitizer none --features engine --codegen-units 16";
        // One buffer may have 4 GiB, of which few pages are touched.
        let limits = format!("-max_total_time={seconds} -max_len=8000 -timeout=30 -malloc_limit_mb=5000 -verbosity=0");
        cargo::output(&mut cargo::command(&format!("fuzz run {build} {target} -- {limits}")))?;
    }
    Ok(())
}

fn sow(corpus: &Path, seeds: &Seeds) -> Result {
    fs::create_dir_all(corpus)?;
    let place = |index: usize| corpus.join(format!("seed-{index}"));
    match *seeds {
        Seeds::Files(extensions) => {
            for (index, file) in own_files(extensions)?.iter().enumerate() {
                fs::copy(file, place(index))?;
            }
        }
        Seeds::Emitted(kind) => {
            let lanescope = cargo::lanescope()?;
            for (index, file) in own_files(SOURCES)?.iter().enumerate() {
                // Many are meant to be refused, and those give no seed.
                Command::new(&lanescope)
                    .args(["compile", "--emit", kind, "-o"])
                    .arg(place(index))
                    .arg(file)
                    .output()?;
            }
        }
        Seeds::Nothing => {}
    }
    Ok(())
}

fn own_files(extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files =
        [cargo::files_in(&cargo::root().join("crates"))?, cargo::files_in(&cargo::root().join("examples"))?].concat();
    files.retain(|file| file.extension().is_some_and(|own| extensions.iter().any(|&wanted| own == wanted)));
    Ok(files)
}
