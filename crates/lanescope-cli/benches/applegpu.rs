//! Times `dis` and `asm` beside dougallj/applegpu. `APPLEGPU` names a checkout of it, and `python3` runs it.

mod timing;

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_lanescope");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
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

/// The least milliseconds of some runs. What the command prints goes to `out`.
fn measure(program: &str, arguments: &[&Path]) -> io::Result<f64> {
    let mut least = i64::MAX;
    for _ in 0..RUNS {
        let out = File::create(Path::new(FOLDER).join("out"))?;
        least = least.min(timing::microseconds(Command::new(program).args(arguments).current_dir(FOLDER).stdout(out)));
    }
    Ok(least as f64 / 1e3)
}

fn rows() -> io::Result<Vec<String>> {
    let listing = fs::read_to_string(Path::new(FOLDER).join("out"))?;
    Ok(listing.lines().filter(|line| line.contains(": ")).map(str::to_owned).collect())
}

fn main() -> io::Result<()> {
    let peer = PathBuf::from(std::env::var_os("APPLEGPU").expect("APPLEGPU must name a checkout of applegpu"));
    let ours = |line: &'static str| measure(PROGRAM, &line.split(' ').map(Path::new).collect::<Vec<_>>());
    let theirs = |script: &str, line: &str| {
        let script = peer.canonicalize()?.join(script);
        measure("python3", &[&*script].into_iter().chain(line.split(' ').map(Path::new)).collect::<Vec<_>>())
    };
    let read = |name: &str| fs::read(Path::new(FOLDER).join(name));
    for blocks in [2_000, 10_000] {
        let mut source = String::new();
        for block in 0..blocks {
            source.push_str(
                &BLOCK.replace('A', &(2 + block % 61).to_string()).replace('B', &(2 + block % 97).to_string()),
            );
        }
        fs::write(Path::new(FOLDER).join("code.s"), source + "stop\n")?;
        let asm = (ours("asm code.s -o ours.bin")?, theirs("assemble.py", "-i code.s -o theirs.bin -quiet")?);
        assert!(read("ours.bin")? == read("theirs.bin")?, "the code differs from applegpu's");
        let (time, listed) = (ours("dis ours.bin --isa agx")?, rows()?);
        let dis = (time, theirs("disassemble.py", "ours.bin")?);
        assert!(listed == rows()?, "the listing differs from applegpu's");

        let mut report = io::stdout();
        writeln!(report, "{} instructions, {:.1} MB", listed.len(), read("ours.bin")?.len() as f64 / 1e6)?;
        for (job, (time, peer_time)) in [("dis", dis), ("asm", asm)] {
            writeln!(
                report,
                "  {job}: applegpu {peer_time:8.1} ms, lanescope {time:6.1} ms, {:.0} times as fast",
                peer_time / time
            )?;
        }
    }
    Ok(())
}
