use lanescope::run::{Data, Dispatch, Launch};
use lanescope::{Diagnostic, Module};

#[test]
fn scale_doubles_each_number() -> Result<(), Diagnostic> {
    let module = Module::open("tests/shaders/scale.comp")?;
    for subgroup_size in [8, 32, 64] {
        let mut launch = Launch::default();
        launch.bindings.push(("x".into(), Data::of(&[1.0_f32, 2.0, 3.0, 4.0])));
        launch.kernel.subgroup_size = Some(subgroup_size);
        launch.check = true;

        let mut dispatch = Dispatch::new(&module, launch)?;
        if let Some(finding) = dispatch.run()?.findings.first() {
            panic!("{}", finding.diagnostic);
        }
        assert_eq!(dispatch.buffer("x")?.to_vec::<f32>(), [2.0, 4.0, 6.0, 8.0]);
    }
    Ok(())
}
