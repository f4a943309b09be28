use crate::{FACTORIAL, Folder, SAXPY};

#[test]
fn bad_launches_are_refused_with_their_cause_and_write_nothing() {
    let folder = Folder::new();
    folder.write("y", [0; 4]);
    folder.write("raw.npy", [0; 4]);
    folder.write("arrays.npz", "PK");
    for (flags, status, words) in [
        ("", 1, "nothing is bound to binding 0"),
        ("--bind x=f32:oops", 1, "--bind x: `oops` is not a number"),
        ("--bind x=missing.npy", 1, "missing.npy: cannot be read"),
        ("--bind x=raw.npy", 1, "raw.npy: this is not a NumPy array"),
        ("--bind x=arrays.npz", 1, "`.npz` archives are not supported"),
        ("--bind x=zeros:5000000000", 1, "4 GiB"),
        ("--bind x", 2, "it has no `=`"),
        ("--bind x=y --bind z=y", 1, "no slot `z`"),
        ("--bind x=y --print 7", 1, "--print 7: the module has no slot `7`"),
        ("--bind x=y --print x:float", 1, "`float` is not a type"),
        ("--bind x=y --print x:u8 --print x:u32 --json", 2, "printed twice"),
        ("--bind x=y --spec 77=1", 1, "no specialization constant `77`"),
        ("--bind x=y --entry absent", 1, "absent"),
        ("--bind x=y --local 3", 1, "64"),
        ("--bind x=y --vector-path mmx", 1, "no vector path `mmx`"),
        ("--bind x=y --save z=other", 1, "--save z: the module has no slot `z`"),
        ("--bind x=y --save x=./y", 2, "inputs are never changed"),
        ("--bind x=y --save x=examples/../examples/saxpy.spvasm", 2, "inputs are never changed"),
        ("--bind x=y --save x=./out", 2, "written by an earlier --save"),
        ("--bind x=y --save x=absent/x", 1, "absent/x: error: cannot write"),
        ("--bind x=y --save x=examples", 1, "directory"),
        ("--bind x=y --save x=x.npz", 2, "not supported"),
        ("--bind x=y --save x=- --json", 2, "needs standard output for itself"),
        ("--bind x=- --bind z=-", 2, "can be read only once"),
        ("--groups 1,2,3,4", 2, "at most three"),
        ("--groups 1x1", 2, "`1x1` is not a whole number"),
        ("--local 0", 2, "cannot be empty"),
        ("--subgroup 24", 2, "4, 8, 16, 32, 64 and 128"),
        ("--subgroup 8,", 2, "4, 8, 16, 32, 64 and 128"),
        ("--subgroup 8,32 --on cpu,agx", 2, "32 lanes only"),
        ("--bind x=y --fill 33", 1, "--fill must be 1 to 32"),
        ("--bind x=y --fill 0", 1, "--fill must be 1 to 32"),
        ("--threads 0", 2, "--threads"),
        ("--repeat 0", 2, "--repeat"),
        ("--on metal", 2, "the runners are cpu, agx and vulkan"),
        ("--on agx --nan", 2, "`--nan` is supported only with `--on cpu`"),
        ("--on agx,vulkan --fill 4", 2, "`--fill` is supported only with `--on cpu`"),
        ("--on vulkan --check", 2, "`--check` is supported only with `--on cpu` or `--on agx`"),
        ("--device 0", 2, "`--device` is supported only with `--on vulkan`"),
        ("--allow race", 2, "`race` is no kind of finding"),
        ("--allow data-race:x", 2, "`x` is not the number of a line"),
        ("--allow mismatch:3", 2, "a mismatch has no line"),
        ("--tolerance=-1", 2, "no number from 0 up"),
        ("--trace 0", 2, "`0` is not the number of a line"),
        ("--bind x=y --trace 999", 1, "line 999 stores and computes nothing to trace, but line 10 does"),
        ("--bind x=y --trace other.comp:10", 1, "no lines from `other.comp`, only from saxpy.comp"),
        ("--bind x=y --expect y=f32:1,2", 1, "--expect y: the slot has 4 bytes (1 of f32), but the data"),
        ("--bind x=y --expect z=y", 1, "--expect z: the module has no slot `z`"),
        ("--bind x=iota:f32", 1, "not of the form iota:TYPE:COUNT"),
        ("--bind x=random:f64:0x4000000000000000", 1, "4 GiB"),
        ("-DSIZE=4", 2, "`-D` is supported only for source"),
        ("examples/reverse.spvasm", 2, "one module is expected"),
    ] {
        let outcome = folder.run(&format!("{SAXPY} --bind y=y --save y=out {flags}")).with_status(status).saying(words);
        assert!(outcome.stdout.is_empty() && !folder.path("out").exists(), "with {flags}");
        assert_eq!(folder.read("y"), [0; 4]);
    }
}

#[test]
fn an_opencl_kernel_needs_its_size_and_whole_values() {
    let folder = Folder::new();
    folder.run("run examples/factorial.spvasm --bind 0=zeros:8 --bind 1=u64:1").with_status(1).saying("--local");
    folder
        .run(&format!("{FACTORIAL} --bind first=u32:1"))
        .with_status(1)
        .saying("a value of 8 bytes, but its data has 4");
}

#[test]
fn what_is_no_module_is_named() {
    let folder = Folder::new();
    folder.write("blur.hlsl", "[numthreads(1, 1, 1)] void main() {}\n");
    folder.run("run blur.hlsl").with_status(1).saying("blur.hlsl: error: HLSL source is not supported");
    folder.run("run absent.spv").with_status(1).saying("absent.spv: error: cannot read");
    folder.run("compile examples/saxpy.spvasm -o cut.spv").with_status(0);
    let module = folder.read("cut.spv");
    folder.write("cut.spv", &module[..module.len() - 8]);
    folder.run("run cut.spv").with_status(1).saying("cut.spv");
}
