//! Images on the CPU engine and on lavapipe, which must agree.

use crate::Folder;

/// Drivers round the weights of a filter to 8 bits, and the data lies between -1 and 1.
const FILTERED: &str = "--tolerance 0.03";
const EXACT: &str = "--tolerance 0.00001";

/// Each of 256 invocations has its own `p` in [-1.5, 2.5) and `n` in [0, 4), and no coordinate lies on an edge.
fn shader(declarations: &str, statements: &str, results: &[&str]) -> String {
    let stores: Vec<_> = results.iter().map(|result| format!("results[next++] = vec4({result});")).collect();
    format!(
        "#version 450
        #extension GL_EXT_nonuniform_qualifier : require
        #extension GL_EXT_samplerless_texture_functions : require
        #extension GL_EXT_shader_image_load_formatted : require
        layout(local_size_x = 256) in;
        layout(binding = 9) buffer Out {{ vec4 results[]; }};
        {declarations}
        void main() {{
            uint id = gl_LocalInvocationID.x, next = id * 16u;
            vec4 p = (vec4(id * uvec4(1, 37, 91, 53) % 256u) + vec4(0.31, 0.23, 0.43, 0.17)) / 64 - 1.5;
            ivec4 n = ivec4(uvec4(id) >> uvec4(0, 2, 4, 6) & 3u);
            {statements}
            {}
        }}",
        stores.join("\n")
    )
}

#[track_caller]
fn agree(source: &str, flags: &str) {
    let folder = Folder::new();
    folder.write("k.comp", source);
    let findings = folder.findings(&format!("run k.comp --bind 9=zeros:65536 --on cpu,vulkan {flags}"));
    assert!(findings.is_empty(), "with {flags}: {}\n{source}", findings[0]);
}

/// `texels` counts all levels.
fn floats(size: &str, texels: u32) -> String {
    format!("image:rgba32f:{size}:random:f32:{}", 4 * texels)
}

#[test]
fn every_format_is_read_and_written_alike() {
    for (count, channels) in [(1, "r"), (2, "rg"), (4, "rgba")] {
        let narrow = ["8", "8_snorm", "8ui", "8i", "16", "16_snorm", "16ui", "16i", "16f"];
        let plain = narrow.into_iter().chain(["32f", "32ui", "32i"]).map(|kind| {
            let bytes = if kind.starts_with('8') { 1 } else { kind[..2].parse::<u32>().unwrap() / 8 };
            (format!("{channels}{kind}"), count * bytes)
        });
        let packed = ["rgb10_a2", "rgb10_a2ui", "r11f_g11f_b10f"].map(|name| (name.to_owned(), 4));
        for (format, bytes) in plain.chain(packed.into_iter().filter(|_| count == 1)) {
            let prefix = if format.ends_with("ui") { "u" } else { &"i"[..usize::from(format.ends_with('i'))] };
            // Whether a write rounds, clamps or wraps is up to the driver, so each texel is one that was read.
            let source = shader(
                &format!(
                    "layout(binding = 0) uniform {prefix}texture2D given;
                    layout(binding = 1, {format}) uniform {prefix}image2D made;"
                ),
                "ivec2 at = ivec2(id % 16, id / 16); imageStore(made, at, texelFetch(given, at.yx, 0));",
                &["texelFetch(given, at, 0)", "imageLoad(made, at)"],
            );
            let data =
                if format.ends_with('f') { format!("f16:{}", 128 * bytes) } else { format!("u8:{}", 256 * bytes) };
            let data = if format.starts_with("r11") { "iota:u32:256".to_owned() } else { format!("random:{data}") };
            agree(&source, &format!("--bind 0=image:{format}:16x16:{data} --bind 1=image:{format}:16x16 {EXACT}"));
        }
    }
    let source = shader("layout(binding = 0) uniform texture2D given;", "", &["texelFetch(given, n.xy, 0)"]);
    for format in ["rgba8_srgb", "bgra8", "bgra8_srgb", "r11f_g11f_b10f"] {
        agree(&source, &format!("--bind 0=image:{format}:4x4:random:u8:64:3 --tolerance 0.002"));
    }
}

