//! The second tier: `spirv-val` holds our modules against Vulkan's rules.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::{module, program, samples};

#[test]
fn every_kernel_is_valid_for_every_vulkan() {
    for (name, text) in samples("kernels") {
        for minor in u8::from(text.contains("subgroups"))..=4 {
            let target = format!("vulkan1.{minor}");
            for program in [program(&name, &text), program(&name, &text).with_lines()] {
                let mut command = Command::new("spirv-val");
                let mut validator = command
                    .args(["--target-env", &target, "-"])
                    .stdin(Stdio::piped())
                    .spawn()
                    .expect("spirv-val is on the PATH");
                validator.stdin.take().unwrap().write_all(&module(&program.target(&target)).to_bytes()).unwrap();
                assert!(validator.wait().unwrap().success(), "{name} for {target}");
            }
        }
    }
}
