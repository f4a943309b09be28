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
        ("--emit html", "`html` is not supported"),
        ("--local 4", "`--local` is supported only with `--emit ir`"),
        ("--stats --emit agx-bin", "`--stats` is supported only with `--emit agx`"),
        ("--json", "`--json` is supported only with `--emit agx` or `--stats`"),
        ("-o examples/saxpy.spvasm", "inputs are never changed"),
    ] {
        Folder::new().run(&format!("compile examples/saxpy.spvasm {flags}")).with_status(2).saying(words);
    }
}
