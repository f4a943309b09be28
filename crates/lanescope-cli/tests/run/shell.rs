//! What surrounds every command: terminals, pipes, signals, full disks and odd paths.

use std::fs;

use crate::Folder;

/// Each writes to standard output.
const PRINTING: [&str; 12] = [
    "--help",
    "manual",
    "completions bash",
    "compile examples/scale.comp",
    "compile examples/tree.metal --emit agx",
    "dis examples/saxpy.spvasm",
    "asm examples/saxpy.spvasm -o -",
    "reflect examples/lights.comp",
    "run examples/scale.comp --bind x=zeros:16 --print x",
    "test examples/sums.amber",
    "glslc examples/scale.comp -S -o -",
    "glslang -E examples/scale.comp",
];

#[test]
fn a_closed_pipe_ends_no_command_in_an_error() {
    let folder = Folder::new();
    for line in PRINTING {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    let folder = Folder::new();
    fs::create_dir(folder.path("Mes noyaux é")).unwrap();
    let [source, header, data, module, saved] = ["計算 1.comp", "größe.h", "вход =1.bin", "計算 1.spv", "выход 1.npy"]
        .map(|name| format!("Mes noyaux é/{name}"));
    let text =
        "#version 450\n#include \"größe.h\"\nlayout(binding = 0) buffer B { int x[]; };\nvoid main() { x[N] = 7; }";
    folder.write(&source, text);
    folder.write(&header, "#define N 1\n");
    folder.write(&data, [0; 4]);
    assert!(folder.command("compile -g -o").args([&module, &source]).status().unwrap().success());
    for input in [&source, &module] {
        let flags = [input, "--bind", &format!("x={data}"), "--save", &format!("x={saved}")];
        let said = String::from_utf8(folder.command("run").args(flags).output().unwrap().stderr).unwrap();
        assert!(said.starts_with(&format!("{source}:4:15: error: a write")), "{said}");
        assert!(folder.read(&saved).starts_with(b"\x93NUMPY"));
    }
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::ffi::OsStr;
    use std::io::Read;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;

    /// Each is followed by the path of its output.
    const WRITING: [&str; 7] = [
        "compile examples/scale.comp -o ",
        "dis examples/saxpy.spvasm -o ",
        "asm examples/saxpy.spvasm -o ",
        "link examples/saxpy.spvasm -o ",
        "run examples/scale.comp --bind x=zeros:16 --save x=",
        "glslc examples/scale.comp -o ",
        "glslang -V examples/scale.comp -o ",
    ];

    fn has_draft(folder: &Folder) -> bool {
        fs::read_dir(&folder.0).unwrap().any(|entry| entry.unwrap().file_name().as_bytes().starts_with(b"."))
    }

    #[test]
    fn a_name_need_not_be_unicode() {
        let folder = Folder::new();
        let [source, module] = [&b"caf\xe9.comp"[..], b"caf\xe9.spv"].map(OsStr::from_bytes);
        fs::copy(folder.path("examples/scale.comp"), folder.0.path().join(source)).unwrap();
        assert!(folder.command("compile -o").args([module, source]).status().unwrap().success());
        assert!(folder.command("val").arg(module).status().unwrap().success());
    }

    #[test]
    fn only_a_terminal_gets_colour_and_no_color_turns_it_off() {
        let folder = Folder::new();
        for line in
            ["--help", "dis examples/saxpy.spvasm", "dis examples/fibonacci.agx", "compile examples/mistakes.comp"]
        {
            let on_terminal = |no_color: &str| {
                let terminal = nix::pty::openpty(None, None).unwrap();
                let mut command = folder.command(line);
                command.env("TERM", "xterm").env("NO_COLOR", no_color).env_remove("CLICOLOR");
                let mut child =
                    command.stdout(terminal.slave.try_clone().unwrap()).stderr(terminal.slave).spawn().unwrap();
                drop(command);
                // A terminal ends in an error once nobody has it open.
                let mut shown = Vec::new();
                drop(fs::File::from(terminal.master).read_to_end(&mut shown));
                child.wait().unwrap();
                assert!(!shown.is_empty());
                shown.contains(&0x1b)
            };
            assert_eq!(
                [on_terminal(""), on_terminal("1"), folder.transcript(line).contains('\x1b')],
                [true, false, false],
                "{line}"
            );
        }
    }

    #[test]
    fn a_full_disk_is_an_error() {
        let folder = Folder::new();
        for line in PRINTING {
            let output = folder.command(line).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.code() == Some(1) && said.contains("space left on device"), "{line}: {said}");
        }
        for line in WRITING {
            folder.run(&format!("{line}/dev/full")).with_status(1).saying("space left on device");
        }
    }

    #[test]
    fn a_write_that_fails_leaves_the_earlier_file_and_no_other() {
        let folder = Folder::new();
        folder.write("out", "earlier");
        for line in WRITING {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("ulimit -f 0 && exec \"$0\" {line}out"), env!("CARGO_BIN_EXE_lanescope")]);
            let output = shell.current_dir(&folder.0).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.code() == Some(1) && said.contains("cannot write this file"), "{line}: {said}");
            assert!(folder.read("out") == b"earlier" && !has_draft(&folder), "{line}");
        }
    }

    /// `SIGTERM` stands for Ctrl-C too, which a test that was started in the background would ignore.
    #[test]
    fn an_interrupt_during_a_write_leaves_a_whole_file_and_no_other() {
        let folder = Folder::new();
        folder.write(
            "long.spv",
            [&[0x0723_0203, 0x1_0000, 0, 1, 0][..], &vec![0x1_0000; 1 << 20]]
                .concat()
                .iter()
                .flat_map(|word: &u32| word.to_le_bytes())
                .collect::<Vec<_>>(),
        );
        let whole = folder.run("dis long.spv --offsets").stdout;
        let was_interrupted = |_| {
            let mut child = folder.command("dis long.spv --offsets -o out").spawn().unwrap();
            while !has_draft(&folder) {
                if child.try_wait().unwrap().is_some() {
                    return false;
                }
            }
            kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
            child.wait().unwrap().signal().is_some()
        };
        assert!((0..20).any(was_interrupted));
        assert!(folder.read("out") == whole && !has_draft(&folder));
    }

    #[test]
    fn an_interrupt_ends_a_run_and_leaves_the_earlier_file() {
        let folder = Folder::new();
        folder.write("out", "earlier");
        folder.write("a.metal", "kernel void k(volatile device float* x) { while (x[1] == 0) {} }");
        let line = "run a.metal --local 1 --bind x=f32:nan,0 --nan --max-steps 1000000000000 --save x=out";
        let mut child = folder.command(line).spawn().unwrap();
        // The warning of the NaN comes just before the dispatch.
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGTERM as i32));
        assert!(folder.read("out") == b"earlier" && !has_draft(&folder));
    }
}
