use lanescope_spirv::{KhronosStyle, Numbering, Selection, Version, assemble, assemble_clean};

use crate::{COLLATZ, assert_refused, bare, khronos, module, raw};

#[test]
fn a_raw_listing_gives_back_every_word() {
    let first = module(COLLATZ);
    assert_eq!(first.words()[..5], [0x0723_0203, 0x0001_0300, 23 << 16 | 2, 60, 0]);
    assert_eq!(module(raw(&first)).words(), first.words());
}

#[test]
fn names_take_the_numbers_that_the_listing_leaves_free() {
    let text = b"; Version: 1.1\n; Bound: 90\n%a = OpTypeBool %1 = OpUndef %a %b = OpUndef %a %3 = OpUndef %a";
    let ids = |words: Vec<u32>| [words[6], words[9], words[12], words[15], words[3], words[1]];
    assert_eq!(ids(assemble("input", text).unwrap()), [2, 1, 4, 3, 90, 0x0001_0100]);
    let by_mention = assemble_clean("input", text, Numbering::ByFirstMention, Some(Version::new(1, 4)));
    assert_eq!(ids(by_mention.unwrap()), [1, 2, 3, 4, 5, 0x0001_0400]);
}

#[test]
fn raw_words_leave_the_grammar() {
    let words = assemble("input", b"%a = OpUndef !7 \"b\" -1 1.0 %a\nOpNop !0x00020000 5").unwrap();
    assert_eq!(words[5..], [0x0007_0001, 7, 1, 0x62, u32::MAX, 0x3f80_0000, 1, 0x0001_0000, 0x0002_0000, 5]);
}

#[test]
fn friendly_names_come_from_names_built_ins_types_and_values() {
    let text = r#"OpName %1 "a.b" OpName %2 "a_b" OpName %3 "9" OpName %1 "second" OpDecorate %4 BuiltIn WorkgroupId
        %5 = OpTypeInt 16 1  %6 = OpTypeVector %5 3  %7 = OpTypePointer Input %6  %8 = OpConstant %5 -2
        %9 = OpUndef %5  %10 = OpTypeArray %6 %8  %11 = OpTypeStruct %10  %12 = OpConstant %5 -2"#;
    let module = module(text);
    let names: Vec<String> = (1..=12).map(|id| module.id_text(id)).collect();
    let wanted = "%a_b %a_b_0 %9 %gl_WorkGroupID %short %v3short %_ptr_Input_v3short %short_n2 %9_0 \
                  %_arr_v3short_short_n2 %_struct_11 %short_n2_0";
    assert_eq!(names.join(" "), wanted);
}

#[test]
fn older_spellings_are_read_and_current_ones_printed() {
    let text = "OpCapability SplitBarrierINTEL\nOpDecorateStringGOOGLE %1 HlslSemanticGOOGLE \"a\\\"\\\\\"\n\
                OpStore %1 %1 NonPrivatePointerKHR|Aligned|MakePointerAvailableKHR 4 %2\n";
    let wanted = "OpCapability SplitBarrierEXT\nOpDecorateString %1 UserSemantic \"a\\\"\\\\\"\n\
                  OpStore %1 %1 Aligned|MakePointerAvailable|NonPrivatePointer 4 %2\n";
    assert_eq!(bare(&module(text)), wanted);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, message) in [
        ("OpNop\n  OpCapabilty Shader", "input:2:3: error: unknown instruction `OpCapabilty`"),
        ("OpCapability Shadr", "did you mean `Shader`?"),
        ("%a = OpTypeInt 32\nOpNop", "input:1:16: error: OpTypeInt ends where it needs an integer"),
        ("%a = OpTypeBool 1", "takes no more operands"),
        ("OpTypeBool", "needs a result"),
        ("%a = OpReturn", "has no result"),
        ("OpNop\n%a=OpTypeBool\nOpNop", "a blank on both sides"),
        ("%a.b = OpTypeBool", "letters, digits"),
        ("%0 = OpTypeBool", "between 1 and"),
        ("OpName %a \"open\nOpNop", "input:1:11: error: this string is never closed"),
        ("%a = OpTypeVector 1 4", "expected an id, found `1`"),
        ("%b = OpConstant %a 1", "declared before it"),
        ("%a = OpExtInstImport \"GLSL.std.451\"", "unknown extended instruction set"),
        ("; Version: 1.9\nOpNop", "SPIR-V 1.9 is not supported"),
        (
            &format!("OpNop\nOpSourceContinued \"{}\"", "a".repeat(300_000)),
            "input:2:1: error: this instruction has 75002",
        ),
    ] {
        assert_refused(assemble("input", text.as_bytes()), message);
    }
}

