//! Finds the `spirv.module`s and the aliases in a text that may hold anything else.
//!
//! Neither a string nor a comment spans lines, so other dialects, and even prose, need no parsing.

use foldhash::HashMap;

use crate::dialect::Vocabulary;
use crate::parse::{is_name_byte, string_end};

const MODULE: &[u8] = b"spirv.module";
/// MLIR's tools put this between independent inputs, and in front of each dump.
const SEPARATOR: &[u8] = b"// -----";
const DUMP: &[u8] = b"// -----// IR Dump";

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub at: u32,
    /// How many separators stand before it.
    part: u32,
}

#[derive(Default)]
pub(crate) struct Found<'t> {
    /// Of several dumps of a pipeline, only the last that has any counts.
    pub modules: Vec<Place>,
    /// For each name with its `!` or `#`, where its values start.
    aliases: HashMap<&'t [u8], Vec<Place>>,
}

impl<'t> Found<'t> {
    pub(crate) fn in_text(text: &'t [u8]) -> Self {
        Self::search(text, usize::MAX)
    }

    pub(crate) fn has_module(text: &'t [u8]) -> bool {
        !Self::search(text, 1).modules.is_empty()
    }

    fn search(text: &'t [u8], most_modules: usize) -> Self {
        let (mut found, mut at, mut part, mut is_new_dump) = (Self::default(), 0, 0, false);
        let module_finder = memchr::memmem::Finder::new(MODULE);
        let next_module = |from: usize| module_finder.find(&text[from..]).map_or(text.len(), |length| from + length);
        let mut module_at = next_module(0);
        while at < text.len() && found.modules.len() < most_modules {
            if module_at < at {
                module_at = next_module(at);
            }
            let Some(length) = memchr::memchr3(b'"', b'/', b'=', &text[at..module_at]) else {
                if starts_module(&text[..module_at], &text[module_at..]) {
                    found.add_module(Place { at: module_at as u32, part }, &mut is_new_dump);
                }
                at = module_at + 1;
                continue;
            };
            at += length;
            let rest = &text[at..];
            at += match rest[0] {
                b'"' => {
                    if rest.starts_with(b"\"spirv.module\"(") {
                        found.add_module(Place { at: at as u32, part }, &mut is_new_dump);
                    }
                    string_end(rest).unwrap_or_else(|line_end| line_end)
                }
                b'/' if rest.starts_with(b"//") => {
                    part += u32::from(rest.starts_with(SEPARATOR));
                    is_new_dump |= rest.starts_with(DUMP);
                    memchr::memchr(b'\n', rest).unwrap_or(rest.len())
                }
                b'=' => {
                    if let Some(name) = alias_at_end(&text[..at]) {
                        found.aliases.entry(name).or_default().push(Place { at: at as u32 + 1, part });
                    }
                    1
                }
                _ => 1,
            };
        }
        found
    }

    /// At most how many bytes a module has.
    pub(crate) fn length_of(&self, module: Place, text: &[u8]) -> usize {
        let next = self.modules.get(self.modules.partition_point(|place| place.at <= module.at));
        next.map_or(text.len(), |next| next.at as usize) - module.at as usize
    }

    /// Where the value of an alias starts. Locations are defined after the module, and joined files repeat names.
    pub(crate) fn alias(&self, name: &[u8], module: Place) -> Option<u32> {
        let places = self.aliases.get(name)?;
        let (before, after) = places.split_at(places.partition_point(|place| place.at < module.at));
        let nearest = || before.last().into_iter().chain(after.first());
        nearest().find(|place| place.part == module.part).or(nearest().next()).map(|place| place.at)
    }

    fn add_module(&mut self, place: Place, is_new_dump: &mut bool) {
        if std::mem::take(is_new_dump) {
            self.modules.clear();
        }
        self.modules.push(place);
    }
}

/// Tells the operation from a mention in prose or in a pipeline such as `spirv.module(spirv-update-vce)`.
fn starts_module(before: &[u8], from_name: &[u8]) -> bool {
    let Some(after) =
        from_name.strip_prefix(MODULE).filter(|after| after.first().is_some_and(|&next| next <= b' ' || next == b'@'))
    else {
        return false;
    };
    let after = after.trim_ascii_start();
    let word = &after[..after.iter().take_while(|&&byte| is_name_byte(byte)).count()];
    let is_first = before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|byte| b"\n{}".contains(byte));
    let has_operands = after.starts_with(b"@") || Vocabulary::AddressingModel.number(word).is_some();
    // A misspelt model should get its own message.
    let has_keyword = is_first && word.first().is_some_and(u8::is_ascii_uppercase);
    before.last().is_none_or(|&byte| !is_name_byte(byte) && byte != b'`') && (has_operands || has_keyword)
}

/// The `!name` or `#name` that the text ends in, if that starts a definition and is not the type of what came before.
fn alias_at_end(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_end();
    let start = text.iter().rposition(|&byte| !is_name_byte(byte) && byte != b'-')?;
    (matches!(text[start], b'!' | b'#') && !text[..start].trim_ascii_end().ends_with(b":")).then(|| &text[start..])
}
