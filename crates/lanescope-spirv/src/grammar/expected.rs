//! Follows the grammar through one instruction, for binaries and listings alike.

use super::{Count, Entry, Kind, Parameter, Scope, bits};

const ID: &[Parameter] = &[Parameter { kind: Kind::Id, count: Count::One }];
const INTEGER: &[Parameter] = &[Parameter { kind: Kind::Integer, count: Count::One }];
const ANY_IDS: &[Parameter] = &[Parameter { kind: Kind::Id, count: Count::Any }];

/// The operands that an instruction still takes. An operand's value can ask for more, which then come first.
#[derive(Default)]
pub struct Expected {
    /// Empty only when `postponed` is.
    current: &'static [Parameter],
    postponed: Vec<&'static [Parameter]>,
}

impl Expected {
    pub fn start(&mut self, instruction: &Entry) {
        self.start_after(instruction, 0);
    }

    /// For when the first operands, which must be single ids, have been read otherwise.
    #[inline]
    pub(crate) fn start_after(&mut self, instruction: &Entry, ids: usize) {
        self.current = &instruction.parameters()[ids..];
        self.postponed.clear();
    }

    /// The next operand, unless the instruction may end here.
    #[inline]
    pub fn required(&self) -> Option<Kind> {
        self.current.first().filter(|parameter| parameter.count == Count::One).map(|parameter| parameter.kind)
    }

    #[inline]
    pub fn peek(&self) -> Option<Kind> {
        self.current.first().map(|parameter| parameter.kind)
    }

    /// Takes the next operand. The second half of a pair comes as an operand of its own.
    #[inline]
    pub fn take(&mut self) -> Option<Kind> {
        let (next, rest) = self.current.split_first()?;
        if next.count != Count::Any {
            self.current = if rest.is_empty() { self.postponed.pop().unwrap_or_default() } else { rest };
        }
        match next.kind {
            Kind::Case | Kind::TwoIds => self.insert(ID),
            Kind::IdAndInteger => self.insert(INTEGER),
            _ => {}
        }
        Some(next.kind)
    }

    pub fn after_enumerant(&mut self, enumerant: &Entry) {
        self.insert(enumerant.parameters());
    }

    /// Fails with a bit that the grammar lacks.
    pub fn after_mask(&mut self, scope: Scope, mask: u32) -> Result<(), u32> {
        for bit in bits(mask).rev() {
            self.insert(scope.by_number(bit).ok_or(bit)?.parameters());
        }
        Ok(())
    }

    pub fn after_spec_opcode(&mut self, operation: &Entry) {
        let parameters = operation.parameters();
        let results = parameters.iter().take_while(|next| matches!(next.kind, Kind::ResultType | Kind::Result)).count();
        self.insert(&parameters[results..]);
    }

    /// Non-semantic instructions take only ids, and later versions of their sets may take more of them.
    pub fn after_extended_opcode(&mut self, instruction: Option<&Entry>, non_semantic: bool) {
        self.current = if non_semantic { ANY_IDS } else { &[] };
        self.insert(instruction.map_or(&[], Entry::parameters));
    }

    fn insert(&mut self, parameters: &'static [Parameter]) {
        if parameters.is_empty() {
            return;
        }
        if !self.current.is_empty() {
            self.postponed.push(self.current);
        }
        self.current = parameters;
    }
}
