//! Signatures that are generic in one scalar or vector type, and the overloads that they stand for.

use super::{Overload, Query};
use crate::program::{Qualified, Scalar, Space, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub result: Slot,
    pub parameters: &'static [Slot],
    /// Whether the last parameter may be left out.
    pub has_default: bool,
    /// The fewest and the most lanes of the generic type.
    pub lanes: (u8, u8),
}

/// The type of a parameter or result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Void,
    /// The generic type, to which the argument may be converted.
    T,
    /// The generic type, which is that of the argument, as in a template.
    Deduced,
    /// The type of the argument, whatever it is.
    Given,
    /// A reference to the generic type.
    Output,
    /// A reference to as many `int`s as it has lanes.
    IntOutput,
    /// Its scalar.
    Lane,
    /// Its unsigned counterpart.
    Unsigned,
    /// As many of this scalar as it has lanes.
    Each(Scalar),
    Fixed(Scalar, u8),
    /// A pointer to an atomic of the generic type, which may be `const`.
    ReadAtomic,
    WrittenAtomic,
    /// A pointer to the generic type in thread memory.
    Expected,
    Matrix,
    SquareMatrix,
    Transposed,
    Flags,
    Order,
    Scope,
    SimdVote,
    QuadVote,
}

/// What the generic type stands for. For a matrix it is a column.
#[derive(Clone, Copy)]
struct Instance {
    scalar: Scalar,
    lanes: u8,
}

impl Signature {
    /// `scalars` are those that the generic type may have, with the preferred one first.
    pub(super) fn overloads(self, scalars: &[Scalar], query: &Query<'_>, types: &mut Types) -> Vec<Overload> {
        let missing = self.parameters.len().checked_sub(query.arguments.len());
        if missing.is_none_or(|missing| missing > usize::from(self.has_default)) {
            return Vec::new();
        }
        let mut instances = self.instances(scalars, query.arguments, types);
        instances.retain(|it| scalars.contains(&it.scalar) && (self.lanes.0..=self.lanes.1).contains(&it.lanes));
        let overload = |instance| {
            let parameters = self.parameters.iter().zip(query.arguments).map(|(&slot, argument)| {
                if slot == Slot::Given { Some(argument.ty) } else { slot.resolve(instance, query, types) }
            });
            let parameters = parameters.collect::<Option<_>>()?;
            Some(Overload { parameters, result: self.result.resolve(instance, query, types)? })
        };
        instances.into_iter().filter_map(overload).collect()
    }

    fn instances(self, scalars: &[Scalar], arguments: &[Qualified], types: &Types) -> Vec<Instance> {
        let (mut common, mut lanes, mut is_open) = (None, 1, false);
        for (slot, argument) in self.parameters.iter().zip(arguments) {
            match (slot, types.lanes(argument.ty)) {
                (Slot::ReadAtomic | Slot::WrittenAtomic | Slot::Matrix | Slot::SquareMatrix, _) => {
                    return Vec::from_iter(inside(argument.ty, types));
                }
                (Slot::Deduced, None) => return Vec::new(),
                // A vector is never converted, so it decides alone.
                (Slot::Deduced | Slot::Output, Some((scalar, lanes))) | (Slot::T, Some((scalar, lanes @ 2..))) => {
                    return vec![Instance { scalar, lanes }];
                }
                (Slot::T, Some((scalar, _))) => {
                    let scalar = if matches!(types[argument.ty], Type::Enum(_)) { promoted(scalar) } else { scalar };
                    common = Some(common.map_or(scalar, |common| usual(common, scalar)));
                }
                (Slot::Each(_) | Slot::IntOutput, Some((_, length))) => lanes = lanes.max(length),
                (Slot::T | Slot::Each(_), None) => is_open = true,
                _ => {}
            }
        }
        let fitting = common.into_iter().flat_map(|common| [common, promoted(common)]).find(|it| scalars.contains(it));
        let first = fitting.unwrap_or(scalars[0]);
        // A float converts to every integer equally well, so a function of integers has no overload for it.
        if common.is_some_and(Scalar::is_float) && first.is_integer() && scalars.len() > 1 {
            return Vec::new();
        }
        if self.lanes.0 == self.lanes.1 {
            lanes = self.lanes.0;
        }
        if !is_open {
            return vec![Instance { scalar: first, lanes }];
        }
        // A class or a list may become any of them.
        let ordered = || std::iter::once(first).chain(scalars.iter().copied().filter(move |&scalar| scalar != first));
        let lengths = if lanes > 1 { lanes..=lanes } else { 1..=4 };
        lengths.flat_map(|lanes| ordered().map(move |scalar| Instance { scalar, lanes })).collect()
    }
}

