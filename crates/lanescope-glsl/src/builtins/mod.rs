//! The built-in functions, variables and constants, as tables that need no work at start-up.

mod formats;
mod generic;
mod long_vectors;
mod opaque;
mod patterns;
mod rays;
mod signature;
mod table;
mod variables;
mod vendors;

use smallvec::SmallVec;

pub(crate) use self::long_vectors::long_overloads;
use self::signature::Signature;
pub(crate) use self::table::UNNAMED;
pub(crate) use self::variables::{
    BuiltInValue, MAX_LOCAL_SIZE, MICROMAP_SWITCH, TEXEL_OFFSETS, variable, variable_names,
};
use crate::features::{Feature, NEVER};
use crate::options::Language;
use crate::tree::{BuiltIn, Flags, Precision, Storage, Tree, Type, TypeId};

/// A function with all its overloads.
pub(crate) struct Row {
    pub function: BuiltIn,
    pub feature: &'static Feature,
    /// Empty for the functions on images, textures and types with parameters, whose overloads follow from a rule.
    signatures: &'static [Signature],
}

#[derive(Clone, Debug)]
pub(crate) struct Overload {
    pub result: TypeId,
    /// `None` if it follows from the arguments.
    pub result_precision: Precision,
    pub parameters: SmallVec<[Parameter; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub ty: TypeId,
    pub direction: Storage,
    pub precision: Precision,
    /// The memory qualifiers that the argument may have.
    pub flags: Flags,
}

static TABLES: [&[Row]; 5] = [table::ROWS, formats::ROWS, vendors::ROWS, rays::ROWS, generic::ROWS];

/// A bit for each hash of a name in the tables, which spares the search for most functions of the source.
static HASHES: [u64; 64] = {
    let (mut hashes, mut tables) = ([0; 64], TABLES.as_slice());
    while let &[mut rows, ref later @ ..] = tables {
        while let [row, rest @ ..] = rows {
            let (word, bit) = hash(row.function.name);
            hashes[word] |= bit;
            rows = rest;
        }
        tables = later;
    }
    hashes
};

const fn hash(name: &str) -> (usize, u64) {
    match name.as_bytes() {
        [first, .., last] => (*first as usize % 64, 1 << ((*last as usize + 7 * name.len()) % 64)),
        _ => (0, 0),
    }
}

pub(crate) fn function(name: &str) -> Option<&'static Row> {
    let (word, bit) = hash(name);
    if HASHES[word] & bit == 0 {
        return None;
    }
    TABLES.into_iter().find_map(|rows| rows.iter().find(|row| row.function.name == name))
}

pub(crate) fn function_names() -> impl Iterator<Item = &'static str> {
    TABLES.into_iter().flatten().map(|row| row.function.name)
}

impl Row {
    /// glslang declares such a function even while its extension is off.
    pub(crate) fn has_extension(&self) -> bool {
        self.feature.extensions.iter().next().is_some()
    }

    pub(crate) fn is_on_es(&self) -> bool {
        self.feature.es != NEVER || self.has_extension() && self.feature.desktop == NEVER
    }

    /// Whether [`Self::overloads`] depends on the arguments.
    pub(crate) fn follows_arguments(&self) -> bool {
        self.signatures.is_empty()
    }

    pub(crate) fn overloads(&self, tree: &mut Tree, language: Language, arguments: &[TypeId]) -> Vec<Overload> {
        match arguments.first().map(|&first| tree[first]) {
            _ if !self.follows_arguments() => {
                let mut overloads = Vec::new();
                self.signatures.iter().for_each(|it| it.add_overloads(&mut tree.types, language, &mut overloads));
                overloads
            }
            Some(Type::Opaque(opaque)) => opaque::overloads(tree, self.function.intrinsic, opaque, language),
            _ => generic::overloads(tree, self, arguments).unwrap_or_default(),
        }
    }
}

impl Parameter {
    fn input(ty: TypeId) -> Self {
        Self { ty, direction: Storage::In, precision: Precision::None, flags: Flags::empty() }
    }

    pub(crate) fn is_input(self) -> bool {
        self.direction != Storage::Out
    }

    pub(crate) fn is_output(self) -> bool {
        matches!(self.direction, Storage::Out | Storage::InOut)
    }
}

impl Overload {
    pub(crate) fn takes_exactly(&self, arguments: &[TypeId]) -> bool {
        self.parameters.iter().map(|parameter| parameter.ty).eq(arguments.iter().copied())
    }

    fn of(result: TypeId, inputs: impl IntoIterator<Item = TypeId>) -> Self {
        Self {
            result,
            result_precision: Precision::None,
            parameters: inputs.into_iter().map(Parameter::input).collect(),
        }
    }
}