#[test]
fn comments_line_up_and_blocks_nest() {
    let text = "OpDecorate %1 Restrict OpDecorate %1 Alignment 4 %1 = OpFunction %9 None %9 %2 = OpLabel \
                OpSelectionMerge %4 None OpBranchConditional %9 %3 %4 %4 = OpLabel OpReturn %3 = OpLabel OpBranch %4 \
                OpFunctionEnd";
    let plain = KhronosStyle { header: false, indent: false, ..KhronosStyle::default() };
    let style = KhronosStyle { comments: true, nest_blocks: true, reorder_blocks: true, ..plain };
    let wanted = "
; Annotations
OpDecorate %1 Restrict
OpDecorate %1 Alignment 4


; Function 1
%1 = OpFunction %9 None %9                          ; Restrict, Alignment 4

%2 = OpLabel
  OpSelectionMerge %4 None
  OpBranchConditional %9 %3 %4

%3 =     OpLabel
      OpBranch %4

%4 = OpLabel
  OpReturn
OpFunctionEnd
";
    assert_eq!(khronos(&module(text), style), wanted);
}

const MANGLED: &str = r#"OpName %1 "_ZN4math5scaleEPU3AS1ff_6" OpName %2 "_Z5scalei"
    %1 = OpFunction %9 None %9 OpFunctionEnd %2 = OpFunction %9 None %9 OpFunctionEnd"#;

#[test]
fn mangled_names_are_explained_on_request() {
    let text = khronos(&module(MANGLED), KhronosStyle { demangle: true, ..KhronosStyle::default() });
    assert!(text.contains("; math::scale(float AS1*, float)\n") && text.contains("; scale(int)\n"), "{text}");
    assert!(!bare(&module(MANGLED)).contains("::"));
}

#[test]
fn a_function_is_found_by_any_of_its_names() {
    let (collatz, mangled) = (module(COLLATZ), module(MANGLED));
    for (module, name, instructions) in [
        (&collatz, "collatz", 30),
        (&collatz, "main", 30),
        (&collatz, "next", 14),
        (&collatz, "%next_u1_", 14),
        (&mangled, "2", 2),
        (&mangled, "math::scale", 2),
        (&mangled, "scale", 4),
    ] {
        assert_eq!(Selection::function(module, name).unwrap().instructions(module).count(), instructions, "{name}");
    }
    assert_refused(Selection::function(&collatz, "nex"), "it has %main, %next_u1_");
}

#[test]
fn a_long_listing_has_the_same_lines_with_and_without_comments() {
    let names = (1..3000).map(|id| format!("OpName %{id} \"{}\"\n", "n".repeat(id % 70)));
    let values = (2..3000).map(|id| format!("%{id} = OpSpecConstantOp %1 IAdd %{} %9999\n", id - 1));
    let head = format!("%5000 = OpString \"{}\"\n", "\\\"long\\\" ".repeat(20_000));
    let long = module(head + &names.chain(["%1 = OpTypeInt 32 0\n".to_owned()]).chain(values).collect::<String>());
    for (raw_ids, indent) in [(false, true), (true, false)] {
        let style = KhronosStyle { raw_ids, indent, ..KhronosStyle::default() };
        let (plain, commented) = (khronos(&long, style), khronos(&long, KhronosStyle { offsets: true, ..style }));
        let uncommented = commented.lines().map(|line| line.split(" ; 0x").next().unwrap_or_default().trim_end());
        assert!(plain.lines().eq(uncommented));
    }
}
