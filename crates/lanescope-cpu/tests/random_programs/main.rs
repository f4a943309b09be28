//! Random programs with divergent loops and calls, run on every vector path of this machine, with and without
//! checking, against a plain evaluation. `PROPTEST_CASES` sets how many are tried.

mod evaluate;
mod listing;
mod program;

use std::sync::atomic::AtomicU64;

use lanescope_cpu::{Kernel, Settings, VectorPath};
use lanescope_ir::interface::Specialization;
use lanescope_launch::{Binding, Contents, Launch};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::evaluate::Evaluator;
use crate::program::{Flavour, Generator, INPUTS};

/// Workgroups and their size: packed together, alone on a machine, and split over several.
const SHAPES: [(u32, u32); 7] = [(70, 1), (49, 3), (33, 16), (2, 24), (2, 100), (1, 256), (1, 300)];

fn bytes(words: &[u32]) -> Contents {
    Contents::Bytes(words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

fn check(seed: u64, flavour: Flavour) -> Result<(), TestCaseError> {
    let mut generator = Generator::new(seed, flavour);
    let program = generator.program();
    let ((groups, group_size), subgroup_size) = (generator.pick(&SHAPES), generator.pick(&[4, 8, 32, 128]));
    let inputs: Vec<_> = (0..INPUTS).map(|_| generator.below(1 << 30) as u32 * 3).collect();

    let lanes: Vec<_> = (0..groups * group_size).map(|id| (id, [id, id / group_size])).collect();
    let together = if flavour == Flavour::Subgroups { subgroup_size } else { 1 };
    let evaluator = Evaluator { program: &program, inputs: &inputs, group_size, fuel: 100_000.into() };
    let subgroups = lanes.chunks(group_size as usize).flat_map(|group| group.chunks(together as usize));
    let expected = bytes(&subgroups.flat_map(|lanes| evaluator.call(0, listing::DEPTH, lanes)).collect::<Vec<_>>());

    prop_assume!(evaluator.fuel.get() > 0);

    let text = listing::listing(&program);
    let module = lanescope_spirv::read("random.spvasm", text.as_bytes()).unwrap();
    let choices = Specialization {
        workgroup_size: Some([group_size, 1, 1]),
        subgroup_size: Some(subgroup_size),
        ..Specialization::default()
    };
    let lowered = lanescope_ir::lower(&module, &choices).unwrap();
    for (vector_path, check) in VectorPath::available().into_iter().flat_map(|path| [(path, false), (path, true)]) {
        let buffers = [bytes(&inputs), bytes(&vec![0; lanes.len()])].into_iter().enumerate();
        let bindings = buffers.map(|(resource, contents)| Binding { resource, element: 0, contents }).collect();
        let mut launch = Launch { groups: [groups, 1, 1], bindings };
        let kernel =
            Kernel::new(lowered.clone(), &launch, &Settings { check, vector_path, ..Settings::default() }).unwrap();
        prop_assert_eq!(kernel.dispatch(&mut launch, &AtomicU64::new(0)), []);
        prop_assert!(
            launch.bindings[1].contents == expected,
            "{vector_path:?}, check {check}, {groups} x {group_size}:\n{text}"
        );
    }
    Ok(())
}

proptest! {
    // A seed has no smaller form, so nothing is shrunk.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn structured_programs_give_what_each_lane_alone_does(seed: u64) {
        check(seed, Flavour::Vulkan)?;
    }

    #[test]
    fn gotos_recursion_and_function_pointers_give_what_each_lane_alone_does(seed: u64) {
        check(seed, Flavour::OpenCl)?;
    }

    #[test]
    fn lanes_reconverge_maximally(seed: u64) {
        check(seed, Flavour::Subgroups)?;
    }
}
