//! The format of a `printf`, with arguments of each type.

#![no_main]

use lanescope_ir::Type;
use lanescope_ir::printf::{Argument, Dialect, Format};

libfuzzer_sys::fuzz_target!(|input: (u64, &str)| {
    let (bits, text) = input;
    for ty in [Type::I8, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64, Type::Ptr] {
        for (components, dialect) in [(1, Dialect::Vulkan), (1, Dialect::OpenCl), (2, Dialect::OpenCl)] {
            if let Ok(format) = Format::parse(text, &[Argument { ty, components }; 4], dialect) {
                format.render(&[bits & ty.ones(); 8], &|_| "é".to_owned());
            }
        }
    }
});
