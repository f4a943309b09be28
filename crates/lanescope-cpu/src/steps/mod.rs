//! What each instruction does.
//!
//! A step may write its result in inactive lanes too, and may compute with whatever they hold, since no operation can
//! fault. Only moves along edges, accesses to memory and operations across lanes look at single bits of the mask.

pub(crate) mod address;
pub(crate) mod arithmetic;
pub(crate) mod atomic;
pub(crate) mod calls;
pub(crate) mod combine;
pub(crate) mod control;
pub(crate) mod memory;
pub(crate) mod private;
pub(crate) mod probe;
pub(crate) mod shuffle;
pub(crate) mod state;
pub(crate) mod subgroup;
pub(crate) mod tally;

/// Declares a type that is a [`crate::vector::Step`]. The body gives the next index if it has the `next` parameter.
macro_rules! step {
    ($(#[$doc:meta])* $name:ident $(<$($param:ident: $bound:path),*>)? ($m:ident, $inst:pat_param) $body:block) => {
        crate::steps::step!($(#[$doc])* $name $(<$($param: $bound),*>)? ($m, $inst, next) { $body next });
    };
    ($(#[$doc:meta])* $name:ident $(<$($param:ident: $bound:path),*>)? ($m:ident, $inst:pat_param, $next:pat_param) $body:block) => {
        $(#[$doc])*
        pub(crate) struct $name $(<$($param),*>($(std::marker::PhantomData<$param>),*))?;

        impl $(<$($param: $bound),*>)? crate::vector::Step for $name $(<$($param),*>)? {
            #[inline(always)]
            fn run($m: &mut crate::machine::Machine, $inst: &crate::code::Inst, $next: usize) -> usize $body
        }
    };
}
pub(crate) use step;

/// Expands `$body` with `$T` as the unsigned type of `$bits` bits.
#[rustfmt::skip]
macro_rules! by_width {
    ($bits:expr, $T:ident => $body:expr) => {
        match $bits {
            8 => { type $T = u8; $body }
            16 => { type $T = u16; $body }
            32 => { type $T = u32; $body }
            _ => { type $T = u64; $body }
        }
    };
}
pub(crate) use by_width;
