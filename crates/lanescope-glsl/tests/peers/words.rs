//! Compares our modules with glslang's, word for word.

use std::path::PathBuf;
use std::process::{Command, Output};

use lanescope_glsl::{BindingShift, DebugInfo, Options, Resource};

use crate::programs::{TARGETS, compile_files, folder, programs, words};

fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    output
}

fn target_flags(target: &str) -> Vec<&str> {
    if target == "vulkan1.1spv1.4" {
        vec!["--target-env", "vulkan1.1", "--target-env", "spirv1.4"]
    } else {
        vec!["--target-env", target]
    }
}

/// With the generator word set to 0.
fn glslang_words(units: &[PathBuf], flags: &[&str]) -> Vec<u32> {
    let module = tempfile::NamedTempFile::new().unwrap();
    run(Command::new("glslang").args(flags).args(units).arg("-o").arg(module.path()));
    let bytes = std::fs::read(module.path()).unwrap();
    let mut words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    words[2] = 0;
    words
}

#[track_caller]
fn assert_same_words(units: &[PathBuf], options: &Options, flags: &[&str]) {
    let (ours, theirs) = (words(compile_files(units, options)), glslang_words(units, flags));
    let difference = (5..ours.len()).chain(0..5).find(|&index| ours.get(index) != theirs.get(index));
    assert!(ours == theirs, "{units:?} with {flags:?} differs at word {difference:?}");
}

fn compare_programs(targets: &[usize], debug: DebugInfo, flag: Option<&str>) {
    for (units, first_target) in programs() {
        for target in targets.iter().filter(|&&index| index >= first_target).map(|&index| TARGETS[index]) {
            let options = Options { target: Some(target.parse().unwrap()), debug, ..Options::default() };
            assert_same_words(&units, &options, &[target_flags(target), Vec::from_iter(flag)].concat());
        }
    }
}

#[test]
fn words_are_glslangs_at_every_target() {
    compare_programs(&[0, 1, 2, 3, 4], DebugInfo::Names, None);
}

#[test]
fn words_are_glslangs_with_lines() {
    compare_programs(&[0, 4], DebugInfo::Full, Some("-g"));
}

#[test]
fn words_are_glslangs_without_names() {
    compare_programs(&[3], DebugInfo::None, Some("-g0"));
}

#[test]
fn bindings_are_mapped_and_shifted_as_by_glslang() {
    let units = [folder().join("units/unbound.comp")];
    let mut options =
        Options { target: Some("vulkan1.0".parse().unwrap()), auto_map_bindings: true, ..Options::default() };
    assert_same_words(&units, &options, &["-V", "--amb"]);
    options.binding_shifts = vec![
        BindingShift { resource: Resource::Buffer, set: None, amount: 10 },
        BindingShift { resource: Resource::UniformBlock, set: Some(1), amount: 20 },
        BindingShift { resource: Resource::CombinedSampler, set: None, amount: 11 },
    ];
    assert_same_words(&units, &options, &["--sbb", "10", "--sub", "20", "1", "--scsb", "11", "-V", "--amb"]);
}

#[test]
fn uncalled_functions_are_kept_as_by_glslang() {
    let options = Options { target: Some("vulkan1.0".parse().unwrap()), keep_uncalled: true, ..Options::default() };
    assert_same_words(&[folder().join("functions.comp")], &options, &["-V", "--keep-uncalled"]);
}

/// The shaders in `odd` are those for which glslang writes a module that is not valid.
#[test]
fn modules_for_running_pass_spirv_val_even_where_glslangs_do_not() {
    let odd = folder().join("odd").read_dir().unwrap().map(|entry| (vec![entry.unwrap().path()], 0));
    for (units, first_target) in programs().into_iter().chain(odd) {
        for target in [TARGETS[first_target], "vulkan1.3"] {
            let options =
                Options { target: Some(target.parse().unwrap()), debug: DebugInfo::Lines, ..Options::default() };
            let module = tempfile::NamedTempFile::with_prefix(units[0].file_name().unwrap()).unwrap();
            std::fs::write(module.path(), lanescope_spirv::to_bytes(&words(compile_files(&units, &options)))).unwrap();
            let layouts = ["--scalar-block-layout", "--workgroup-scalar-block-layout"];
            run(Command::new("spirv-val").args(layouts).arg(module.path()));
        }
    }
}

#[test]
fn invalid_words_are_glslangs_too() {
    for entry in folder().join("odd").read_dir().unwrap() {
        let options = Options { target: Some("vulkan1.2".parse().unwrap()), ..Options::default() };
        assert_same_words(&[entry.unwrap().path()], &options, &["--target-env", "vulkan1.2"]);
    }
}
