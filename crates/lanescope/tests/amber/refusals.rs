use crate::run;

const START: &str = "#!amber
SHADER compute s GLSL
#version 450
layout(binding = 0) buffer B { int x[]; };
void main() { x[0] = 1; }
END
BUFFER b DATA_TYPE int32 DATA 0 0 END
";

#[test]
fn a_script_that_cannot_run_is_refused_at_its_place() {
    let pipeline = |bind: &str| format!("PIPELINE compute p\nATTACH s\n{bind}\nEND\nRUN p 1 1 1");
    let shader = |head: &str, text: &str| {
        format!("SHADER compute t {head}\n{text}\nEND\nPIPELINE compute p\nATTACH t\nEND\nRUN p 1 1 1")
    };
    let bind = "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0";
    for (rest, place, words) in [
        ("EXPECT c IDX 0 EQ 1", ":8:8", "no buffer `c` has been declared"),
        ("EXPCET b IDX 0 EQ 1", ":8:1", "did you mean `EXPECT`?"),
        ("EXPECT b IDX 1 EQ 1", ":8:14", "`IDX` counts bytes"),
        ("EXPECT b IDX 0 EQ", ":8:18", "the expected value is missing"),
        ("EXPECT b IDX 0 EQ 1.5", ":8:19", "1.5 is no integer"),
        ("EXPECT b IDX 0 TOLERANCE 1 LT 1", ":8:28", "`EQ` is expected here"),
        ("EXPECT b EQ_BUFFER b b", ":8:22", "the end of the line"),
        ("BUFFER b DATA_TYPE int32 DATA 1 END", ":8:8", "there is a buffer `b` already"),
        ("BUFFER c DATA_TYPE vec3<float> DATA 1 2 3 4 END", ":8:43", "1 of its 3 values"),
        ("BUFFER c DATA_TYPE float DATA 1", ":8:26", "this `DATA` has no `END`"),
        ("BUFFER c DATA_TYPE vec5<float> DATA END", ":8:20", "the type `vec5<float>` is not supported"),
        ("BUFFER c DATA_TYPE double SIZE 4000000000 FILL 1\nCOPY b TO c", ":8:8", "at most 4 GiB"),
        ("BUFFER c DATA_TYPE int8 SIZE 1 FILE TEXT absent.txt\nCOPY b TO c", ":8:42", "cannot be read"),
        ("BUFFER c DATA_TYPE int8 SIZE 1 FILE BINARY .\nCOPY b TO c", ":8:44", "is not a file"),
        ("STRUCT t\nfloat a\nfloat b OFFSET 2\nEND", ":10:7", "reach to offset 4"),
        ("REPEAT 2000000\nCOPY b TO b\nEND", ":9:1", "at most 1048576 commands"),
        ("CLEAR p", ":8:1", "`CLEAR` is not supported"),
        ("IMAGE i DATA_TYPE float DIM_2D WIDTH 4 FILL 0", ":8:7", "has no `HEIGHT`"),
        ("IMAGE i DATA_TYPE double WIDTH 4", ":8:19", "an image of `double` is not supported"),
        ("IMAGE i FORMAT R8_UNORM WIDTH 4 SAMPLES 2 MIP_LEVELS 2", ":8:7", "both samples and levels"),
        ("IMAGE i FORMAT R8_UNORM WIDTH 4 MIP_LEVELS 4", ":8:7", "at most 3 levels"),
        ("IMAGE i FORMAT R8_UNORM WIDTH 4 DATA 1 END", ":8:33", "has 4 texels, but this has 1"),
        ("IMAGE i FORMAT R8_UNORM WIDTH 4000000000 HEIGHT 9", ":8:7", "at most 1073741824 texels"),
        ("SAMPLER t MAG_FILTRE linear", ":8:11", "did you mean `MAG_FILTER`?"),
        ("SAMPLER t MIN_LOD 2", ":8:9", "above its `MAX_LOD`"),
        ("EXPECT b IDX 0 0 SIZE 1 1 EQ_RGB 0 0 256", ":8:38", "from 0 to 255"),
        ("EXPECT b EQ_HISTOGRAM_EMD_BUFFER b TOLERANCE 1", ":8:10", "four channels"),
        ("PIPELINE graphics p", ":8:10", "`graphics` is not supported"),
        ("SHADER compute t HLSL", ":8:18", "`HLSL` is not supported"),
        ("SHADER compute t GLSL\nvoid main() {}", ":8:1", "this `SHADER` has no `END`"),
        ("[test]", ":8:1", "this is VkScript"),
        ("", "", "runs nothing and expects nothing"),
        (&pipeline(""), ":12:1", "the pipeline binds nothing to binding 0 (`B`)"),
        (&pipeline(&format!("{bind} DESCRIPTOR_RANGE 12")), ":10:1", "`b` has 8 bytes, and this binds it up to 12"),
        (&pipeline(&bind.replace("storage", "color")), ":10:18", "`color` is not supported"),
        (&pipeline("SHADER_OPTIMIZATION s\n--graphics-robust-access\nEND"), ":11:1", "is not supported"),
        (&shader("GLSL", "#version 450\nvoid main() { y = 1; }"), ":10:15", "`y` is not declared"),
        (&shader("METAL", "\nkernel void k() { y = 1; }"), ":10:19", "`y` is not declared"),
        (&shader("WGSL", "@compute @workgroup_size(1) fn k() { y = 1; }"), ":9:38", "y"),
        (&shader("SPIRV-ASM", "OpCapability Shader\nOpMemoryModel Logical Nonsense"), ":10:23", "Nonsense"),
        (&shader("METAL", "kernel void a() {} kernel void b() {}"), "", "ENTRY_POINT"),
    ] {
        let error = run("a.amber", format!("{START}{rest}")).expect_err(rest).to_string();
        assert!(error.starts_with(&format!("a.amber{place}: error")) && error.contains(words), "{rest}:\n{error}");
    }
}

#[test]
fn an_expectation_beyond_its_buffer_or_of_another_type_fails() {
    for (rest, words) in [
        ("EXPECT b IDX 4 EQ 0 0", "has 8 bytes, and so no value at offset 8"),
        ("BUFFER c DATA_TYPE uint32 DATA 0 0 END\nEXPECT b EQ_BUFFER c", "different types"),
        ("BUFFER c DATA_TYPE int32 DATA 0 END\nEXPECT b RMSE_BUFFER c TOLERANCE 9", "`b` has 8 bytes, and `c` 4"),
        ("EXPECT b IDX 0 0 SIZE 1 1 EQ_RGB 0 0 0", "`b` is no image"),
        ("IMAGE i FORMAT R8_UNORM WIDTH 2\nEXPECT i IDX 1 0 SIZE 2 1 EQ_RGB 0 0 0", "has no texel (2, 0)"),
        (
            "IMAGE i FORMAT R8_UNORM WIDTH 2 DATA 0 7 END\nEXPECT i IDX 0 0 SIZE 2 1 EQ_RGB 0 0 0",
            "has 7 at (1, 0), where 0",
        ),
        ("EXPECT b IDX 0 EQ 1 -5", "2 of 2 values differ\n  note: the worst is 0 at offset 4, where -5 is expected"),
    ] {
        let failures = run("a.amber", format!("{START}{rest}")).unwrap().failures;
        assert!(failures[0].to_string().contains(words), "{rest}:\n{}", failures[0]);
    }
}
