//! Name lookup.

mod lookup;
mod paths;
mod scopes;
mod unknown;

pub(super) use lookup::{Found, Wanted};
pub(super) use paths::Named;
pub(super) use scopes::{Entity, Member, ScopeKind, Scopes};
