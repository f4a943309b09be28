//! Programs that outgrow the registers, the uniforms or an operand, and those that outgrow the machine.

use lanescope::run::Dispatch;

use crate::{assert_runs_as_on_the_engine, kernel, launch, listing, mnemonic, repeated, rows};

#[test]
fn values_are_spilled_beyond_the_reach_of_an_immediate_offset() {
    let body = format!(
        "uint t[9000], s = i; for (uint j = 0; j < 9000; j++) t[j] = j * i; {} t[i] = 0; {} u[i] = s + t[s % 9000];",
        repeated("uint v# = t[(i + #) % 9000];", 200),
        repeated("s = s * 3 + v#;", 200)
    );
    assert_runs_as_on_the_engine(&kernel("", &body));
}

#[test]
fn arguments_that_fit_no_registers_go_through_the_frame() {
    let helpers = format!(
        "[[clang::noinline]] uint g({} uint last) {{ return {} last; }}",
        repeated("uint a#, ", 40),
        repeated("a# * # + ", 40)
    );
    assert_runs_as_on_the_engine(&kernel(&helpers, &format!("u[i] = g({} n);", repeated("i + #, ", 40))));
}

#[test]
fn constants_that_fit_no_uniform_are_loaded_or_made() {
    let steps = repeated("s = s * (&n)[#] + 100#;", 300);
    assert_runs_as_on_the_engine(&kernel("", &format!("uint s = i; {steps} u[i] = s;")));
}

#[test]
fn a_lane_can_sleep_through_more_scopes_than_an_immediate_counts() {
    let cases = repeated("case #: s = s * 3 + as_type<uint>(f[s % 64]);", 400);
    let module = kernel("", &format!("uint s = i; switch (i * 11) {{ {cases} }} u[i] = s;"));
    assert!(rows(&module).iter().filter(|row| mnemonic(row) == "pop_exec").count() > 255);
    assert_runs_as_on_the_engine(&module);
}

#[test]
fn a_recursion_that_would_overflow_the_mask_counter_is_a_finding() {
    let helper = format!(
        "uint g(device uint *u, uint depth, uint s) {{ switch (s) {{ case 999: if (depth) s = g(u, depth - 1, s); {} }} return s; }}",
        repeated("case #: s += u[64 + s % 64];", 200)
    );
    let module = kernel(&helper, "u[i] = g(u, 900, i ? 999 : 1000);");
    let findings = Dispatch::on_agx(&module, launch()).unwrap().run().unwrap().findings;
    assert!(findings[0].diagnostic.message.contains("`r0l` would soon overflow"), "{}", findings[0].diagnostic);
}

#[test]
fn what_the_machine_cannot_hold_is_refused_with_its_name() {
    let huge = "uint t[40000]; t[x] = 1; return t[x / 2];";
    for (helpers, body, words) in [
        (format!("[[clang::noinline]] uint g(uint x) {{ {huge} }}"), "u[i] = g(i);", "k.metal:2:"),
        (format!("[[clang::noinline]] uint g(uint x) {{ {huge} }}"), "u[i] = g(i);", "`g(unsigned int)` is too large"),
        (format!("uint g(uint x) {{ {huge} }}"), "u[i] = g(i);", "`k` is too large: it needs 160000 bytes of stack"),
        (String::new(), "threadgroup uint t[8193]; t[i] = 1; u[i] = t[0];", "32772 bytes of workgroup memory"),
        (String::new(), "atomic_max_explicit((device atomic_ulong *)u, i, memory_order_relaxed);", "k.metal:4:"),
    ] {
        let error = listing(&kernel(&helpers, body)).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
