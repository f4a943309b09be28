//! The limits of MLIR.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