/// What a matrix holds, or the atomic that a pointer leads to.
fn inside(ty: TypeId, types: &Types) -> Option<Instance> {
    match (&types[ty], types.pointee(ty).map(|to| &types[to.ty])) {
        (&Type::Matrix { scalar, rows, .. }, _) => Some(Instance { scalar, lanes: rows }),
        (_, Some(&Type::Atomic(scalar))) => Some(Instance { scalar, lanes: 1 }),
        _ => None,
    }
}

/// A function that has no overload for `bfloat` takes it as a `float`.
fn promoted(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bfloat { Scalar::Float } else { scalar.promoted() }
}

/// The type of C++'s usual arithmetic conversions, except that one type stays itself.
fn usual(a: Scalar, b: Scalar) -> Scalar {
    if a == b { a } else { a.common(b) }
}

fn unsigned(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Char | Scalar::Schar => Scalar::Uchar,
        Scalar::Short => Scalar::Ushort,
        Scalar::Int => Scalar::Uint,
        Scalar::Long => Scalar::Ulong,
        _ => scalar,
    }
}

impl Slot {
    fn resolve(self, Instance { scalar, lanes }: Instance, query: &Query<'_>, types: &mut Types) -> Option<TypeId> {
        let declared = |ty| (ty != TypeId::VOID).then_some(ty);
        let first = query.arguments.first().map_or(TypeId::VOID, |argument| argument.ty);
        Some(match self {
            Self::Void => TypeId::VOID,
            Self::Given => return None,
            Self::T | Self::Deduced => types.vector(scalar, lanes),
            Self::Output | Self::IntOutput => {
                let to = types.vector(if self == Self::Output { scalar } else { Scalar::Int }, lanes);
                types.intern(Type::Reference { to: to.in_space(Space::Thread), is_rvalue: false })
            }
            Self::Lane => TypeId::of(scalar),
            Self::Unsigned => types.vector(unsigned(scalar), lanes),
            Self::Each(scalar) => types.vector(scalar, lanes),
            Self::Fixed(scalar, lanes) => types.vector(scalar, lanes),
            Self::ReadAtomic | Self::WrittenAtomic => {
                let to = types.pointee(first)?;
                let is_shared = matches!(to.space(), Space::Device | Space::Threadgroup);
                (is_shared && (self == Self::ReadAtomic || !to.qualifiers.is_const)).then_some(first)?
            }
            Self::Expected => types.pointer(TypeId::of(scalar).in_space(Space::Thread)),
            Self::Matrix | Self::SquareMatrix | Self::Transposed => match types[first] {
                Type::Matrix { columns, rows, .. } if self == Self::Transposed => {
                    types.intern(Type::Matrix { scalar, columns: rows, rows: columns })
                }
                Type::Matrix { columns, rows, .. } if self == Self::Matrix || columns == rows => first,
                _ => return None,
            },
            Self::Flags => declared(query.header.mem_flags)?,
            Self::Order => declared(query.header.memory_order)?,
            Self::Scope => declared(query.header.thread_scope)?,
            Self::SimdVote => declared(query.header.simd_vote)?,
            Self::QuadVote => declared(query.header.quad_vote)?,
        })
    }
}
