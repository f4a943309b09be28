//! The limits of WGSL.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
