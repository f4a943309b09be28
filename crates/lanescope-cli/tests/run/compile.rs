use crate::Folder;

#[test]
fn every_listing_compiles_back_to_a_module_that_runs() {
    let folder = Folder::new();
    for kind in ["spv", "spvasm", "spv-glslang"] {
        folder.run(&format!("compile examples/saxpy.spvasm --emit {kind} -o module")).with_status(0);
        let outcome = folder.run("run module --push f32:2 --bind 0=f32:1 --bind 1=f32:10 --print 1").with_status(0);
        assert_eq!(outcome.text(), "1: f32[1]\n  [0]  12\n");
    }
}

#[test]
fn the_default_is_a_listing_on_the_screen_and_a_binary_in_a_file() {
    let folder = Folder::new();
    assert!(folder.run("compile examples/saxpy.spvasm").with_status(0).text().contains("OpFMul"));
    folder.run("compile examples/saxpy.spvasm -o module").with_status(0);
    assert_eq!(folder.read("module")[..4], 0x0723_0203_u32.to_le_bytes());
}

#[test]
fn the_ir_of_a_recursive_kernel_keeps_its_call() {
    let outcome = Folder::new().run("compile examples/factorial.spvasm --emit ir").with_status(0);
    assert!(outcome.text().contains("factorials") && outcome.text().contains("call"), "{}", outcome.text());
}

#[test]
fn what_cannot_be_done_is_refused() {
    for (flags, words) in [
        ("--emit pdf", "`pdf` is not supported"),
        ("--optnone", "`--optnone` is supported only with `--emit ir`"),
        ("--local 4", "`--local` is supported only with `--emit ir`"),
        ("--stats --emit agx-bin", "`--stats` is supported only with `--emit agx`"),
        ("--json", "`--json` is supported only with `--emit agx` or `--stats`"),
        ("-o examples/saxpy.spvasm", "inputs are never changed"),
    ] {
        Folder::new().run(&format!("compile examples/saxpy.spvasm {flags}")).with_status(2).saying(words);
    }
}

#[test]
fn optnone_as_a_flag_gives_the_code_of_the_attribute() {
    let folder = Folder::new();
    let source = "#include <metal_stdlib>
        A float line(float x, float a) { return metal::clamp(a * x + 1, 0.0f, 9.0f); }
        A kernel void k(device float *x) { x[0] = line(x[0], x[1]) * x[2] + x[3]; }";
    folder.write("a.metal", source);
    let code =
        |flags: &str| folder.run(&format!("compile a.metal --emit agx {flags}")).with_status(0).text().to_owned();
    let (plain, flagged) = (code("-D A="), code("-D A= --optnone"));
    assert_eq!(flagged, code("-D A=[[clang::optnone]]"));
    assert!(flagged.contains("call") && !flagged.contains("fmadd"), "{flagged}");
    assert!(!plain.contains("call") && plain.contains("fmadd"), "{plain}");
    let run = "run a.metal -D A= --optnone --local 1 --bind x=f32:2,3,4,5 --expect x=f32:33,3,4,5 --on cpu,agx";
    folder.run(run).with_status(0);
    folder
        .run("run examples/fibonacci.agx --local 1 --bind u0_u1=zeros:4 --optnone")
        .with_status(1)
        .saying("`--optnone`");
}
