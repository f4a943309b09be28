//! Why a launch was refused.

use std::fmt::{self, Display};

/// A cause, and where there is one, the cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub help: Option<String>,
    /// The resources that lack data, if that is the cause, as indices into the interface's.
    pub unbound: Vec<usize>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, unbound: Vec::new() }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Puts the place in front of the cause.
    pub fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let cause = error.to_string();
        Self::new(format!("cannot be read: {}", cause.split(" (os error").next().unwrap_or_default()))
    }
}

/// Joins the items with commas, and leaves out those that would make a message too long to read.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 16;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MOST).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
