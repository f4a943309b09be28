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

/// The rows by the hash of their names, with open addressing.
static INDEX: [Option<(u8, u16)>; 2048] = {
    let (mut index, mut table) = ([None; 2048], 0);
    while table < TABLES.len() {
        let mut row = 0;
        while row < TABLES[table].len() {
            let mut slot = hash(TABLES[table][row].function.name);
            while index[slot % index.len()].is_some() {
                slot += 1;
            }
            index[slot % index.len()] = Some((table as u8, row as u16));
            row += 1;
        }
        table += 1;
    }
    index
};

const fn hash(name: &str) -> usize {
    let (mut hash, mut rest) = (0u16, name.as_bytes());
    while let &[byte, ref later @ ..] = rest {
        (hash, rest) = (hash.wrapping_mul(31).wrapping_add(byte as u16), later);
    }
    hash.wrapping_mul(0x9e37) as usize >> 5
}

pub(crate) fn function(name: &str) -> Option<&'static Row> {
    (hash(name)..)
        .map_while(|slot| INDEX[slot % INDEX.len()])
        .map(|(table, row)| &TABLES[usize::from(table)][usize::from(row)])
        .find(|row| row.function.name == name)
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
        let parameters = &self.parameters[..];
        parameters.len() == arguments.len()
            && parameters.iter().zip(arguments).all(|(parameter, &ty)| parameter.ty == ty)
    }

    fn of(result: TypeId, inputs: impl IntoIterator<Item = TypeId>) -> Self {
        Self {
            result,
            result_precision: Precision::None,
            parameters: inputs.into_iter().map(Parameter::input).collect(),
        }
    }
}
