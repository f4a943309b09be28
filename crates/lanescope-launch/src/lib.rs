//! A dispatch as data: grid, bindings, memory and findings. It knows nothing of how a kernel is run.
//!
//! Users name a [`Slot`] and describe its [`Data`]. [`bind`] holds both against a kernel's interface, and gives the
//! [`Launch`] that a runner takes.

#![forbid(unsafe_code)]

mod advice;
mod bind;
mod bound;
pub mod compare;
mod data;
mod error;
pub mod fields;
mod finding;
mod generate;
pub mod image;
mod launch;
pub mod layout;
mod members;
pub mod memory;
pub mod npy;
pub mod number;
mod output;
pub mod recording;
mod slot;
mod specialize;

pub use advice::example_image;
pub use bind::{MAX_WORKGROUPS, Request, bind, check_all_bound, check_groups, push_constants};
pub use bound::Bound;
pub use data::{Data, Form};
pub use error::{Error, list};
pub use finding::{Finding, FindingKind, Side};
pub use launch::{Binding, Contents, Launch};
pub use output::{Output, Printed, Traced};
pub use slot::{Slot, describe, spelling};
pub use specialize::{Integers, parse_constant, specialize};
