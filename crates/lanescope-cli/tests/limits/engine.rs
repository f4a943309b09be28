//! The limits of lowering and the CPU engine.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
