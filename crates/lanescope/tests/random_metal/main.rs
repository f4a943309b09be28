//! Random Metal kernels, compiled for the Apple GPU and emulated, against the CPU engine. `PROPTEST_CASES` sets how
//! many of each kind are tried.

mod calls;
mod cooperation;
mod expressions;
mod generator;
mod statements;
mod types;

use lanescope::metal::Program;
use lanescope::run::{Dispatch, Launch};
use lanescope::{Diagnostic, Module};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::generator::{Kernel, Profile};

const WRITTEN: [&str; 3] = ["results", "rows", "counters"];

fn launch(kernel: &Kernel, check: bool) -> Launch {
    let mut launch = Launch::default();
    launch.groups = [kernel.groups, 1, 1];
    launch.kernel.workgroup_size = Some([kernel.group_size, 1, 1]);
    launch.bindings = kernel.buffers.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.clone().into())).collect();
    launch.check = check;
    launch
}

/// The written buffers of a run that has no finding.
fn outcome(dispatch: Result<Dispatch, Diagnostic>) -> Result<Vec<Vec<u8>>, Diagnostic> {
    let mut dispatch = dispatch?;
    if let Some(finding) = dispatch.run()?.findings.into_iter().next() {
        return Err(finding.diagnostic);
    }
    WRITTEN.iter().map(|name| Ok(dispatch.buffer(name)?.bytes().to_vec())).collect()
}

fn compile(source: &str) -> Result<Module, String> {
    let compiled = Program::new("random.metal", source).with_lines().compile();
    compiled.module.ok_or_else(|| compiled.diagnostics.iter().map(ToString::to_string).collect())
}

fn compare(kernel: &Kernel) -> Result<(), String> {
    let module = compile(&kernel.source)?;
    let expected = outcome(Dispatch::new(&module, launch(kernel, true))).map_err(|error| format!("CPU: {error}"))?;
    for check in [true, false] {
        let found = outcome(Dispatch::on_agx(&module, launch(kernel, check)))
            .map_err(|error| format!("AGX, check {check}: {error}"))?;
        for ((name, expected), found) in WRITTEN.iter().zip(&expected).zip(&found) {
            let mut words = expected.chunks(4).zip(found.chunks(4)).enumerate();
            if let Some((index, (expected, found))) = words.find(|(_, (expected, found))| expected != found) {
                return Err(format!(
                    "AGX, check {check}: word {index} of `{name}` is {found:02x?}, not {expected:02x?}"
                ));
            }
            assert_eq!(expected.len(), found.len());
        }
    }
    Ok(())
}

fn check(seed: u64, profile: Profile) -> Result<(), TestCaseError> {
    let kernel = Kernel::new(seed, profile);
    // A panic in the compiler has been printed by now, and needs the source as much as any other fault.
    let result = std::panic::catch_unwind(|| compare(&kernel)).unwrap_or_else(|_| Err("a panic".to_owned()));
    result.map_err(|fault| {
        let Kernel { source, groups, group_size, .. } = &kernel;
        TestCaseError::fail(format!("\n{source}\n{profile:?}, seed {seed}, {groups} groups of {group_size}: {fault}"))
    })
}

/// A seed has no smaller form, so nothing is shrunk.
fn config(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..usual }
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn arithmetic_at_every_width(seed: u64) {
        check(seed, Profile::Arithmetic)?;
    }

    #[test]
    fn divergent_branches_and_loops(seed: u64) {
        check(seed, Profile::Flow)?;
    }

    #[test]
    fn calls(seed: u64) {
        check(seed, Profile::Calls)?;
    }

    #[test]
    fn recursion(seed: u64) {
        check(seed, Profile::Recursion)?;
    }

    #[test]
    fn barriers_atomics_and_simd_operations(seed: u64) {
        check(seed, Profile::Cooperation)?;
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn more_values_than_registers(seed: u64) {
        check(seed, Profile::Pressure)?;
    }
}
