//! Decorations as attributes.

use lanescope_spirv::grammar::{Count, Entry, Scope};
use lanescope_spirv::spec::Decoration;

use super::{Dress, Vocabulary};

/// An attribute with named fields, such as `#spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Record {
    pub decoration: u32,
    pub mnemonic: &'static str,
    /// The first field is a string or a number, the second an enumerant.
    pub fields: [&'static str; 2],
    pub vocabulary: Vocabulary,
}

impl Record {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 3] = [
        Self::new(Decoration::LinkageAttributes,      "linkage_attributes",        ["linkage_name", "linkage_type"],       Vocabulary::LinkageType),
        Self::new(Decoration::CacheControlLoadINTEL,  "cache_control_load_intel",  ["cache_level", "load_cache_control"],  Vocabulary::LoadCache),
        Self::new(Decoration::CacheControlStoreINTEL, "cache_control_store_intel", ["cache_level", "store_cache_control"], Vocabulary::StoreCache),
    ];

    /// That of the enumerant.
    pub(crate) fn dress(self) -> Dress {
        if self.vocabulary == Vocabulary::LinkageType { Dress::Angles } else { Dress::Bare }
    }

    const fn new(of: Decoration, mnemonic: &'static str, fields: [&'static str; 2], vocabulary: Vocabulary) -> Self {
        Self { decoration: of as u32, mnemonic, fields, vocabulary }
    }
}

/// The decoration that an attribute's name spells, as `NoSignedWrap` or as `no_signed_wrap`.
pub(crate) fn decoration_named(name: &[u8]) -> Option<u32> {
    Vocabulary::Decoration.number(name).or_else(|| {
        let letters: Vec<u8> = name.iter().copied().filter(|&byte| byte != b'_').collect();
        let mut entries = Scope::Decoration.entries().iter();
        entries.find(|entry| entry.name().as_bytes().eq_ignore_ascii_case(&letters)).map(|entry| entry.number)
    })
}

/// In snake case, but for Intel's decorations without a value, which `mlir-extensions` writes as the grammar does.
pub(crate) fn decoration_name(number: u32) -> String {
    let entry = Scope::Decoration.by_number(number).expect("a decoration comes from the grammar");
    if entry.parameters().is_empty() && entry.name().ends_with("INTEL") {
        return entry.name().to_owned();
    }
    let (name, mut snake) = (entry.name().as_bytes(), String::new());
    for (at, letter) in name.iter().enumerate() {
        let is_lower = |at: usize| name.get(at).is_some_and(|letter| !letter.is_ascii_uppercase());
        if at > 0 && letter.is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1)) {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase().into());
    }
    snake
}

/// For such a decoration, a list repeats it. For any other, a list holds its operands.
pub(crate) fn takes_one_operand(number: u32) -> bool {
    matches!(Scope::Decoration.by_number(number).map(Entry::parameters), Some([only]) if only.count == Count::One)
}

/// Whether MLIR has a list for this decoration even where it is given once.
pub(crate) fn is_repeatable(number: u32) -> bool {
    let repeatable = [Decoration::FuncParamAttr, Decoration::CacheControlLoadINTEL, Decoration::CacheControlStoreINTEL];
    repeatable.iter().any(|&decoration| decoration as u32 == number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_decoration_is_found_by_its_printed_name() {
        for entry in Scope::Decoration.entries() {
            assert_eq!(decoration_named(decoration_name(entry.number).as_bytes()), Some(entry.number));
        }
        assert_eq!(decoration_name(Decoration::FPFastMathMode as u32), "fp_fast_math_mode");
        assert_eq!(decoration_name(Decoration::StackCallINTEL as u32), "StackCallINTEL");
        assert_eq!(decoration_named(b"workgroup_attributions"), None);
    }
}
