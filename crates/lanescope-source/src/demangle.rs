//! The C++ names behind mangled ones.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// A short mangled name can stand for an enormous one. No longer name is read or written.
const LONGEST: usize = 4096;

/// The C++ spelling of an Itanium name, if it is one.
pub fn demangle(name: &str) -> Option<String> {
    // Mach-O puts an underscore before every symbol, and an `l` before a private one.
    let name = ["l_", "_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix).filter(|rest| rest.starts_with("_Z")))
        .unwrap_or(name);
    if !name.starts_with("_Z") || name.len() > LONGEST {
        return None;
    }
    // SYCL numbers the copies of a function: `_Z3fooi_6`.
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unnumbered = name.rsplit_once('_').filter(|(_, suffix)| is_number(suffix)).map(|(stem, _)| stem);
    let symbol = Symbol::new(name).ok().or_else(|| Symbol::new(unnumbered?).ok())?;
    let mut text = Limited(String::new());
    symbol.structured_demangle(&mut text, &DemangleOptions::default()).ok()?;
    Some(text.0).filter(|text| !text.contains(char::is_control))
}

struct Limited(String);

impl fmt::Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}
