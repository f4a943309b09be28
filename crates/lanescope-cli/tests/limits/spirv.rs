//! The limits of the SPIR-V tools.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
