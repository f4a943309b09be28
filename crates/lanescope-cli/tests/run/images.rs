//! Images on the command line: files, findings and refusals. The kernels beside these tests have the arithmetic.

use serde_json::json;

use crate::Folder;

const BLUR: &str = "run examples/blur.comp --bind target=image:rgba8:8x8";
const RAMP: &str = "--bind source=image:r32f:2x1:f32:0,1";

fn with_shader(body: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.comp", format!("#version 450\nlayout(local_size_x = 2) in;\n{body}"));
    folder
}

#[test]
fn saved_pictures_and_arrays_come_back_as_they_were() {
    let folder = Folder::new();
    for file in ["a.png", "a.npy"] {
        folder.run(&format!("{BLUR} {RAMP} --save target={file}")).with_status(0);
        folder.run(&format!("{BLUR} {RAMP} --expect target={file}")).with_status(0);
    }
    assert!(folder.read("a.npy").windows(9).any(|text| text == b"(8, 8, 4)"));
    let again = |data: &str| folder.run(&format!("{BLUR} --bind source={data} --print target")).with_status(0).stdout;
    assert!(again("a.png") == again("a.npy") && again("a.png") == again("image:rgba8:a.png"));
    folder.run(&format!("{BLUR} --bind source=a.png --expect target=a.png")).with_status(3).saying("`target[0, 1, 0]`");
    folder
        .run(&format!("{BLUR} --bind source=image:r8:8x8:a.png --save target=a.png"))
        .with_status(2)
        .saying("is an input");
    folder
        .run(&format!("{BLUR} --bind source=image:r8:4x4:a.png"))
        .with_status(1)
        .saying("is 4x4, but the data is 8x8");
}

#[test]
fn a_tolerance_is_a_share_of_the_range_of_a_fraction_but_not_of_an_integer() {
    let folder = with_shader("layout(binding = 0) buffer Pixels { uint pixels[]; }; void main() {}");
    for (format, wanted, status) in [("r8", "13,254", 0), ("r8", "14,255", 3), ("r8ui", "13,255", 3)] {
        let data = format!("--bind 0=image:{format}:2x1:u8:12,255 --expect 0=u8:{wanted}");
        folder.run(&format!("run a.comp {data} --tolerance 0.004")).with_status(status);
    }
}

#[test]
fn only_an_image_is_saved_as_a_picture_but_a_buffer_may_be_one() {
    let (folder, saxpy) =
        (Folder::new(), "run examples/saxpy.spvasm --push f32:2 --bind x=f32:0.5,0,0,0 --save y=y.png");
    folder.run(&format!("{saxpy} --bind y=zeros:16")).with_status(1).saying("holds no image");
    folder.run(&format!("{saxpy} --bind y=image:r32f:2x2")).with_status(0);
    let shown = folder.run(&format!("{BLUR} --bind source=y.png --print source --json")).json();
    assert_eq!(shown["values"]["source"].as_array().unwrap()[..8], [255, 255, 255, 255, 0, 0, 0, 255]);
    folder.write("b.png", b"\xff\xd8\xff\xe0 a JPEG file");
    folder.run(&format!("{BLUR} --bind source=b.png")).with_status(1).saying("b.png: this is not a PNG file");
}

