//! Runs a module of which nothing is known.

use lanescope::reflect::{Binding, Reflection};
use lanescope::run::{Data, Dispatch, Launch};
use lanescope::{KernelChoice, Module};

const BUFFER_BYTES: usize = 1024;

/// Runs the first kernel on the engine and on the emulator. `variant` picks the options.
pub fn run_everywhere(module: &Module, variant: usize) {
    let mut choice = KernelChoice::default();
    choice.entry = module.kernels().unwrap_or_default().into_iter().next();
    let Ok(reflection) = module.reflect(&choice) else { return };
    let launch = fitting_launch(choice, &reflection, variant);

    let mut watched = launch.clone();
    (watched.find_not_finite, watched.find_undefined) = (true, true);
    watched.filled_lanes = variant.is_multiple_of(2).then_some(7);
    watched.traced.extend((variant % 5 * 4).to_string().parse());
    if variant.is_multiple_of(3) {
        drop(Dispatch::new(module, watched).and_then(|mut dispatch| dispatch.run()));
    }

    if let [Some(interpreted), Some(native)] = [false, true].map(|is_native| results(module, &launch, is_native)) {
        assert!(native == interpreted, "native code differs from the interpreter");
    }
    match Dispatch::on_agx(module, launch) {
        Ok(mut dispatch) => drop(dispatch.run()),
        Err(refusal) => assert!(!refusal.to_string().contains("has no encoding"), "{refusal}"),
    }
}

fn fitting_launch(kernel: KernelChoice, reflection: &Reflection, variant: usize) -> Launch {
    let mut launch = Launch::default();
    launch.kernel = kernel;
    if reflection.entry_points.first().is_none_or(|entry| entry.workgroup_size.is_none()) {
        launch.kernel.workgroup_size = Some([40, 1, 1]);
    }
    let used = reflection.bindings.iter().filter(|binding| binding.is_used || binding.entry.is_some());
    launch.bindings = used.take(32).filter_map(|binding| Some((slot(binding), data(binding)?))).collect();
    launch.push_constants = (!reflection.push_constants.is_empty()).then(|| small_numbers(256));
    launch.max_steps = Some(3_000);
    launch.check = variant.is_multiple_of(4);
    launch
}

fn slot(binding: &Binding) -> String {
    match (&binding.entry, binding.kind) {
        (None, _) => format!("{}.{}", binding.set, binding.binding),
        (Some(_), _) if binding.name.is_empty() => binding.binding.to_string(),
        (Some(_), _) => binding.name.clone(),
    }
}

fn data(binding: &Binding) -> Option<Data> {
    if let Some(dimension) = &binding.dimension {
        let sides = ["4", "4x4", "4x4x6"];
        let rank = usize::from(!dimension.starts_with(['1', 'b'])) + usize::from(dimension.contains(['3', 'c', 'y']));
        return Data::load(&format!("image:{}:{}", binding.format.unwrap_or("rgba8"), sides[rank])).ok();
    }
    match binding.kind {
        "sampler" => None,
        "workgroup memory" => Data::load("local:256").ok(),
        "value" => Some(small_numbers(binding.size.min(1 << 16) as usize)),
        _ => Some(small_numbers(BUFFER_BYTES)),
    }
}

/// Words that serve as counts and as indices.
fn small_numbers(bytes: usize) -> Data {
    Data::from((0..).flat_map(|index: u32| (3 + index % 13).to_le_bytes()).take(bytes).collect::<Vec<u8>>())
}

/// The number of findings and the contents of each slot, if the kernel runs to its end.
fn results(module: &Module, launch: &Launch, is_native: bool) -> Option<(usize, Vec<Vec<u16>>)> {
    let mut chosen = launch.clone();
    chosen.native = Some(is_native);
    let mut dispatch = Dispatch::new(module, chosen).ok()?;
    let findings = dispatch.run().ok()?.findings;
    // Native code comes with more optimization, so the two runs meet the limit in different places.
    if findings.iter().any(|finding| finding.kind == "step-limit") {
        return None;
    }
    let buffers =
        launch.bindings.iter().filter_map(|(slot, _)| Some(without_nans(dispatch.buffer(slot).ok()?.bytes())));
    Some((findings.len(), buffers.collect()))
}

/// Which NaN the sum of two NaNs is depends on the order of the operands, which no specification fixes. So all that may be
/// the top of a NaN of 16, 32 or 64 bits becomes one value, and so does the half word below it.
fn without_nans(bytes: &[u8]) -> Vec<u16> {
    let mut halves: Vec<u16> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    for at in 0..halves.len() {
        if halves[at] & 0x7fff > 0x7c00 {
            halves[at & !1..=at].fill(u16::MAX);
        }
    }
    halves
}
