//! The second tier: what the peer tools make of the kernels, and our output beside theirs.

#[path = "kernels/kernel.rs"]
mod kernel;
mod support;

use libtest_mimic::Trial;

use kernel::Recipe;
use support::{Folder, folder_with_includes};

macro_rules! clang {
    ($level:literal) => {
        concat!(
            "clang-15 -target spir64 -cl-std=CL2.0 -Xclang -finclude-default-header -emit-llvm -c IN -o TEMP ",
            $level
        )
    };
}
const TRANSLATE: &str = "llvm-spirv-15 --spirv-ext=+SPV_INTEL_function_pointers TEMP -o OUT";
const OPTIMIZE: &str = "spirv-opt -O --preserve-bindings --preserve-spec-constants TEMP -o OUT";
const TO_MLIR: &str = "LANESCOPE compile OUT --emit mlir -o TEMP";
const FROM_MLIR: &str = "LANESCOPE compile TEMP -o OUT";

#[rustfmt::skip]
const RECIPES: [Recipe; 10] = [
    Recipe { name: "ours-optimized-validated", extension: "comp", has_lines: false,
             commands: &["LANESCOPE glslc -O -g --target-env=vulkan1.3 -DCORE_ONLY IN -o OUT",
                         "spirv-val --target-env vulkan1.3 --scalar-block-layout OUT"] },
    Recipe { name: "plain", extension: "comp", has_lines: false,
             commands: &["glslang --target-env vulkan1.1 IN -o OUT"] },
    Recipe { name: "lines", extension: "comp", has_lines: true,
             commands: &["glslang --target-env vulkan1.3 -g IN -o OUT"] },
    Recipe { name: "debug-info", extension: "comp", has_lines: true,
             commands: &["glslang --target-env vulkan1.2 -gVS IN -o OUT"] },
    Recipe { name: "optimized", extension: "comp", has_lines: false,
             commands: &["glslang --target-env vulkan1.3 IN -o TEMP", OPTIMIZE] },
    Recipe { name: "lines", extension: "cl", has_lines: true,
             commands: &[clang!("-O0 -gline-tables-only"), TRANSLATE] },
    Recipe { name: "optimized", extension: "cl", has_lines: false,
             commands: &[clang!("-O2 -fno-slp-vectorize -fno-vectorize"), TRANSLATE] },
    Recipe { name: "validated", extension: "metal", has_lines: false,
             commands: &["LANESCOPE compile -g IN -o TEMP", "spirv-val --target-env spv1.6 TEMP",
                         "LANESCOPE compile IN -o OUT", "spirv-val --target-env spv1.6 OUT"] },
    Recipe { name: "optimized-mlir", extension: "comp", has_lines: false,
             commands: &["glslang --target-env vulkan1.3 IN -o TEMP", OPTIMIZE, TO_MLIR, FROM_MLIR, "spirv-val --scalar-block-layout OUT"] },
    Recipe { name: "optimized-mlir", extension: "cl", has_lines: false,
             commands: &[clang!("-O2 -fno-slp-vectorize -fno-vectorize"), TRANSLATE, TO_MLIR, FROM_MLIR] },
];

fn main() {
    let others: [(&str, fn()); 2] = [
        ("words_and_text_are_those_of_glslc", words_and_text_are_those_of_glslc),
        ("opencl_prints_as_c_does", opencl_prints_as_c_does),
    ];
    let mut trials = kernel::trials(&RECIPES);
    trials.extend(others.map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    }));
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}

fn words_and_text_are_those_of_glslc() {
    let folder = folder_with_includes();
    for flags in [
        "",
        "-E",
        "-g",
        "-mfmt=c",
        "-mfmt=num -std=460",
        "-S -fnan-clamp --target-env=vulkan1.3",
        "-g --target-env=vulkan1.2 -fssbo-binding-base 8 -fimage-binding-base 4 -fauto-map-locations -finvert-y",
    ] {
        let line = format!("a.comp -I examples -DSIGN -fauto-bind-uniforms -o - {flags}");
        let peer =
            std::process::Command::new("glslc").args(line.split_whitespace()).current_dir(folder.path("")).output();
        let mut theirs = peer.unwrap().stdout;
        if let Ok(text) = str::from_utf8(&theirs) {
            let text = text.replacen("0x000d000b", "0x00000000", 1);
            theirs = text.replacen("Google Shaderc over Glslang; 11", "Khronos; 0", 1).into_bytes();
        } else {
            theirs[8..12].fill(0);
        }
        assert!(folder.run(&format!("glslc {line}")).stdout == theirs, "with {flags}");
    }
}

fn opencl_prints_as_c_does() {
    let folder = Folder::new();
    folder.write(
        "k.cl",
        r#"kernel void k(global int* x) {
            int i = get_global_id(0);
            x[i] = printf("%s %3d|%-4.1f|%#v2hhx", i ? "odd" : "even", i - 1, 0.25f + i, (uchar2)(10, i));
            printf("%c%lu\n", ':', 1ul << 40);
        }"#,
    );
    for level in ["-O0", "-O2"] {
        let clang = "clang-15 -target spir64 -cl-std=CL2.0 -Xclang -finclude-default-header -emit-llvm -c k.cl";
        let mut compile = std::process::Command::new("sh");
        compile.args(["-c", &format!("{clang} {level} && llvm-spirv-15 k.bc -o k.spv")]).current_dir(folder.path(""));
        assert!(compile.status().unwrap().success());
        let outcome = folder.run("run k.spv --local 2 --bind 0=i32:7,7 --expect 0=i32:0,0").with_status(0);
        assert_eq!(outcome.text(), "even  -1|0.2 |0xa,0:1099511627776\nodd   0|1.2 |0xa,0x1:1099511627776\n");
    }
}
