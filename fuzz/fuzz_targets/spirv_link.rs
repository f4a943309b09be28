//! Listings that are separated by `~`, through the linker.

#![no_main]

use lanescope_spirv::LinkOptions;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let modules: Vec<_> =
        text.split(|&byte| byte == b'~').flat_map(|text| lanescope_spirv::read("input", text)).collect();
    for library in [false, true] {
        let options = LinkOptions {
            create_library: library,
            allow_partial_linkage: library,
            use_highest_version: true,
            knows_simd: true,
        };
        if let Ok(linked) = lanescope_spirv::link(&modules, options) {
            assert!(linked.instructions().filter_map(|next| next.result()).all(|id| id < linked.bound()));
        }
    }
});
