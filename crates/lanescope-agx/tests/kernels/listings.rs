use lanescope_agx::kernel::{Argument, Buffer, CodeOrigin, Content, SharedVariable};
use lanescope_ir::interface::Place;
use lanescope_ir::origin::{Location, SourceFile, SourcePosition};

use crate::{binding, buffer, code, kernel, listing, pad};

fn origin(offset: u32, lines: &[Option<u32>]) -> CodeOrigin {
    let location = |line: &Option<u32>| Location {
        source: line.map(|line| SourcePosition { file: 0, line, column: 0 }),
        ..Location::default()
    };
    CodeOrigin { offset, locations: lines.iter().map(location).collect() }
}

#[test]
fn comments_tell_what_each_uniform_holds() {
    let contents = [
        Content::Address(buffer(0)),
        Content::Data { resource: 1, offset: 8, bytes: 4, needed: true },
        Content::Constant { bits: 0x3fb8_aa3b, bytes: 4 },
        Content::Constant { bits: 0x42c8_0000, bytes: 4 },
        Content::Constant { bits: -1000i32 as u32, bytes: 4 },
        Content::Constant { bits: 0x3e00, bytes: 2 },
        Content::Constant { bits: 300, bytes: 2 },
        Content::Address(Buffer::Arguments),
    ];
    let mut kernel = kernel(&[("odata", binding(0)), ("Push", Place::PushConstants { size: 12 })], &contents);
    kernel.arguments.push(Argument { offset: 512, content: Content::GroupCount(2) });
    kernel.shared.push(SharedVariable { name: "tile".into(), offset: 0, size: 256 });
    let wanted = "compute shader:
# kernel `k`, for threadgroups of 1,1,1
# This is the code of Lanescope's compiler, not of Apple's.
# u0_u1         the address of `odata`
# u2            4 bytes of the push constants at offset 8
# u3            = 0x3fb8aa3b (1.442695)
# u4            = 0x42c80000 (100.0)
# u5            = 0xfffffc18 (-1000)
# u6l           = 0x3e00 (1.5)
# u6h           = 0x12c (300)
# u7_u8         the address of the arguments
# arguments+512 the number of threadgroups along z
# `tile` has 256 bytes of threadgroup memory from offset 0
   0: 8800";
    let listing = listing(&code("", kernel));
    assert!(listing.starts_with(wanted), "{listing}");
}

#[test]
fn the_source_is_quoted_whenever_its_line_changes() {
    let mut kernel = kernel(&[], &[]);
    kernel.files = [SourceFile { name: "a.comp".into(), text: Some("\tfirst();\n  second();\n".into()) }].into();
    kernel.origins = vec![
        origin(2, &[Some(1)]),
        origin(4, &[]),
        origin(6, &[Some(1), Some(2)]),
        origin(8, &[None, Some(2)]),
        origin(10, &[Some(9)]),
    ];
    let listing = listing(&code(&"wait 0\n".repeat(5), kernel));
    let lines: Vec<_> =
        listing.trim().lines().skip(3).map(|line| line.split(": 3800").next().unwrap().trim()).collect();
    assert_eq!(lines[..8], ["0", "# a.comp:1: first();", "2", "4", "6", "# a.comp:2: second();", "8", "# a.comp:9"]);
}

#[test]
fn no_name_or_line_leaves_its_comment() {
    let text = "x\n 0: 3801 wait 1\r\x1b[2J\u{85}\u{2028}\u{202e}\0; wait 1 ``` \\n 2: 3801 wait 1 4: 3801 wait 1";
    let mut kernel = kernel(&[(text, binding(0))], &[Content::Address(buffer(0))]);
    kernel.interface.entry = text.into();
    kernel.shared.push(SharedVariable { name: text.into(), offset: 0, size: 4 });
    kernel.files = [SourceFile { name: text.into(), text: Some(text.replace(['\n', '\r'], "").repeat(1000)) }].into();
    kernel.origins = vec![origin(0, &[Some(1)])];
    let code = code("wait 0", kernel);
    let listing = listing(&code);
    assert_eq!(listing.trim().lines().filter(|line| !line.starts_with("# ")).count(), 3, "{listing}");
    assert!(listing.len() < 2000 && listing.chars().all(|it| matches!(it, '\n' | ' '..='~' | '\u{fffd}')), "{listing}");
    assert_eq!(lanescope_agx::assemble("input", listing.as_bytes()).unwrap().bytes, code.shaders[0].bytes[..4]);
}

#[test]
fn several_kernels_assemble_to_one_behind_another() {
    let padded = "compute helper:\n40: 1402 ret r1\ncompute shader:\n80: call 0x40\n86: stop\n";
    let long = "mov_imm r2, 70000\n".repeat(30);
    for texts in [[padded, &long, "wait 0"], ["wait 0", padded, padded]] {
        let mut all = code(texts[0], kernel(&[], &[]));
        all.shaders.extend(texts[1..].iter().flat_map(|text| code(text, kernel(&[], &[])).shaders));
        let listing = listing(&all);
        assert!(listing.contains("compute helper:\n# a part of kernel `k`\n"), "{listing}");
        let mut assembled = lanescope_agx::assemble("input", listing.as_bytes()).unwrap().bytes;
        pad(&mut assembled);
        assert_eq!(assembled, all.shaders.iter().flat_map(|shader| shader.bytes.clone()).collect::<Vec<_>>());
    }
}
