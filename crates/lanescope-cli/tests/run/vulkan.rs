//! `--on vulkan`, as far as it needs no driver.

use crate::{Folder, SAXPY};

#[test]
fn no_driver_and_the_kernel_flavour_are_refused_with_the_reason() {
    let folder = Folder::new();
    for line in [&format!("{SAXPY} --bind x=zeros:4 --bind y=zeros:4 --on vulkan"), "devices"] {
        let output = folder.command(line).env("VK_DRIVER_FILES", folder.path("none.json")).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains("Vulkan") && said.contains("lavapipe"), "{said}");
    }
    folder
        .run("run examples/logits.metal --local 4 --on vulkan")
        .with_status(1)
        .saying("does not take the Kernel flavour");
}
