//! Only instructions that are known to work may be emitted, and each must read back as it was written.

use std::fs;
use std::path::Path;

use lanescope::AgxCode;
use lanescope::metal::Program;

use crate::{instruction_lines, listing, mnemonic, rows};

/// Those that only applegpu's notes vouch for, and those that it has no name for.
const UNPROVEN: [&str; 9] =
    ["_fcmp ", "shuffle_up", "shuffle_xor", "rotate", ".discard", "TODO", "funop", "simd_op", "<"];

#[test]
fn the_code_for_every_built_in_keeps_to_known_instructions() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lanescope-cli/tests/kernels/metal");
    for name in ["atomics", "calls", "control-flow", "conversions", "geometry", "integers", "lanes", "math", "packing"]
    {
        let text = fs::read_to_string(folder.join(name).with_extension("metal")).unwrap();
        let text = text.replace("#include \"expect.h\"", &fs::read_to_string(folder.join("expect.h")).unwrap());
        let module = Program::new(name, text).compile().module.unwrap();
        let rows = rows(&module);
        assert!(rows.iter().any(|row| mnemonic(row) == "atomic"), "{name} states no result");
        let unproven = rows.iter().find(|row| UNPROVEN.iter().any(|words| row.contains(words)));
        assert_eq!(unproven, None, "in {name}");

        let listing = listing(&module).unwrap();
        let read_back = AgxCode::read(name, listing.as_bytes()).unwrap().listing();
        assert!(instruction_lines(&read_back).eq(instruction_lines(&listing)), "{name} reads back as other code");
    }
}
