//! A refusal before it has a line and an excerpt, which take a pass over the text to find.

use crate::limits::MAX_NESTING;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Boxed, since nearly every function of the reader returns one.
#[derive(Debug)]
pub(crate) struct Error(pub Box<Details>);

#[derive(Debug)]
pub(crate) struct Details {
    /// A byte offset in the text or the module that is being read.
    pub at: u32,
    pub message: String,
    pub note: Option<String>,
}

impl Error {
    #[cold]
    pub(crate) fn new(at: u32, message: impl Into<String>) -> Self {
        Self(Box::new(Details { at, message: message.into(), note: None }))
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.note = Some(note.into());
        self
    }

    /// Adds the name that may have been meant.
    pub(crate) fn with_suggestion<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match lanescope_source::nearest(name, known) {
            Some(near) => self.with_note(format!("did you mean `{near}`?")),
            None => self,
        }
    }
}

/// How deep a recursive walk is. A walk ends at its first error, so only success has to climb back.
#[derive(Default)]
pub(crate) struct Depth(u32);

impl Depth {
    pub(crate) fn descend(&mut self, at: u32) -> Result<()> {
        self.0 += 1;
        if self.0 > MAX_NESTING {
            Err(Error::new(at, format!("this nests more than {MAX_NESTING} deep")))
        } else {
            Ok(())
        }
    }

    pub(crate) fn climb(&mut self) {
        self.0 -= 1;
    }
}
