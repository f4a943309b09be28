//! Makes the names of a SPIR-V module, which may be anything and may repeat, fit for MLIR.

use foldhash::HashMap;

use crate::parse::is_name_byte;

/// Names that have been given out, each with how often it has been asked for again.
#[derive(Default)]
pub(crate) struct Unique(HashMap<String, u32>);

impl Unique {
    /// The name, with a number after it if it is taken.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let repeats = self.0.get_mut(wanted).expect("it was the first to be tried");
            *repeats += 1;
            name = format!("{wanted}_{repeats}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

/// The name in letters, digits and underscores. Such a name is repeated at each use, so a long one is cut.
pub(crate) fn identifier(name: &[u8]) -> Option<String> {
    const LONGEST: usize = 64;
    let start = name.iter().position(|&byte| byte.is_ascii_alphabetic() || byte == b'_')?;
    let plain = |&byte: &u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
    Some(name[start..].iter().take(LONGEST).map(plain).collect())
}

/// Whether a name needs no quotes.
pub(crate) fn is_bare(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && name.iter().all(|&byte| is_name_byte(byte))
}
