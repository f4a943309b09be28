//! Modules, through lowering, the passes and the engine, and through the back end and the emulator. Seed it with real
//! kernels.

#![no_main]

use lanescope::Module;
use lanescope::run::{Data, Dispatch, Launch};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(module) = Module::read("input", bytes) else { return };
    let bindings = module.reflect(&lanescope::KernelChoice::default()).unwrap_or_default().bindings;
    let data = |slot: u8| {
        let is_image = bindings.iter().any(|it| it.binding == u32::from(slot) && it.kind.ends_with("image"));
        let image = ["image:rgba8:4/2", "image:r32f:2x2x6", "image:r32ui:4"][bytes.len() / 4 % 3];
        if is_image { Data::load(image).unwrap() } else { Data::from(vec![slot; 1024]) }
    };
    // Which launch fits is not known, so the likely ones are tried in turn.
    for (buffers, workgroup_size) in (0..4).flat_map(|buffers| [(buffers, None), (buffers, Some([8, 1, 1]))]) {
        let mut launch = Launch::default();
        launch.kernel.workgroup_size = workgroup_size;
        launch.bindings = (0..buffers).map(|slot: u8| (slot.to_string(), data(slot))).collect();
        launch.max_steps = Some(10_000);
        launch.check = bytes.len().is_multiple_of(8);
        launch.native = Some(!bytes.len().is_multiple_of(7));
        let mut watched = launch.clone();
        if bytes.len().is_multiple_of(3) {
            (watched.find_not_finite, watched.find_undefined, watched.filled_lanes) = (true, true, Some(7));
        }
        watched.traced.extend((bytes.len() % 5 * 4).to_string().parse());
        // A trace is often refused, which must not cost the plain run.
        drop(Dispatch::new(&module, watched).and_then(|mut dispatch| dispatch.run()));
        // A Metal kernel is refused for an unbound buffer only when it touches that.
        if Dispatch::new(&module, launch.clone()).and_then(|mut dispatch| dispatch.run()).is_ok() {
            launch.native = None;
            match Dispatch::on_agx(&module, launch) {
                Ok(mut dispatch) => drop(dispatch.run()),
                Err(refusal) => assert!(!refusal.to_string().contains("has no encoding"), "{refusal}"),
            }
            return;
        }
    }
});
