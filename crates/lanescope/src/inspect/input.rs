//! Reads what a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::detect;
use crate::Diagnostic;

/// The longest source, module or listing.
const MAX_BYTES: u64 = 1 << 30;

/// It may be a pipe.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read(&file, file.metadata()?.len())
}

/// `expected_length` is 0 if it is not known.
pub fn read(source: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected_length <= MAX_BYTES {
        bytes.try_reserve_exact(expected_length as usize)?;
        let mut limited = source.take(MAX_BYTES);
        limited.read_to_end(&mut bytes)?;
        // Room for one more byte would double the vector.
        if limited.limit() > 0 || limited.into_inner().read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than {} GiB", MAX_BYTES >> 30)))
}

/// The modules in SPIR-V of any form, which has one, or in MLIR, which may have several.
pub fn modules(name: &str, bytes: &[u8], has_lines: bool) -> Result<Vec<lanescope_spirv::Module>, Diagnostic> {
    if detect::is_mlir(name.as_ref(), bytes) {
        return lanescope_mlir::read_all(name, bytes, lanescope_mlir::Options { has_lines, ..Default::default() });
    }
    lanescope_spirv::read(name, bytes).map(|module| vec![module])
}
