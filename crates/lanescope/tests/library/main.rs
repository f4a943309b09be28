//! The library as its manual shows it. `build_script.rs` and `kernel_test.rs` are the examples of the crate's first page.

mod kernel_test;

#[expect(clippy::print_stdout, reason = "that is how a build script speaks to Cargo")]
mod build_script {
    include!("build_script.rs");

    /// The script runs in a copy of this process, which has the folder and the variable that Cargo would give it.
    #[test]
    fn it_writes_the_module_and_names_its_inputs() {
        const IS_COPY: &str = "LANESCOPE_TEST_IS_BUILD_SCRIPT";
        if env::var_os(IS_COPY).is_some() {
            return main().unwrap();
        }
        let (out, mut copy) = (tempfile::tempdir().unwrap(), std::process::Command::new(env::current_exe().unwrap()));
        copy.args(["--nocapture", "build_script::"]).current_dir("tests").env(IS_COPY, "1").env("OUT_DIR", out.path());
        let printed = String::from_utf8(copy.output().unwrap().stdout).unwrap().replace('\\', "/");
        let inputs = "cargo::rerun-if-changed=shaders/factor.glsl\ncargo::rerun-if-changed=shaders/scale.comp\n";
        assert!(printed.contains(inputs) && !printed.contains("cargo::warning"), "{printed}");
        let module = lanescope::Module::open(out.path().join("scale.spv")).unwrap();
        assert_eq!((module.validate(), module.words()[1]), (Ok(()), 0x0001_0300));
    }
}

use std::fs;

use lanescope::Module;
use lanescope::run::{Data, Dispatch, Launch};

#[test]
fn the_manual_shows_the_tested_examples() {
    let page = fs::read_to_string("../../docs/library.md").unwrap();
    let shown: Vec<_> = page.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert_eq!(shown, [include_str!("build_script.rs"), include_str!("kernel_test.rs")]);
}

#[test]
fn a_file_of_any_language_opens() {
    for name in ["scale.comp", "tree.metal", "histogram.wgsl", "invoke-simd.mlir", "saxpy.spvasm"] {
        assert_eq!(Module::open(format!("../../examples/{name}")).unwrap().kernels().unwrap().len(), 1, "{name}");
    }
}

#[test]
fn a_file_that_does_not_open_gives_its_first_error() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, words) in [
        ("a.comp", "#version 450\n#extension GL_ACME_x : warn\nvoid main() { y; }", "a.comp:3:15: error: `y`"),
        ("a.frag", "#version 450\nvoid main() {}", "fragment"),
        ("a.cl", "kernel void k() {}", "OpenCL C source is not supported"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
        let error = Module::open(folder.path().join(name)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(format!("{error:?}"), error.to_string());
    }
    assert!(
        Module::open("absent.comp").unwrap_err().to_string().starts_with("absent.comp: error: cannot read this file")
    );
}

#[test]
fn numbers_of_any_type_go_in_and_come_back() {
    let source = "kernel void k(device short* x, device ulong* y) { x[1] -= 1; *y += x[0]; }";
    let module = lanescope::metal::Program::new("k.metal", source).compile().module.unwrap();
    let mut launch = Launch::default();
    launch.kernel.workgroup_size = Some([1; 3]);
    launch.bindings = vec![("x".into(), Data::of(&[2_i16, -7, 5])), ("y".into(), Data::of(&[1_u64 << 40]))];
    let mut dispatch = Dispatch::new(&module, launch).unwrap();
    dispatch.run().unwrap();
    let [x, y] = ["x", "y"].map(|slot| dispatch.buffer(slot).unwrap());
    assert_eq!((x.to_vec::<i16>(), y.to_vec::<u64>()), (vec![2, -8, 5], vec![(1 << 40) + 2]));
    assert_eq!(x.to_vec::<u32>(), [0xfff8_0002]);
}

#[test]
fn mlir_whose_kernel_is_still_an_attribute_can_be_refused() {
    let text = r#"spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
      spirv.func @f() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} { spirv.Return }
    }"#;
    let program = lanescope::mlir::Program::new("a.mlir", text);
    assert!(program.compile().module.is_some());
    assert!(program.needing_kernel().compile().diagnostics[0].to_string().contains("spirv-lower-abi-attrs"));
}
