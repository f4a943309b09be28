//! `dis` and `asm` of Apple GPU code beside dougallj/applegpu, of which `APPLEGPU` names a checkout.

use std::{env, fs};

use super::Bench;
use crate::Result;
use crate::process::Job;
use crate::table::{self, count, figure, time};

const RUNS: usize = 3;

/// A mix like a compiler's, of what both assemblers take. `A` and `B` stand for numbers of registers.
const BLOCK: &str = "\
get_sr rA, sr80
device_load 0, i32, x, rB, u2_u3, rA, unsigned
wait 0
iadd rA.cache, rB, u5, lsl 2
imadd rB, rA.discard, 77, rB
fmadd32 rA, rB.neg, 0.5, rA.discard
fadd32 rB.cache, rA, u9
mov_imm rAl, 4711
if_icmp r0l, ult, rA, 64, 1
jmp_exec_none pc+36
fmul32 rA, rA, rB.abs
icmpsel slt, rA, rA, rB, rB, 0
bfeil rB, 0, rA, 3, mask 0xFF
mov rA, rB
pop_exec r0l, 1
convert u32_to_f, rB, rA, rte
";

pub(super) fn run(bench: &Bench) -> Result {
    let checkout = fs::canonicalize(env::var("APPLEGPU")?).map_err(|error| format!("APPLEGPU: {error}"))?;
    let peer =
        |script, arguments: &str| Job::new("python3", "").with([checkout.join(script)]).with(arguments.split(' '));
    let rows = |file| -> Result<Vec<String>> {
        Ok(bench.read_text(file)?.lines().filter(|line| line.contains(": ")).map(str::to_owned).collect())
    };
    table::head(
        "Processor time beside applegpu, with the same output:",
        &["Command", "Instructions", "Ours", "applegpu", "Times as fast"],
    );
    for blocks in [2_000, 10_000] {
        let block = |n: usize| BLOCK.replace('A', &(2 + n % 61).to_string()).replace('B', &(2 + n % 97).to_string());
        bench.write("code.s", (0..blocks).map(block).collect::<String>() + "stop\n")?;
        let asm = [&bench.lanescope("asm code.s -o ours.bin"), &peer("assemble.py", "-i code.s -o theirs.bin -quiet")];
        let asm = bench.least(RUNS, asm)?;
        bench.require_same("ours.bin", "theirs.bin", 0)?;
        let ours = bench.lanescope("dis ours.bin --isa agx").printing_to("ours.txt");
        let dis = bench.least(RUNS, [&ours, &peer("disassemble.py", "ours.bin").printing_to("theirs.txt")])?;
        let listed = rows("ours.txt")?;
        if listed != rows("theirs.txt")? {
            return Err("the listing differs from applegpu's".into());
        }
        for (command, usages) in [("`dis`", dis), ("`asm`", asm)] {
            let [ours, theirs] = usages.map(|usage| usage.processor);
            table::row(&[command, &count(listed.len()), &time(ours), &time(theirs), &figure(theirs / ours)]);
        }
    }
    Ok(())
}
