//! Finds the `spirv.module`s and the aliases in a text that may hold anything else.
//!
//! Neither a string nor a comment spans lines, so other dialects, and even prose, need no parsing.

use std::cell::OnceCell;

use foldhash::HashMap;
use memchr::memmem;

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

pub(crate) struct Found<'t> {
    pub text: &'t [u8],
    /// Of several dumps of a pipeline, only the last that has any counts.
    pub modules: Vec<Place>,
    /// For each name with its `!` or `#`, where its values start. Finding them takes a look at every line.
    aliases: OnceCell<HashMap<&'t [u8], Vec<Place>>>,
}

impl<'t> Found<'t> {
    pub(crate) fn in_text(text: &'t [u8]) -> Self {
        let (mut modules, mut dump) = (Vec::new(), 0);
        for (place, own_dump) in module_starts(text) {
            if std::mem::replace(&mut dump, own_dump) != own_dump {
                modules.clear();
            }
            modules.push(place);
        }
        Self { text, modules, aliases: OnceCell::new() }
    }

    pub(crate) fn has_module(text: &[u8]) -> bool {
        module_starts(text).next().is_some()
    }

    /// At most how many bytes a module has.
    pub(crate) fn length_of(&self, module: Place) -> usize {
        let next = self.modules.get(self.modules.partition_point(|place| place.at <= module.at));
        next.map_or(self.text.len(), |next| next.at as usize) - module.at as usize
    }

    /// Where the value of an alias starts. Locations are defined after the module, and joined files repeat names.
    pub(crate) fn alias(&self, name: &[u8], module: Place) -> Option<u32> {
        let places = self.aliases.get_or_init(|| aliases(self.text)).get(name)?;
        let (before, after) = places.split_at(places.partition_point(|place| place.at < module.at));
        let nearest = || before.last().into_iter().chain(after.first());
        nearest().find(|place| place.part == module.part).or(nearest().next()).map(|place| place.at)
    }
}

/// Each with how many dumps have begun before it.
fn module_starts(text: &[u8]) -> impl Iterator<Item = (Place, u32)> {
    let mut separators = memmem::find_iter(text, SEPARATOR).peekable();
    let (mut passed, mut part, mut dump) = (0, 0, 0);
    memmem::find_iter(text, MODULE).filter_map(move |name| {
        // In generic form the name is a string.
        let is_generic = text[..name].ends_with(b"\"") && text[name + MODULE.len()..].starts_with(b"\"(");
        let start = name - usize::from(is_generic);
        passed += memchr::memrchr(b'\n', text.get(passed..start)?).unwrap_or(0);
        while let Some(length) = memchr::memchr2(b'"', b'/', text.get(passed..start)?) {
            passed += length + length_of_skipped(&text[passed + length..]);
        }
        passed = start;
        while let Some(separator) = separators.next_if(|&separator| separator < start) {
            (part, dump) = (part + 1, dump + u32::from(text[separator..].starts_with(DUMP)));
        }
        (is_generic || starts_module(&text[..name], &text[name..])).then_some((Place { at: start as u32, part }, dump))
    })
}

fn aliases(text: &[u8]) -> HashMap<&[u8], Vec<Place>> {
    let mut separators = memmem::find_iter(text, SEPARATOR).peekable();
    let (mut aliases, mut at, mut part) = (HashMap::<_, Vec<_>>::default(), 0, 0);
    while let Some(length) = memchr::memchr3(b'"', b'/', b'=', &text[at..]) {
        at += length;
        if text[at] == b'='
            && let Some(name) = alias_at_end(&text[..at])
        {
            part += std::iter::from_fn(|| separators.next_if(|&separator| separator < at)).count() as u32;
            aliases.entry(name).or_default().push(Place { at: at as u32 + 1, part });
        }
        at += length_of_skipped(&text[at..]);
    }
    aliases
}

/// That of the string or the comment that the text starts with, or else 1.
fn length_of_skipped(text: &[u8]) -> usize {
    match text {
        [b'"', ..] => string_end(text).unwrap_or_else(|line_end| line_end),
        [b'/', b'/', ..] => memchr::memchr(b'\n', text).unwrap_or(text.len()),
        _ => 1,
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
