//! Standard error, and whether a stream gets colour.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use lanescope_source::{Colour, Diagnostic};

use crate::files;

/// Colour on a terminal, unless `NO_COLOR` is set or the terminal is dumb.
pub(crate) fn colour_for(stream: &impl IsTerminal) -> Colour {
    let unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|name| name == "dumb");
    if stream.is_terminal() && !unwanted && takes_escapes() { Colour::On } else { Colour::Off }
}

/// The console of Windows has to be asked to.
fn takes_escapes() -> bool {
    #[cfg(windows)]
    return anstyle_query::windows::enable_ansi_colors().unwrap_or(true);
    #[cfg(not(windows))]
    true
}

/// For what goes to `-o`.
pub(crate) fn colour_for_output(path: &Path) -> Colour {
    if files::is_standard_stream(path) { colour_for(&io::stdout()) } else { Colour::Off }
}

pub(crate) fn report(diagnostic: &Diagnostic) {
    log(&diagnostic.render(colour_for(&io::stderr())));
}

pub(crate) fn log(text: &str) {
    // If the stream is closed, nobody is left to tell.
    let _ = io::stderr().write_all(text.as_bytes());
}
