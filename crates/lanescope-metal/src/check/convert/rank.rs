//! How good a conversion is.

use std::cmp::Ordering;

use crate::program::FunctionId;

/// The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::check) enum Level {
    Exact,
    /// Between a packed vector and a plain one.
    Repacking,
    Promotion,
    Conversion,
    /// To `bfloat`, for which Apple's compiler may want a cast.
    Doubtful,
    Splat,
    User,
}

#[derive(Clone, Copy)]
pub(in crate::check) struct Rank {
    pub level: Level,
    /// Orders conversions of one level: the steps to a base, or the level of a conversion after a splat or a function.
    pub second: u8,
    /// The constructor or conversion function.
    pub through: Option<FunctionId>,
    /// Compared only between two references, or two pointers.
    pub binding: Option<(Binding, u8)>,
    pub is_ranked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Binding {
    Pointer,
    Reference,
}

impl Rank {
    pub(in crate::check) const EXACT: Self = Self::of(Level::Exact);
    /// For the object of a function that takes none.
    pub(in crate::check) const UNRANKED: Self = Self { is_ranked: false, ..Self::EXACT };

    pub(in crate::check) const fn of(level: Level) -> Self {
        Self { level, second: 0, through: None, binding: None, is_ranked: true }
    }

    pub(super) fn to_base(steps: usize) -> Self {
        if steps == 0 { Self::EXACT } else { Self { second: steps.min(200) as u8, ..Self::of(Level::Conversion) } }
    }

    pub(in crate::check) fn compare(self, other: Self) -> Ordering {
        if !self.is_ranked
            || !other.is_ranked
            || self.level == Level::User && other.level == Level::User && self.through != other.through
        {
            return Ordering::Equal;
        }
        (self.level, self.second).cmp(&(other.level, other.second)).then(match (self.binding, other.binding) {
            (Some((kind, cost)), Some((other_kind, other_cost))) if kind == other_kind => cost.cmp(&other_cost),
            _ => Ordering::Equal,
        })
    }
}
