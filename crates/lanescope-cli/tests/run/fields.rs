//! What real kernels need of a launch: data that names members, buffers that are bound twice, and many constants.

use serde_json::json;

use crate::Folder;

const SHADER: &str = "#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    struct Light { bool on; vec2 at; };
    layout(binding = 0) buffer Scene { int16_t id; Light lights[2]; layout(row_major) mat2 turn; uint rest[]; };
    void main() { id += int16_t(0); }";

const KERNEL: &str = "struct Args { bool flag; ulong stride; int counts[2]; };
    kernel void shift(constant Args &args, device const int *from, device int *to, uint i [[thread_position_in_grid]]) {
        to[i] = from[i + args.stride] + args.counts[args.flag] + (from == to ? 100 : 0);
    }";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.comp", SHADER);
    folder.write("a.metal", KERNEL);
    folder
}

#[test]
fn fields_go_where_the_block_has_them() {
    let folder = folder();
    let words = |fields: &str| {
        let outcome = folder.run(&format!("run a.comp --bind 0=fields:{fields} --print 0:u32 --json")).with_status(0);
        let words = outcome.json()["values"]["0"].as_array().unwrap().clone();
        let set: Vec<_> = words.iter().enumerate().filter(|(_, word)| **word != 0).collect();
        json!([words.len(), set])
    };
    let one = 1f32.to_bits();
    assert_eq!(words("id=-1"), json!([14, [[0, 0xffff]]]));
    assert_eq!(words("lights[1].at.y=1,lights[0].on=true"), json!([14, [[2, 1], [9, one]]]));
    assert_eq!(words("lights=0,1,0,1"), json!([14, [[4, one], [6, 1]]]));
    assert_eq!(words("turn=0,1,rest[1]=7"), json!([16, [[12, one], [15, 7]]]));
    assert_eq!(words("rest=1,2,3"), json!([17, [[14, 1], [15, 2], [16, 3]]]));
}

#[test]
fn wrong_fields_are_refused_by_name() {
    let folder = folder();
    for (fields, words) in [
        ("ids=1", "binding 0 (`Scene`): there is no `ids`\n  note: the members are `id`, `lights`, `turn`, `rest`"),
        ("lights[2].on=1", "there is no `lights[2].on`"),
        ("lights.on=1", "there is no `lights.on`"),
        ("lights[0].at.z=1", "there is no `lights[0].at.z`"),
        ("turn[0=1", "there is no `turn[0`"),
        ("lights[0]=1,2,3,4", "`lights[0]` has 3 numbers, but is given 4"),
        ("id=40000", "`id`: "),
        ("rest[99999999999]=1", "more than the 4 GiB"),
        ("4", "`4` names no member"),
    ] {
        folder.run(&format!("run a.comp --bind 0=fields:{fields}")).with_status(1).saying(words);
    }
    folder.run("compile a.comp --emit agx-bin -o a.bin").with_status(0);
    folder.run("run a.bin --bind 0=fields:id=1").with_status(1).saying("has no members that are known");
}

#[test]
fn a_buffer_that_is_bound_twice_is_one_memory() {
    let (folder, run) = (folder(), "run a.metal --local 2 --bind from=i32:1,2,3 --print to");
    let values =
        |flags: &str| folder.run(&format!("{run} {flags} --json")).with_status(0).json()["values"]["to"].clone();
    assert_eq!(
        values("--bind to=zeros:8 --bind args=fields:stride=1,flag=1,counts=10,20 --on cpu,agx"),
        json!([22, 23])
    );
    assert_eq!(values("--bind to=same:from --bind args=fields:args.counts[0]=5 --check"), json!([106, 107, 3]));
    let shifted = folder.findings(&format!("{run} --bind to=same:from --bind args=fields:stride=1 --check"));
    assert_eq!(shifted[0]["kind"], "data-race");
    for (flags, words) in [
        ("--bind to=same:to", "has no data of its own"),
        ("--bind to=same:other", "has no slot `other`"),
        ("--bind to=same:from --on agx", "only with `--on cpu`"),
    ] {
        folder.run(&format!("{run} --bind args=fields: {flags}")).with_status(1).saying(words);
    }
}

#[test]
fn a_constant_with_two_defaults_gets_a_warning_until_a_list_sets_it() {
    let folder = Folder::new();
    let source = "#version 450
        layout(constant_id = 0) const uint WIDTH = 32;
        layout(constant_id = 1) const uint STEP = 1;
        layout(local_size_x_id = 0) in;
        layout(binding = 0) buffer Out { uint sum; };
        void main() { atomicAdd(sum, WIDTH * STEP); }";
    folder.write("a.comp", source);
    folder.run("run a.comp --bind sum=zeros:4").with_status(0).saying("warning: specialization constant 0 is not set");
    let set = folder.run("run a.comp --bind sum=zeros:4 --spec WIDTH=4,STEP=2 --print sum --json").with_status(0);
    assert_eq!(json!([set.stderr, set.json()["values"]["sum"]]), json!(["", [32]]));
}
