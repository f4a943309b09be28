//! The ids with which an instruction starts. Most have nothing else, and so need no walk through the grammar.

use super::{BY_OPCODE, CORE_OPS, Count, ENTRIES, Kind, OPERANDS};

#[derive(Clone, Copy)]
pub(crate) struct Head {
    /// Its place among the ids. The result type, if there is one, stands before it.
    pub result: Option<u8>,
    /// How many of the first parameters are one id each, the result type and the result included.
    pub fixed_ids: u8,
    /// Whether any number of ids follows those.
    pub takes_more_ids: bool,
    /// Whether the instruction may end after those.
    pub may_end: bool,
}

static HEADS: [Head; CORE_OPS.len()] = {
    let (mut heads, mut opcode) = ([Head::NONE; CORE_OPS.len()], 0);
    while opcode < heads.len() {
        if BY_OPCODE[opcode] != u16::MAX {
            heads[opcode] = Head::derive(BY_OPCODE[opcode] as usize);
        }
        opcode += 1;
    }
    heads
};

impl Head {
    /// Leaves everything to the grammar.
    const NONE: Self = Self { result: None, fixed_ids: 0, takes_more_ids: false, may_end: false };

    #[inline]
    pub(crate) fn of(opcode: u32) -> Self {
        HEADS.get(opcode as usize).copied().unwrap_or(Self::NONE)
    }

    const fn derive(entry: usize) -> Self {
        let (mut head, run) = (Self { may_end: true, ..Self::NONE }, ENTRIES[entry].parameters);
        while (head.fixed_ids as u16) < run.1 {
            let parameter = OPERANDS[run.0 as usize + head.fixed_ids as usize];
            match (parameter.kind, parameter.count) {
                (Kind::Result, Count::One) => head.result = Some(head.fixed_ids),
                (Kind::ResultType | Kind::Id, Count::One) => {}
                (kind, count) => {
                    head.takes_more_ids = matches!((kind, count), (Kind::Id, Count::Any));
                    head.may_end = !matches!(count, Count::One);
                    break;
                }
            }
            head.fixed_ids += 1;
        }
        head
    }
}
