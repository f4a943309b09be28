//! The limits of GLSL.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
