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
        ("--bind x=y --save x=x.png", 2, "not supported"),
        ("--bind x=y --save x=- --json", 2, "needs standard output for itself"),
        ("--bind x=- --bind z=-", 2, "can be read only once"),
        ("--groups 1,2,3,4", 2, "at most three"),
        ("--groups 1x1", 2, "`1x1` is not a whole number"),
        ("--local 0", 2, "cannot be empty"),
        ("--subgroup 24", 2, "4, 8, 16, 32, 64 and 128"),
        ("--subgroup 8,16", 2, "not supported"),
        ("--threads 0", 2, "--threads"),
        ("--repeat 0", 2, "--repeat"),
        ("--on vulkan", 2, "`vulkan` is not supported"),
        ("--nan", 2, "`--nan` is not supported"),
        ("--expect y=y", 2, "`--expect` is not supported"),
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