#[test]
fn findings_name_the_texel_and_its_level() {
    let folder = with_shader(
        "layout(binding = 0) uniform sampler2D maps[2];
        layout(binding = 1, r32ui) uniform uimage2D counts;
        layout(push_constant) uniform Push { int map, x, level, counted; };
        void main() {
            imageStore(counts, ivec2(1, 1), uvec4(texelFetch(maps[map], ivec2(x, 0), level)));
            imageAtomicAdd(counts, ivec2(counted, 0), 1);
        }",
    );
    let run = |fields: &str| {
        format!("run a.comp --bind maps[0]=image:r8:4x2/2 --bind counts=image:r32ui:2x2 --push fields:{fields}")
    };
    for (fields, message) in [
        ("x=-1", "a read of texel (-1, 0) is outside `maps[0]`, whose size is 4x2"),
        ("x=2,level=1", "a read of texel (2, 0) is outside level 1 of `maps[0]`, whose size is 2x1"),
        ("level=2", "a read of texel (0, 0) is in level 2, but the last level of `maps[0]` is 1"),
        ("map=1", "a read of texel (0, 0) is in `maps[1]`, to which no image is bound"),
        ("counted=2", "a write of texel (2, 0) is outside `counts`, whose size is 2x2"),
    ] {
        let findings = folder.findings(&run(fields));
        assert_eq!(json!([findings.len(), findings[0]["message"], findings[0]["count"]]), json!([1, message, 2]));
        folder.run(&format!("{} --robust", run(fields))).with_status(0);
    }
    folder.run(&format!("{} --check", run("x=0"))).with_status(3).saying("that is texel (1, 1)");
}

#[test]
fn a_trace_names_the_texel_by_row_and_column() {
    let traced = Folder::new().run(&format!("{BLUR} {RAMP} --trace 15 --json")).json();
    assert_eq!(
        json!([traced["trace"][15]["place"], traced["trace"][15]["value"]]),
        json!(["target[1][7]", [1.0, 0.0, 0.0, 1.0]])
    );
}

#[test]
fn an_argument_buffer_shows_its_members_and_asks_for_those_that_are_touched() {
    let folder = Folder::new();
    let kernel = "#include <metal_stdlib>
        struct Args { device float *out; metal::texture2d_ms<float> samples; device int *spare; float k; };
        kernel void f(constant Args &args, uint i [[thread_position_in_grid]]) {
            args.out[i] = args.k * args.samples.read(uint2(0), i).x + args.samples.get_num_samples();
        }";
    folder.write("a.metal", kernel);
    let shown = "at offset 8 of an argument buffer: image `args.samples`, a multisampled 2D image";
    assert!(folder.run("reflect a.metal").text().contains(shown));
    let run = "run a.metal --local 2 --bind args=fields:k=2 --bind args.out=zeros:8 --print args.out --json";
    folder.run(run).with_status(1).saying("nothing is bound to the texture `args.samples`,").saying("reads, in `read`");
    let values = folder.run(&format!("{run} --bind args.samples=image:r32f:1x1/2:f32:10,20")).json();
    assert_eq!(values["values"]["args.out"], json!([22.0, 42.0]));
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    let folder =
        with_shader("layout(binding = 0, r8) uniform image2DRect a; void main() { imageStore(a, ivec2(0), vec4(0)); }");
    folder.run("run a.comp").with_status(1).saying("a rectangle image");
    folder.run(&format!("{BLUR} {RAMP} --on agx")).with_status(1).saying("blur.comp:10: error: images and samplers");
    folder.run(BLUR).with_status(1).saying("this would do for a start: --bind 0=image:rgba32f:16x16");
}

#[test]
fn wgsl_samples_with_a_sampler_of_its_own() {
    let folder = Folder::new();
    let text = "@group(0) @binding(0) var picture: texture_2d<f32>;
        @group(0) @binding(1) var how: sampler;
        @group(0) @binding(2) var<storage, read_write> out: array<f32>;
        fn at(t: texture_2d<f32>, s: sampler, u: f32) -> f32 { return textureSampleLevel(t, s, vec2(u, 0.5), 0.0).x; }
        @compute @workgroup_size(1) fn main() {
            out[0] = at(picture, how, 1.375);
            out[1] = textureLoad(picture, textureDimensions(picture) - 1, 0).x;
        }";
    folder.write("a.wgsl", text);
    let run = "run a.wgsl --bind picture=image:r32f:2x1:f32:4,8 --bind out=zeros:8 --print out --json";
    assert_eq!(folder.run(run).json()["values"]["out"], json!([8.0, 8.0]));
    assert_eq!(folder.run(&format!("{run} --bind how=sampler:repeat")).json()["values"]["out"], json!([5.0, 8.0]));
}
