//! What a slot is given.

use std::path::Path;

use crate::Diagnostic;
use crate::ir::refusal;

/// The contents of a buffer, of the push constants or of an argument.
#[derive(Clone, Debug)]
pub struct Data(pub(crate) lanescope_launch::Data);

impl Data {
    /// Reads data as the command line spells it: `TYPE:v1,v2,...`, `fields:NAME=VALUE,...`, `zeros:BYTES`, `iota:TYPE:COUNT`,
    /// `random:TYPE:COUNT[:SEED]`, `local:BYTES`, `same:SLOT`, `image:FORMAT:WxH[:DATA]`, `sampler:OPTIONS`, the path of a `.npy`,
    /// `.png` or raw file, or `-` for standard input.
    pub fn load(text: &str) -> Result<Self, Diagnostic> {
        lanescope_launch::Data::load(text).map(Self).map_err(refusal)
    }

    /// The path that [`load`](Self::load) would read, if `text` names a file at all.
    #[doc(hidden)]
    pub fn path(text: &str) -> &Path {
        lanescope_launch::Data::path(text)
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self(lanescope_launch::Data::raw(bytes))
    }
}
