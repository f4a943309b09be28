//! The limits of Apple GPU code, its emulator and the back end.

use crate::Limit;

pub(crate) const LIMITS: &[Limit] = &[];
