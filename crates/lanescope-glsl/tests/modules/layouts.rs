use crate::{Listing, options};

const HEAD: &str = "#extension GL_EXT_scalar_block_layout : require\n#extension GL_EXT_buffer_reference2 : require\n";

/// The offsets of a block's members, and then its strides from the innermost outwards.
#[track_caller]
fn check(packing: &str, members: &str, offsets: &[u32], strides: &[u32]) {
    let source = format!(
        "{HEAD}struct S {{ double d; float f; }}; layout({packing}, binding = 0) buffer B {{ {members} }}; void main() {{}}"
    );
    let listing = Listing::of(&[&source], &options("vulkan1.2"));
    let numbers = |start: &str, word: &str| -> Vec<u32> {
        let lines = listing.0.lines().filter(|line| line.starts_with(start));
        lines.filter_map(|line| line.split_once(word)?.1.parse().ok()).collect()
    };
    assert_eq!(numbers("OpMemberDecorate %B ", "Offset "), offsets);
    assert_eq!(numbers("Op", "Stride "), strides);
}

#[test]
fn a_vec3_is_aligned_as_a_vec4_unless_the_layout_is_scalar() {
    check("std140", "float a; vec3 b; float c;", &[0, 16, 28], &[]);
    check("std430", "float a; vec3 b; float c;", &[0, 16, 28], &[]);
    check("scalar", "float a; vec3 b; float c;", &[0, 4, 16], &[]);
}

#[test]
fn std140_pads_elements_and_columns_to_16_bytes() {
    check("std140", "float a[2][3]; mat2 m; int z;", &[0, 96, 128], &[16, 48, 16]);
    check("std430", "float a[2][3]; mat2 m; int z;", &[0, 24, 40], &[4, 12, 8]);
}

#[test]
fn a_members_order_overrides_the_blocks() {
    check("std430, row_major", "mat2x3 a; layout(column_major) mat2x3 b; int z;", &[0, 32, 64], &[8, 16]);
}

#[test]
fn only_the_scalar_layout_uses_the_padding_at_the_end_of_a_struct() {
    check("std430", "S a; float b; S c[2]; float d;", &[0, 16, 24, 56], &[16]);
    check("scalar", "S a; float b; S c[2]; float d;", &[0, 12, 16, 44], &[16]);
}

#[test]
fn stated_offsets_and_alignments_move_the_members_after_them() {
    check("std430", "layout(offset = 8) int a; int b; layout(align = 64) int c; int d[];", &[8, 12, 64, 68], &[4]);
}

#[test]
fn a_struct_is_copied_between_layouts_by_members_until_one_instruction_can() {
    let source = "struct S { int a, b; }; layout(binding = 0) buffer B { S s; }; void main() { S local = s; }";
    Listing::of(&[source], &options("vulkan1.1")).counts("OpCompositeExtract", 2).counts("OpCopyLogical", 0);
    Listing::of(&[source], &options("vulkan1.2")).counts("OpCompositeExtract", 0).counts("OpCopyLogical", 1);
}

#[test]
fn a_reference_steps_by_its_padded_size_and_each_access_states_its_alignment() {
    let source = format!(
        "{HEAD}layout(buffer_reference, buffer_reference_align = 32) buffer R {{ vec4 a; vec2 b; float c[3]; }};
        void main() {{ R r; r += 1; r.a = vec4(r.b, r.a.y, r.c[1]); }}"
    );
    Listing::of(&[&source], &options("vulkan1.2")).has(&[
        " 64\n",
        "Aligned 16",
        "Aligned 4",
        "Aligned 4",
        "Aligned 32",
    ]);
}
