//! Where each id is defined, and what the grammar needs to know about an id.

use spirv::Op;

use crate::grammar::{self, InstructionSet};
use crate::id_map::IdMap;
use crate::number::NumberType;
use crate::string;

/// The index of each id's instruction in a module's words, which may still be growing.
#[derive(Clone, Debug)]
pub(crate) struct Definitions {
    starts: IdMap<u32>,
    /// Modules have few imports and use one many times in a row.
    last_set: Option<(u32, InstructionSet)>,
}

impl Definitions {
    pub(crate) fn new(bound: usize, dense_limit: usize) -> Self {
        Self { starts: IdMap::with_room(bound, dense_limit), last_set: None }
    }

    /// Fails with the start of an earlier definition.
    #[inline]
    pub(crate) fn define(&mut self, id: u32, start: usize) -> Result<(), usize> {
        let slot = self.starts.slot(id);
        if *slot != 0 {
            return Err(*slot as usize);
        }
        *slot = start as u32;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn start(&self, id: u32) -> Option<usize> {
        Some(self.starts.get(id) as usize).filter(|&start| start != 0)
    }

    pub(crate) fn number_type(&self, words: &[u32], type_id: u32) -> Option<NumberType> {
        NumberType::declared_by(self.instruction(words, type_id)?)
    }

    /// The type of a value that can select a case of a switch.
    pub(crate) fn selector_type(&self, words: &[u32], value: u32) -> Option<NumberType> {
        let &[first, type_id, ..] = self.instruction(words, value)? else { return None };
        let typed = grammar::opcode(first & 0xffff)?.has_result_type();
        self.number_type(words, type_id).filter(|number| typed && number.is_integer())
    }

    pub(crate) fn instruction_set(&mut self, words: &[u32], id: u32) -> Option<InstructionSet> {
        const LONGEST_KNOWN_NAME: usize = 64;
        if self.last_set.is_none_or(|(last, _)| last != id) {
            let import = self.instruction(words, id).filter(|import| import[0] & 0xffff == Op::ExtInstImport as u32)?;
            let name: Vec<u8> = string::bytes(import.get(2..)?).take(LONGEST_KNOWN_NAME).collect();
            self.last_set = Some((id, InstructionSet::named(&name)?));
        }
        self.last_set.map(|(_, set)| set)
    }

    fn instruction<'w>(&self, words: &'w [u32], id: u32) -> Option<&'w [u32]> {
        let start = self.start(id)?;
        words.get(start..start + (words.get(start)? >> 16) as usize).filter(|words| !words.is_empty())
    }
}
