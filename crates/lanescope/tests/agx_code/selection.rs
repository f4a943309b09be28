//! That the optimizer works, and that instructions do as much as they can.

use crate::{kernel, mnemonic, rows};

/// Without the read of the thread's position and the `stop`.
fn code(body: &str) -> Vec<String> {
    rows(&kernel("", body)).into_iter().filter(|row| !matches!(mnemonic(row), "get_sr" | "stop")).collect()
}

#[test]
fn one_instruction_does_what_the_machine_has_one_for() {
    for (body, instructions, words) in [
        ("u[i] = n + (i << 3);", "iadd device_store", "lsl 3"),
        ("u[i] = i * n + 7;", "imadd device_store", "u2, 7"),
        ("u[i] = i < n ? i : 9;", "icmpsel device_store", "ult"),
        ("u[i] = i >> 4 & 0xff;", "bfeil device_store", "4, mask 0xFF"),
        (
            "f[i] = saturate(-f[i] * fabs(f[i + 1]) + 0.5f);",
            "device_load wait fmadd32.sat device_store",
            ".neg, r3.abs, 0.5",
        ),
        (
            "auto h = (device half *)f; h[i] = h[i] * h[i] + 1;",
            "device_load wait fmadd16 device_store",
            "r2l, r2l, 1.0",
        ),
        ("((device float4 *)u)[i] = ((device float4 *)f)[i];", "device_load wait device_store", "xyzw"),
        ("u[2 * i] = i;", "device_store", "unsigned, lsl 1"),
        ("uint s = 0; for (int j = 0; j < 4; j++) s += j * 3; u[i] = s;", "mov_imm device_store", ", 18"),
        ("uint unused = i * i; u[i] = (i ^ n) + (n ^ i);", "xor iadd device_store", "u2"),
    ] {
        let code = code(body);
        let found: Vec<_> = code.iter().map(|row| mnemonic(row)).collect();
        assert!(found.join(" ") == instructions && code.concat().contains(words), "{body}\n{code:#?}");
    }
}

#[test]
fn what_does_not_change_leaves_its_loop() {
    let code = code("uint s = i; for (uint j = 0; j < n; j++) s = s * (n * i) + j; u[i] = s;");
    let round = code.iter().map(|row| mnemonic(row)).skip_while(|&name| name != "while_icmp").take(4);
    assert_eq!(round.collect::<Vec<_>>(), ["while_icmp", "imadd", "iadd", "jmp_exec_any"]);
}

#[test]
fn loads_start_together_and_are_awaited_at_their_first_use() {
    let code = code("float a = f[i] * 3; u[i] = i * i; f[i] = a + f[i ^ n];");
    let position = |name| code.iter().position(|row| mnemonic(row) == name).unwrap();
    assert_eq!(mnemonic(&code[position("device_load") + 1]), "device_load", "{code:#?}");
    assert!(position("imadd") < position("wait") && position("wait") + 1 == position("fmadd32"), "{code:#?}");
}

#[test]
fn device_memory_is_ordered_before_a_barrier_only_if_it_may_have_been_written() {
    let barrier = "threadgroup_barrier(mem_flags::mem_device);";
    let fences = |body: String| code(&body).iter().filter(|row| mnemonic(row) == "memory_barrier").count();
    let bodies = [
        format!("{barrier} u[i] = 1;"),
        format!("u[i] = 1; {barrier}"),
        format!("while (f[0] < 1) {{ {barrier} u[i]++; }}"),
    ];
    assert_eq!(bodies.map(fences), [0, 1, 1]);
}
