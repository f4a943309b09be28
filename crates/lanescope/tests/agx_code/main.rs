//! The code that the Apple GPU back end makes. `random_metal` and `random_programs` test what it computes.

mod accuracy;
mod calls;
mod libraries;
mod limits;
mod patterns;
mod selection;

use lanescope::metal::Program;
use lanescope::run::{Dispatch, Launch};
use lanescope::{Diagnostic, KernelChoice, Module};

const THREADS: u32 = 40;
const BUFFER_WORDS: u32 = 4096;

/// The body stands on line 4 if the helpers fit line 2.
fn kernel(helpers: &str, body: &str) -> Module {
    let source = format!(
        "#include <metal_stdlib>
        using namespace metal; {helpers}
        kernel void k(device uint *u, device float *f, constant uint &n, uint i [[thread_position_in_grid]]) {{
        {body} }}"
    );
    let compiled = Program::new("k.metal", source).with_lines().compile();
    compiled.module.unwrap_or_else(|| panic!("{}", compiled.diagnostics[0]))
}

fn listing(module: &Module) -> Result<String, Diagnostic> {
    Ok(module.to_agx(&KernelChoice::default())?.listing())
}

fn instruction_lines(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().filter(|line| !line.starts_with('#') && line.contains(": "))
}

/// The text of each instruction, with single spaces.
fn rows(module: &Module) -> Vec<String> {
    let listing = listing(module).unwrap_or_else(|error| panic!("{error}"));
    instruction_lines(&listing).map(|line| line.split_whitespace().skip(2).collect::<Vec<_>>().join(" ")).collect()
}

fn mnemonic(row: &str) -> &str {
    row.split(' ').next().unwrap()
}

fn launch() -> Launch {
    let mut launch = Launch::default();
    let words =
        || (1..=BUFFER_WORDS).flat_map(|index| index.wrapping_mul(0x9e37_79b9).to_le_bytes()).collect::<Vec<_>>();
    launch.kernel.workgroup_size = Some([THREADS, 1, 1]);
    launch.bindings = ["u", "f", "n"].map(|slot| (slot.to_owned(), words().into())).into();
    launch.check = true;
    launch
}

#[track_caller]
fn assert_runs_as_on_the_engine(module: &Module) {
    let [cpu, agx] = [Dispatch::new, Dispatch::on_agx].map(|prepare| {
        let mut dispatch = prepare(module, launch()).unwrap_or_else(|error| panic!("{error}"));
        let findings = dispatch.run().unwrap().findings;
        assert!(findings.is_empty(), "{}", findings[0].diagnostic);
        dispatch.buffer("u").unwrap().bytes().to_vec()
    });
    assert!(cpu == agx, "the results differ");
}

/// The text for each number below `count`, which `#` stands for.
fn repeated(text: &str, count: u32) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}