#[test]
fn filters_and_edges_agree_in_every_dimension() {
    let source = shader(
        "layout(binding = 0) uniform sampler s;
        layout(binding = 1) uniform texture1D line;
        layout(binding = 2) uniform texture1DArray lines;
        layout(binding = 3) uniform texture2D plane;
        layout(binding = 4) uniform texture2DArray planes;
        layout(binding = 5) uniform texture3D volume;",
        "",
        &[
            "textureLod(sampler1D(line, s), p.x, 0)",
            "textureLod(sampler1DArray(lines, s), p.xy, 0)",
            "textureLod(sampler2D(plane, s), p.xy, 0)",
            "textureLodOffset(sampler2D(plane, s), p.xy, 0, ivec2(-2, 1))",
            "textureProjLod(sampler2D(plane, s), vec3(p.xy * 2, 2), 0)",
            "textureLod(sampler2DArray(planes, s), p.xyz, 0)",
            "textureLod(sampler3D(volume, s), p.xyz, 0)",
            "textureGather(sampler2D(plane, s), p.xy, 2)",
            "textureGatherOffset(sampler2DArray(planes, s), p.xyz, n.xy - 2, 3)",
            "textureGatherOffsets(sampler2D(plane, s), p.xy, ivec2[](ivec2(0), ivec2(1, -1), ivec2(2, 0), ivec2(-3, 1)))",
            "textureSize(planes, 0), textureSize(lines, 0).y",
        ],
    );
    let sizes = [("5", 5), ("4x3", 12), ("5x4", 20), ("4x2x3", 24), ("2x3x4", 24)];
    let binds: Vec<_> =
        sizes.iter().zip(1..).map(|(it, slot)| format!("--bind {slot}={}", floats(it.0, it.1))).collect();
    for edges in ["clamp", "repeat", "mirror", "mirror-clamp", "border,border=white", "u=repeat,v=border,w=mirror"] {
        for (filter, tolerance) in [("nearest", EXACT), ("linear", FILTERED)] {
            agree(&source, &format!("--bind 0=sampler:{filter},{edges} {} {tolerance}", binds.join(" ")));
        }
    }
}

#[test]
fn levels_and_cubes_agree() {
    let source = shader(
        "layout(binding = 0) uniform sampler s;
        layout(binding = 1) uniform texture2DArray planes;
        layout(binding = 2) uniform texture3D volume;
        layout(binding = 3) uniform textureCube cube;
        layout(binding = 4) uniform textureCubeArray cubes;",
        "float level = p.w + 1;",
        &[
            "textureLod(sampler2DArray(planes, s), p.xyz, level)",
            "textureGrad(sampler2DArray(planes, s), p.xyz, vec2(exp2(n.w) / 8, 0), vec2(0))",
            "texelFetch(planes, ivec3(n.x >> n.w, 0, n.z & 1), n.w)",
            "textureLod(sampler3D(volume, s), p.xyz, level)",
            "textureLod(samplerCube(cube, s), p.xyz - 0.5, level)",
            "textureLod(samplerCubeArray(cubes, s), p - 0.5, 0)",
            "textureSize(volume, n.x % 3), textureQueryLevels(planes)",
            "textureSize(cubes, 0), textureSize(cube, 1).x",
        ],
    );
    let sizes = [("8x3x2/4", 62), ("4x4x2/3", 37), ("4x4x6/2", 120), ("2x2x12", 48)];
    let binds: Vec<_> =
        sizes.iter().zip(1..).map(|(it, slot)| format!("--bind {slot}={}", floats(it.0, it.1))).collect();
    for sampler in ["nearest", "linear", "mip=nearest,mag=nearest", "mip=none,min=nearest", "lod=0.75..1.25"] {
        agree(&source, &format!("--bind 0=sampler:{sampler} {} {FILTERED}", binds.join(" ")));
    }
}

#[test]
fn depths_integers_and_unnormalized_coordinates_agree() {
    let source = shader(
        "layout(binding = 0) uniform sampler2DShadow depths;
        layout(binding = 1) uniform isampler2D integers;
        layout(binding = 2) uniform sampler2D counted;
        float lit(sampler2DShadow map, vec3 at) { return textureLod(map, at, 0); }",
        "",
        &[
            "lit(depths, vec3(p.xy, fract(p.z)))",
            "textureGather(depths, p.xy, fract(p.z))",
            "textureLod(integers, p.xy, 0)",
            "textureLod(counted, p.xy * 2, 0)",
        ],
    );
    let others = format!(
        "--bind 1=image:rgba8i:4x4:random:u8:64 --bind 1=sampler:border,border=white \
         --bind 2={} --bind 2=sampler:unnormalized,border {FILTERED}",
        floats("3x4", 12)
    );
    for (depths, sampler) in [("r32f:2x2:f32:0.1,0.4,0.6,0.9", ""), ("r16:4x4:random:u16:16", "compare=greater,repeat")]
    {
        agree(&source, &format!("--bind 0=image:{depths} --bind 0=sampler:{sampler} {others}"));
    }
}

