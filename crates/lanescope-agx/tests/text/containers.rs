use crate::{assemble, listing, outline, read};

const APPLE_GPU: u32 = 0x0100_0013;
const AIR: u32 = 0x0100_0017;
const M1: u32 = 322;
const M3: u32 = 275;
const ADDRESS: u64 = 0x4000;

/// A Mach-O with these sections of `__TEXT`, and symbols at these offsets of the first.
fn mach_o(subtype: u32, file_type: u32, sections: &[(&str, &[u8])], symbols: &[(&str, u64)]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let name = |name: &str| format!("{name:\0<16}").into_bytes();
    let count = sections.len() as u32;
    let segment_size = 72 + 80 * count;
    let mut offset = 32 + segment_size + 24;
    let mut file = words(&[0xfeed_facf, APPLE_GPU, subtype, file_type, 2, segment_size + 24, 0, 0]);
    file.extend([words(&[0x19, segment_size]), name("__TEXT"), vec![0; 40], words(&[count, 0])].concat());
    for (section, bytes) in sections {
        let place = words(&[ADDRESS as u32, 0, bytes.len() as u32, 0, offset]);
        file.extend([name(section), name("__TEXT"), place, vec![0; 28]].concat());
        offset += bytes.len() as u32;
    }
    let (mut table, mut strings) = (Vec::new(), vec![0]);
    for (symbol, place) in symbols {
        table.extend([words(&[strings.len() as u32, 0x10e]), (ADDRESS + place).to_le_bytes().to_vec()].concat());
        strings.extend(symbol.bytes().chain([0]));
    }
    file.extend(words(&[2, 24, offset, symbols.len() as u32, offset + table.len() as u32, strings.len() as u32]));
    file.extend(sections.iter().flat_map(|(_, bytes)| *bytes));
    [file, table, strings].concat()
}

/// Each function starts on a multiple of 64.
fn shader(functions: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut code, mut symbols) = (Vec::new(), Vec::new());
    for (symbol, bytes) in functions {
        symbols.push((*symbol, code.len() as u64));
        code.extend(*bytes);
        code.extend([8, 0].repeat((code.len().next_multiple_of(64) - code.len()) / 2));
    }
    symbols.push(("l_table_behind_the_code", code.len() as u64));
    mach_o(M1, 1, &[("__text", &code)], &symbols)
}

fn fat(word: fn(u32) -> [u8; 4], slices: &[(u32, u32, &[u8])]) -> Vec<u8> {
    let mut header = vec![0xcbfe_babe, slices.len() as u32];
    let mut offset = 8 + 20 * slices.len() as u32;
    for &(cpu, subtype, bytes) in slices {
        header.extend([cpu, subtype, offset, bytes.len() as u32, 0]);
        offset += bytes.len() as u32;
    }
    header.into_iter().flat_map(word).chain(slices.iter().flat_map(|slice| slice.2.iter().copied())).collect()
}

fn with_helpers() -> Vec<u8> {
    let (ret, main) = (assemble("ret r1"), assemble("call pc+64; stop"));
    let functions = [
        ("_agc.main", &main[..]),
        ("l__ZN2ns4stepEi", &ret),
        ("_agc.main.constant_program", &[0; 64]),
        ("l__Z4stepIfET_S0_", &ret),
    ];
    shader(&functions)
}

pub(crate) fn archive() -> Vec<u8> {
    let image = mach_o(M1, 0xd, &[("__compute", &with_helpers())], &[]);
    fat(u32::to_be_bytes, &[(AIR, 7, b"MTLB"), (APPLE_GPU, M3, b"other"), (APPLE_GPU, M1, &image)])
}

fn refusal(bytes: &[u8]) -> String {
    lanescope_agx::read_if_recognized("input", bytes).unwrap().unwrap_err().to_string()
}

#[test]
fn helpers_come_first_and_offsets_count_from_the_section() {
    let wanted = "compute l__ZN2ns4stepEi: 40:ret compute l__Z4stepIfET_S0_: c0:ret compute shader: 0:call 6:stop";
    let image = mach_o(0, 0xd, &[("__compute", &with_helpers())], &[]);
    assert_eq!(outline(&read(&archive())), wanted);
    assert_eq!(outline(&read(&image)), wanted);
    assert_eq!(outline(&read(&fat(u32::to_le_bytes, &[(APPLE_GPU, 0, &image)]))), wanted);
    assert_eq!(outline(&read(crate::hex(&archive()).as_bytes())), wanted);
    assert_eq!(outline(&read(&with_helpers())), wanted.replace("compute", "contained"));
    assert_eq!(
        outline(&read(&mach_o(M1, 0xe, &[("__text", &with_helpers())], &[]))),
        wanted.replace("compute", "dylib")
    );
}

