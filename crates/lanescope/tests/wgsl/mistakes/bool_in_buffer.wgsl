struct Flags { on: bool }
@group(0) @binding(0) var<storage> flags: Flags; // error: `flags`