#[test]
fn storage_images_texel_buffers_and_arrays_agree() {
    let source = shader(
        "layout(binding = 0, r32ui) uniform uimage3D counts;
        layout(binding = 1) uniform imageCube faces;
        layout(binding = 2) uniform samplerBuffer table;
        layout(binding = 3, r32i) uniform iimageBuffer sums[2];
        layout(binding = 4) uniform sampler2D some[];
        layout(binding = 5, rg16f) uniform image1DArray rows;",
        "imageAtomicAdd(counts, n.xyz, id);
        imageAtomicMax(sums[1], n.x, int(id));
        ivec3 own = ivec3(id % 8, id / 8 % 8, id / 64);
        imageStore(faces, own, imageLoad(faces, own).yzwx);
        imageStore(rows, ivec2(id % 64, id / 64), vec4(n));",
        &[
            "texelFetch(table, n.y)",
            "textureLod(some[nonuniformEXT(n.x & 2)], p.xy, 0)",
            "imageSize(counts), imageSize(sums[1])",
            "imageLoad(rows, ivec2(64, n.x)).rg, 0, 0",
        ],
    );
    let (faces, picture) = (floats("8x8x6", 384), floats("2x2", 4));
    let binds = format!(
        "--bind 0=image:r32ui:4x4x4 --bind 1={faces} --bind 2=image:rg8:4:iota:u8:8 --bind 3[1]=i32:0,999,0,0 \
         --bind 4[0]={picture} --bind 4[2]=image:r8:3x1:u8:0,9,255 --bind 4[2]=sampler:nearest --bind 5=image:rg16f:64x4"
    );
    agree(&source, &format!("{binds} --robust --repeat 2 {FILTERED}"));
}

#[test]
fn what_vulkan_cannot_do_with_an_image_is_named() {
    let folder = Folder::new();
    let sampled = ("layout(binding = 0) uniform sampler2D t;", "textureLod(t, p.xy, 0)");
    let both = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;";
    let aliased = "layout(binding = 0) uniform texture2D t; layout(binding = 0) uniform texture2DArray u;";
    for ((declarations, result), flags, words) in [
        (sampled, "image:r8:100000x1", "columns in a 2D image, and the launch has 100000"),
        (sampled, "image:r8:2x2 --bind 0=sampler:unnormalized,repeat", "is unnormalized, and repeats"),
        (sampled, "image:r8:2x2/2 --bind 0=sampler:unnormalized", "only one level"),
        (
            ("layout(binding = 0) uniform image2D t;", "imageLoad(t, n.xy)"),
            "image:rgba8_srgb:4x4",
            "lacks storage images in the format rgba8_srgb",
        ),
        (
            ("layout(binding = 0) uniform sampler2DShadow t;", "textureLod(t, p.xyz, 0)"),
            "image:r8:4x4",
            "compared as a depth",
        ),
        (
            (both, "textureLod(sampler2D(t, s), p.xy, 0) + textureLod(sampler2DShadow(t, s), p.xyz, 0)"),
            "image:r32f:4x4",
            "with and without comparing",
        ),
        ((aliased, "texelFetch(t, n.xy, 0) + texelFetch(u, n.xyz, 0)"), "image:r8:4x4x4", "several kinds of image"),
    ] {
        folder.write("k.comp", shader(declarations, "", &[result]));
        let outcome = folder.run(&format!("run k.comp --on vulkan --bind 9=zeros:65536 --bind 0={flags}"));
        assert_eq!(outcome.with_status(1).saying(words).text(), "");
    }
}

#[test]
fn a_script_with_images_holds() {
    let script = crate::repository().join("crates/lanescope/tests/amber/scripts/images.amber");
    let output = Folder::new().command("test --on vulkan --json").arg(script).output().unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["passed"], 1);
}

#[test]
fn cooperative_matrices_run_in_the_shapes_that_the_device_has() {
    let folder = Folder::new();
    folder.write(
        "k.comp",
        "#version 450
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x_id = 1) in;
        layout(constant_id = 0) const int SIDE = 8;
        layout(binding = 0) buffer Out { float product[]; };
        #define MATRIX(type, use) coopmat<type, gl_ScopeSubgroup, SIDE, SIDE, use>
        void main() {
            MATRIX(float, gl_MatrixUseAccumulator) sum = coopMatMulAdd(MATRIX(float16_t, gl_MatrixUseA)(2.0),
                MATRIX(float16_t, gl_MatrixUseB)(3.0), MATRIX(float, gl_MatrixUseAccumulator)(1.0));
            coopMatStore(sum, product, 0, SIDE, gl_CooperativeMatrixLayoutRowMajor);
        }",
    );
    let lanes = folder.run("devices --json").json()["devices"][0]["subgroup_size"].clone();
    let run = |flags: &str| folder.run(&format!("run k.comp --on vulkan --bind 0=zeros:256 --print 0 --json {flags}"));
    assert_eq!(run(&format!("--spec 1={lanes}")).with_status(0).json()["values"]["0"][63], 49.0);
    run(&format!("--spec 1={lanes} --spec 0=24")).with_status(1).saying("lacks the cooperative").saying("24x24");
    run("--spec 1=3").with_status(1).saying("a workgroup is 3 wide");
}
