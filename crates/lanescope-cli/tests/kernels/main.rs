//! What our own compilers make of the kernels.

mod kernel;

use kernel::Recipe;

#[rustfmt::skip]
const RECIPES: [Recipe; 5] = [
    Recipe { name: "ours", extension: "comp", has_lines: true,
             commands: &["LANESCOPE compile -g -DCORE_ONLY IN -o OUT"] },
    Recipe { name: "ours-optimized", extension: "comp", has_lines: false,
             commands: &["LANESCOPE glslc -O --target-env=vulkan1.1 -DCORE_ONLY IN -o OUT", "LANESCOPE val OUT"] },
    Recipe { name: "ours", extension: "metal", has_lines: true,
             commands: &["LANESCOPE compile -g IN -o OUT", "LANESCOPE val OUT"] },
    Recipe { name: "mlir", extension: "comp", has_lines: true,
             commands: &["LANESCOPE compile -g -DCORE_ONLY IN --emit mlir -o TEMP", "LANESCOPE compile -g TEMP -o OUT"] },
    Recipe { name: "mlir", extension: "metal", has_lines: true,
             commands: &["LANESCOPE compile -g IN --emit mlir -o TEMP", "LANESCOPE compile -g TEMP -o OUT"] },
];

fn main() {
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), kernel::trials(&RECIPES)).exit();
}
