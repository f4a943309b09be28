//! The limits of the preprocessor that GLSL and Metal share.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
