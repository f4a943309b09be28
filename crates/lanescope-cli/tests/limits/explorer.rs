//! The limits of the explorer.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