#[test]
fn a_dump_by_xxd_may_end_in_a_single_byte() {
    for symbol in ["l_odd", "l_even"] {
        let file = shader(&[(symbol, &assemble("ret r1"))]);
        let rows = file.chunks(16).enumerate().map(|(index, row)| {
            let groups: Vec<_> = row.chunks(2).map(crate::hex).collect();
            format!("{:08x}: {:40} {}", 16 * index, groups.join(" "), ".".repeat(row.len()))
        });
        let dump = rows.collect::<Vec<_>>().join("\n");
        assert_eq!(outline(&read(dump.as_bytes())), format!("contained {symbol}: 0:ret"));
    }
}

#[test]
fn without_helpers_each_function_counts_from_zero() {
    let (wait, stop) = (assemble("wait 0; stop"), assemble("stop"));
    let (vertex, fragment) =
        (shader(&[("_agc.main", &wait), ("_agc.main.constant_program", &stop)]), shader(&[("_agc.main", &stop)]));
    let code = read(&mach_o(M1, 0xd, &[("__fragment", &fragment), ("__vertex", &vertex)], &[]));
    assert_eq!(outline(&code), "vertex shader prolog: 0:stop vertex shader: 0:wait 2:stop fragment shader: 0:stop");
    assert_eq!(listing(&read(listing(&code).as_bytes())), listing(&code));
}

#[test]
fn a_function_ends_at_its_stop_unless_a_jump_passes_it() {
    let outline_of = |text| outline(&read(&shader(&[("_agc.main", &assemble(text))])));
    assert_eq!(outline_of("stop; wait 0; wait 1"), "contained shader: 0:stop");
    assert_eq!(outline_of("jmp_exec_none a; stop; a: stop; wait 0"), "contained shader: 0:jmp_exec_none 6:stop 8:stop");
    assert_eq!(outline_of("mov_imm r0l, 8"), "contained shader: 0:mov_imm");
}

#[test]
fn a_shader_without_symbols_is_read_as_raw_code() {
    let code = read(&mach_o(M1, 1, &[("__text", &assemble("call f; stop; f: ret r1"))], &[]));
    assert_eq!(outline(&code), "contained shader: 0:call 6:stop contained function_8: 8:ret");
}

#[test]
fn a_symbol_cannot_add_rows_to_a_listing() {
    let code = read(&shader(&[("f:\n0: 8800 stop\x1b[2J", &assemble("ret r1"))]));
    assert_eq!(listing(&code).lines().filter(|line| !line.is_empty()).count(), 2);
    assert!(!listing(&code).contains('\x1b'));
}

#[test]
fn a_function_is_chosen_by_any_of_its_names() {
    let chosen = |name: &str| {
        let mut code = read(&archive());
        code.select(name).map(|()| code.shaders[0].listed().map(|function| function.range.start).collect::<Vec<_>>())
    };
    for name in ["l__ZN2ns4stepEi", "_ZN2ns4stepEi", "ns::step(int)", "ns::step( int )", "ns::step"] {
        assert_eq!(chosen(name), Ok(vec![0x40]), "{name}");
    }
    for name in ["shader", "compute shader", "_agc.main"] {
        assert_eq!(chosen(name), Ok(vec![0]), "{name}");
    }
    assert_eq!(chosen("step<float>"), Ok(vec![0xc0]));
    assert_eq!(chosen("step"), Ok(vec![0x40, 0xc0]));
    assert_eq!(chosen("stop").unwrap_err().notes, ["there are `ns::step(int)`, `float step<float>(float)`, `shader`"]);
}

#[test]
fn what_holds_no_code_of_ours_is_named() {
    let foreign = shader(&[("_agc.main", &[0x01, 0xff].repeat(16))]);
    for (bytes, words) in [
        (b"MTLB\x01\x80".to_vec(), "only AIR"),
        (fat(u32::to_be_bytes, &[(AIR, 7, b"MTLB")]), "only AIR"),
        (fat(u32::to_be_bytes, &[(APPLE_GPU, M3, b""), (AIR, 7, b"MTLB")]), "later Apple GPU, the M3 or newer"),
        (fat(u32::to_be_bytes, &[(AIR, 7, b"MTLB"), (0x0100_0014, 0, b"")]), "an AMD GPU"),
        (mach_o(M3, 0xd, &[("__compute", &with_helpers())], &[]), "later Apple GPU"),
        (mach_o(210, 0xd, &[("__compute", &with_helpers())], &[]), "earlier Apple GPU"),
        (foreign.clone(), "probably code for a later GPU"),
        (mach_o(M1, 0xd, &[("__descriptor", b"data")], &[]), "no section with code"),
        (mach_o(M1, 0xd, &[("__compute", b"data")], &[]), "the compute shader has no 64-bit Mach-O header"),
    ] {
        assert!(
            refusal(&bytes).starts_with("input: error: ") && refusal(&bytes).contains(words),
            "{}",
            refusal(&bytes)
        );
    }
    assert_eq!(read(&foreign).warnings.len(), 1);
}

#[test]
fn a_container_that_is_cut_anywhere_is_refused() {
    for whole in [archive(), with_helpers()] {
        for size in 4..whole.len() {
            assert!(refusal(&whole[..size]).contains("damaged or cut short"), "{size}: {}", refusal(&whole[..size]));
        }
    }
}
