//! Random programs with divergent loops and calls, run on every vector path of this machine and as Apple GPU code,
//! with and without checking, against a plain evaluation. `PROPTEST_CASES` sets how many are tried.

mod evaluate;
mod listing;
mod program;

use lanescope::Module;
use lanescope::run::{Dispatch, Launch};
use lanescope_cpu::VectorPath;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::evaluate::Evaluator;
use crate::program::{Flavour, Generator, INPUTS};

/// Workgroups and their size: packed together, alone on a machine, and split over several.
const SHAPES: [(u32, u32); 7] = [(70, 1), (49, 3), (33, 16), (2, 24), (2, 100), (1, 256), (1, 300)];

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Cpu,
    Agx,
    /// The CPU engine, on what the module's MLIR reads back as.
    Mlir,
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn check(seed: u64, flavour: Flavour, runner: Runner) -> Result<(), TestCaseError> {
    let mut generator = Generator::new(seed, flavour);
    let program = generator.program();
    let subgroup_sizes: &[u32] = if runner == Runner::Agx { &[32] } else { &[4, 8, 32, 128] };
    let ((groups, group_size), subgroup_size) = (generator.pick(&SHAPES), generator.pick(subgroup_sizes));
    let inputs: Vec<_> = (0..INPUTS).map(|_| generator.below(1 << 30) as u32 * 3).collect();

    let lanes: Vec<_> = (0..groups * group_size).map(|id| (id, [id, id / group_size])).collect();
    let together = if flavour == Flavour::Subgroups { subgroup_size } else { 1 };
    let evaluator = Evaluator { program: &program, inputs: &inputs, group_size, fuel: 100_000.into() };
    let subgroups = lanes.chunks(group_size as usize).flat_map(|group| group.chunks(together as usize));
    let expected = bytes(&subgroups.flat_map(|lanes| evaluator.call(0, listing::DEPTH, lanes)).collect::<Vec<_>>());

    prop_assume!(evaluator.fuel.get() > 0);

    let text = listing::listing(&program);
    let mut module = Module::read("random.spvasm", text.as_bytes()).unwrap();
    if runner == Runner::Mlir {
        let printed = module.to_mlir().unwrap();
        prop_assert!(!printed.contains("Merge\""), "a function has lost its regions:\n{printed}");
        module = lanescope::mlir::Program::new("random.mlir", printed).compile().module.unwrap();
        module.validate().unwrap();
    }
    let mut launch = Launch::default();
    launch.groups = [groups, 1, 1];
    launch.kernel.workgroup_size = Some([group_size, 1, 1]);
    launch.kernel.subgroup_size = Some(subgroup_size);
    launch.bindings = vec![("0".into(), bytes(&inputs).into()), ("1".into(), vec![0; 4 * lanes.len()].into())];
    let paths =
        if runner == Runner::Cpu { VectorPath::available().into_iter().map(Some).collect() } else { vec![None] };
    for (path, check) in paths.into_iter().flat_map(|path| [(path, false), (path, true)]) {
        (launch.vector_path, launch.check) = (path.map(|path| path.name().to_owned()), check);
        launch.native = path.map(|_| !seed.is_multiple_of(4));
        let prepare = if runner == Runner::Agx { Dispatch::on_agx } else { Dispatch::new };
        let mut dispatch = prepare(&module, launch.clone()).unwrap();
        let findings = dispatch.run().unwrap().findings;
        prop_assert!(findings.is_empty(), "{}\n{text}", findings[0].diagnostic);
        prop_assert!(
            dispatch.buffer("1").unwrap().bytes() == expected,
            "{path:?}, check {check}, {groups} x {group_size}:\n{text}"
        );
    }
    Ok(())
}

proptest! {
    // A seed has no smaller form, so nothing is shrunk.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn structured_programs_give_what_each_lane_alone_does(seed: u64) {
        check(seed, Flavour::Vulkan, Runner::Cpu)?;
    }

    #[test]
    fn gotos_recursion_and_function_pointers_give_what_each_lane_alone_does(seed: u64) {
        check(seed, Flavour::OpenCl, Runner::Cpu)?;
    }

    #[test]
    fn lanes_reconverge_maximally(seed: u64) {
        check(seed, Flavour::Subgroups, Runner::Cpu)?;
    }

    #[test]
    fn apple_gpu_code_does_all_of_that_too(seed: u64) {
        check(seed, [Flavour::Vulkan, Flavour::OpenCl, Flavour::Subgroups][seed as usize % 3], Runner::Agx)?;
    }

    #[test]
    fn so_does_a_module_that_has_been_mlir(seed: u64) {
        check(seed, [Flavour::Vulkan, Flavour::OpenCl, Flavour::Subgroups][seed as usize % 3], Runner::Mlir)?;
    }
}
