//! Shows single instructions in messages.

use lanescope_source::{Diagnostic, Label, Place};

use crate::Module;
use crate::khronos::{self, Names};

impl Module {
    /// The instruction at this byte offset, as one line of a listing with friendly names.
    pub fn instruction_text(&self, offset: usize) -> Option<String> {
        let text = khronos::instruction_text(self.instruction_at(offset)?, self.names());
        Some(String::from_utf8_lossy(&text).replace('\n', "\\n"))
    }

    /// An id as a listing with friendly names spells it, such as `%gl_GlobalInvocationID`.
    pub fn id_text(&self, id: u32) -> String {
        let mut text = vec![b'%'];
        self.names().print(&mut text, id);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The instruction at this byte offset with its place: its line in a listing, else the offset itself.
    pub fn label(&self, offset: usize) -> Label {
        let mut label = Label::new(self.name(), self.listing_line(offset).map_or(Place::Byte(offset), Place::Line));
        label.excerpt = self.instruction_text(offset);
        label
    }

    /// An error that shows the instruction at this byte offset.
    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.label(offset))
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::friendly(self, khronos::LONGEST_NAME))
    }
}
