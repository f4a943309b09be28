//! The candidates that a built-in function gives.

use super::{Call, Callee, Candidate, Object};
use crate::check::Checker;
use crate::check::convert::Rank;
use crate::check::names::{Entity, Member, Wanted};
use crate::fault::Result;
use crate::library::{self, HeaderTypes, Query};
use crate::program::TypeId;
use smallvec::SmallVec;

impl<'a> Checker<'a> {
    pub(super) fn library_candidates(
        &mut self,
        function: library::Function,
        member: &Member,
        call: &Call<'_, 'a>,
        fitting: &mut Vec<Candidate>,
    ) -> Result<()> {
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for argument in call.arguments {
            let ty = self.operand_type(argument).unwrap_or(TypeId::VOID.plain());
            let decayed = self.decayed(ty);
            arguments.push(if decayed == ty.ty { ty } else { decayed.plain() });
        }
        let header = self.header_types();
        for overload in
            library::overloads(function, &Query { arguments: &arguments, header: &header }, &mut self.program.types)
        {
            let callee = Callee::Library(function, overload.result);
            let mut candidate =
                Candidate { callee, member: member.clone(), arguments: Vec::new(), ranks: SmallVec::new() };
            if matches!(call.object, Object::Given(_)) {
                candidate.ranks.push(Rank::UNRANKED);
            }
            if self.convert_arguments(&mut candidate, &overload.parameters, call, 0)?.is_ok() {
                fitting.push(candidate);
            }
        }
        Ok(())
    }

    fn header_types(&mut self) -> HeaderTypes {
        if let Some(known) = self.header_types {
            return known;
        }
        let [mem_flags, memory_order, thread_scope, simd_vote, quad_vote] =
            ["mem_flags", "memory_order", "thread_scope", "simd_vote", "quad_vote"].map(|name| {
                let found = self
                    .text
                    .names
                    .get(name)
                    .map(|name| self.lookup_in(self.scopes.metal, name, u32::MAX, Wanted::TypeOrNamespace));
                match found.unwrap_or_default().first() {
                    Some(Member { entity: Entity::Type(ty), .. }) => ty.ty,
                    _ => TypeId::VOID,
                }
            });
        let header = HeaderTypes { mem_flags, memory_order, thread_scope, simd_vote, quad_vote };
        self.header_types = (mem_flags != TypeId::VOID).then_some(header);
        header
    }
}
