//! The sizes past which a module is refused. All but the last two are SPIR-V's own.

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: usize,
    /// What is counted, and where.
    pub what: &'static str,
}

pub(super) const IDS: Limit = Limit { most: 4_194_302, what: "ids in the module" };
pub(super) const INSTRUCTION_WORDS: Limit = Limit { most: 65_535, what: "words in one instruction" };
pub(super) const MEMBERS: Limit = Limit { most: 16_383, what: "members in one struct" };
pub(super) const CASES: Limit = Limit { most: 16_383, what: "cases in one `switch`" };
pub(super) const PARAMETERS: Limit = Limit { most: 255, what: "parameters for one function" };
pub(super) const LOCALS: Limit = Limit { most: 524_287, what: "variables in one function" };
pub(super) const GLOBALS: Limit = Limit { most: 65_535, what: "constant and threadgroup variables" };
/// These two leave room for the levels that vectors, copies and large constants add.
pub(super) const TYPE_DEPTH: Limit = Limit { most: 120, what: "levels of nested types" };
pub(super) const NESTING: Limit = Limit { most: 768, what: "levels of nested branches and loops" };
pub(super) const WORK: Limit = Limit { most: 1 << 26, what: "words and operations in the module" };
/// Folds, defaults and constants that are made of others go deeper than the syntax does.
pub(super) const DEPTH: Limit = Limit { most: 32_768, what: "levels of operations and constants in each other" };
