//! The second tier: `spirv-val` holds our modules against Vulkan's rules.

#[path = "../random_glsl/generator.rs"]
mod generator;
#[path = "../wgsl/samples.rs"]
mod samples;

use std::io::Write;
use std::process::{Command, Stdio};

use lanescope_spirv::OptimizeOptions;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use generator::Generator;
use samples::{module, program, samples};

fn is_valid(bytes: &[u8], target: &str) -> bool {
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", target, "-"]).stdin(Stdio::piped());
    let mut validator = command.spawn().expect("spirv-val is on the PATH");
    validator.stdin.take().unwrap().write_all(bytes).unwrap();
    validator.wait().unwrap().success()
}

#[test]
fn every_kernel_of_wgsl_is_valid_for_every_vulkan() {
    for (name, text) in samples("kernels") {
        for minor in u8::from(text.contains("subgroups"))..=4 {
            let target = format!("vulkan1.{minor}");
            for program in [program(&name, &text), program(&name, &text).with_lines()] {
                assert!(is_valid(&module(&program.target(&target)).to_bytes(), &target), "{name} for {target}");
            }
        }
    }
}

proptest! {
    // A seed has no smaller form, so nothing is shrunk.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_optimized_shader_is_valid(
        source in Just(()).prop_perturb(|(), random| Generator::shader(random)),
        keep_debug_info: bool,
    ) {
        let program = lanescope::glsl::Program::new().unit("random.comp", source).target("vulkan1.2").with_lines();
        let module = lanescope_spirv::Module::from_words("plain", program.compile().module.unwrap().words().to_vec()).unwrap();
        let words = lanescope_spirv::optimize(&module, OptimizeOptions { keep_debug_info });
        prop_assert!(is_valid(&lanescope_spirv::to_bytes(&words), "vulkan1.2"));
    }
}
