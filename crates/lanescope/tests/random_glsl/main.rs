//! Random shaders must stay valid and give the same results after the optimizer of `glslc -O`. `PROPTEST_CASES` sets how
//! many are tried.

mod generator;

use lanescope::Module;
use lanescope::glsl::Program;
use lanescope::run::{Dispatch, Launch};
use lanescope_spirv::OptimizeOptions;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::generator::Generator;

fn results(module: &Module) -> Vec<u8> {
    let mut launch = Launch::default();
    launch.groups = [2, 1, 1];
    launch.kernel.subgroup_size = Some(8);
    launch.kernel.constants = vec![("0".into(), "9".into())];
    launch.push_constants = Some(vec![1, 2, 3, 4, 5, 6, 7, 8].into());
    launch.bindings = vec![("0".into(), (0..192).collect::<Vec<u8>>().into())];
    let mut dispatch = Dispatch::new(module, launch).unwrap();
    assert!(dispatch.run().unwrap().findings.is_empty());
    dispatch.buffer("0").unwrap().bytes().to_vec()
}

proptest! {
    // A seed has no smaller form, so nothing is shrunk.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_optimized_shader_is_smaller_and_does_the_same(
        source in Just(()).prop_perturb(|(), random| Generator::shader(random)),
        keep_debug_info: bool,
    ) {
        let compiled = Program::new().unit("random.comp", source).target("vulkan1.2").with_lines().compile();
        let plain = compiled.module.unwrap_or_else(|| panic!("{}", compiled.diagnostics[0]));
        let module = lanescope_spirv::Module::from_words("plain", plain.words().to_vec()).unwrap();
        let words = lanescope_spirv::optimize(&module, OptimizeOptions { keep_debug_info });
        prop_assert!(words.len() < plain.words().len());
        let bytes = lanescope_spirv::to_bytes(&words);
        let optimized = Module::read("optimized.spv", &bytes).unwrap();
        optimized.validate().unwrap();
        prop_assert_eq!(results(&optimized), results(&plain));
    }
}
