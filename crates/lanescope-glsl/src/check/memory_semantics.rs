//! The scopes and semantics that atomics and barriers may be given.

use super::{Checked, Checker, Site};
use crate::features;
use crate::tree::{AtomicOp, ExprId};

const ACQUIRE: u64 = 0x2;
const RELEASE: u64 = 0x4;
const ACQUIRE_RELEASE: u64 = 0x8;
const ORDERS: u64 = ACQUIRE | RELEASE | ACQUIRE_RELEASE;
const MAKE_AVAILABLE: u64 = 0x2000;
const MAKE_VISIBLE: u64 = 0x4000;
const VOLATILE: u64 = 0x8000;
const STORAGE_CLASSES: u64 = 0x40 | 0x100 | 0x800 | 0x1000;

#[derive(Clone, Copy)]
struct Semantics {
    storage: u64,
    bits: u64,
}

impl Checker<'_> {
    /// `operands` start after the place that the atomic works on.
    pub(super) fn check_scoped_atomic(&mut self, op: AtomicOp, operands: &[ExprId], site: Site) -> Checked<()> {
        if operands.len() < 3 {
            return Ok(());
        }
        let count = if op == AtomicOp::CompSwap { 5 } else { 3 };
        let semantics = self.semantics(&operands[operands.len() - count..], 1, site)?;
        let own = semantics[0];
        let broken = match op {
            AtomicOp::Load if own.releases() => Some("a load cannot release"),
            AtomicOp::Store if own.acquires() => Some("a store cannot acquire"),
            AtomicOp::CompSwap => semantics[1].fault_after_failed_swap(own),
            _ => None,
        };
        broken.map_or(Ok(()), |rule| Err(self.error(site, rule)))
    }

    pub(super) fn check_scoped_barrier(&mut self, arguments: &[ExprId], site: Site) -> Checked<()> {
        let own = self.semantics(arguments, arguments.len() - 2, site)?[0];
        self.refuse_if(own.bits & VOLATILE != 0, site, "a barrier cannot be volatile")?;
        self.refuse_if(arguments.len() == 3 && own.bits & ORDERS == 0, site, "a memory barrier must acquire or release")
    }

    pub(super) fn check_split_barrier(&mut self, arrives: bool, arguments: &[ExprId], site: Site) -> Checked<()> {
        let own = self.semantics(arguments, 2, site)?[0];
        let (order, optional, rule) = if arrives {
            (RELEASE, MAKE_AVAILABLE, "an arrival can only release and make available")
        } else {
            (ACQUIRE, MAKE_VISIBLE, "a wait can only acquire and make visible")
        };
        self.refuse_if(own.storage != 0 && own.bits & !optional != order || own.bits & VOLATILE != 0, site, rule)
    }

    /// Reads the pairs of storage and semantics that follow the scopes.
    fn semantics(&mut self, arguments: &[ExprId], scopes: usize, site: Site) -> Checked<Vec<Semantics>> {
        self.require(&features::MEMORY_SCOPES, site, "a scope and semantics")?;
        let values: Option<Vec<u64>> = arguments.iter().map(|&it| Some(self.known_scalar(it)?.as_u64())).collect();
        let values = values.ok_or_else(|| self.error(site, "scopes and semantics must be constants"))?;
        let pairs = values[scopes..].as_chunks().0.iter().map(|&[storage, bits]| Semantics { storage, bits });
        pairs.map(|semantics| semantics.fault().map_or(Ok(semantics), |rule| Err(self.error(site, rule)))).collect()
    }
}

impl Semantics {
    fn acquires(self) -> bool {
        self.bits & (ACQUIRE | ACQUIRE_RELEASE) != 0
    }

    fn releases(self) -> bool {
        self.bits & (RELEASE | ACQUIRE_RELEASE) != 0
    }

    fn fault(self) -> Option<&'static str> {
        let orders = (self.bits & ORDERS).count_ones();
        first_broken([
            (
                self.bits & !(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0,
                "the semantics have an unknown bit",
            ),
            (self.storage & !STORAGE_CLASSES != 0, "the storage semantics have an unknown bit"),
            (orders > 1, "the semantics can have only one of Acquire, Release and AcquireRelease"),
            (orders == 1 && self.storage == 0, "semantics that acquire or release need a class of storage"),
            (orders == 0 && self.storage != 0, "relaxed semantics take gl_StorageSemanticsNone"),
            (
                self.bits & MAKE_AVAILABLE != 0 && !self.releases(),
                "gl_SemanticsMakeAvailable needs semantics that release",
            ),
            (self.bits & MAKE_VISIBLE != 0 && !self.acquires(), "gl_SemanticsMakeVisible needs semantics that acquire"),
        ])
    }

    fn fault_after_failed_swap(self, on_success: Self) -> Option<&'static str> {
        let is_stronger = self.acquires() && !on_success.acquires()
            || self.bits & !on_success.bits & MAKE_VISIBLE != 0
            || self.storage & !on_success.storage != 0;
        first_broken([
            (self.releases(), "a swap that fails cannot release"),
            (is_stronger, "the semantics of a swap that fails cannot be stronger than those of one that succeeds"),
            ((self.bits ^ on_success.bits) & VOLATILE != 0, "both semantics of a swap must be volatile, or neither"),
        ])
    }
}

fn first_broken<const N: usize>(rules: [(bool, &'static str); N]) -> Option<&'static str> {
    rules.into_iter().find_map(|(is_broken, rule)| is_broken.then_some(rule))
}
