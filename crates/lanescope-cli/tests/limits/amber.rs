//! The limits of AmberScript.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
