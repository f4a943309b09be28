//! The limits of Metal.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
