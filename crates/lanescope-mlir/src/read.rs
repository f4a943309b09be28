//! From a file to its modules.

use lanescope_source::Diagnostic;
use lanescope_spirv::Module;

use crate::dialect::Kind;
use crate::error::Error;
use crate::find::Found;
use crate::limits::{MAX_MODULES, MAX_TEXT_BYTES};
use crate::parse::{Parsed, parse};
use crate::serialize::{Lines, serialize};
use crate::{check, source, with_deep_stack};

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Takes only the module that has this entry point.
    pub entry: Option<&'a str>,
    /// Adds `OpLine` and the names of variables and parameters, for findings and slots.
    pub has_lines: bool,
    /// The module is to be run, so an entry point that is still an attribute is an error.
    pub needs_kernel: bool,
}

/// Whether the bytes are MLIR with a `spirv.module`, or MLIR's bytecode.
pub fn recognizes(bytes: &[u8]) -> bool {
    if memchr::memmem::find(&source::without_colour(bytes), b"spirv.module").is_none() {
        return bytes.starts_with(BYTECODE_MAGIC);
    }
    let text = source::decoded(bytes);
    let has_module = |text: &[u8]| text.len() <= MAX_TEXT_BYTES && Found::has_module(text);
    bytes.starts_with(BYTECODE_MAGIC)
        || has_module(&text)
        || source::undressed(&text).is_some_and(|text| has_module(&text))
}

/// The one `spirv.module` in a text of any encoding, or the one with the entry point. Messages call the text `name`.
pub fn read(name: &str, bytes: &[u8], options: Options<'_>) -> Result<Module, Diagnostic> {
    read_modules(name, bytes, options, Count::One).map(|mut modules| modules.remove(0))
}

/// Every `spirv.module` in the text, of which there is at least one.
pub fn read_all(name: &str, bytes: &[u8], options: Options<'_>) -> Result<Vec<Module>, Diagnostic> {
    read_modules(name, bytes, options, Count::Any)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Count {
    One,
    Any,
}

fn read_modules(name: &str, bytes: &[u8], options: Options<'_>, count: Count) -> Result<Vec<Module>, Diagnostic> {
    if bytes.starts_with(BYTECODE_MAGIC) {
        let error = Diagnostic::error("MLIR bytecode is not supported").in_file(name);
        return Err(error.with_note("`mlir-opt FILE` prints it as text"));
    }
    let text = source::decoded(bytes);
    if text.len() > MAX_TEXT_BYTES {
        return Err(Diagnostic::error(format!("the file has more than {} GiB", MAX_TEXT_BYTES >> 30)).in_file(name));
    }
    with_deep_stack(name, || {
        let attempt = |text| Reader { name, text, options }.modules(count);
        attempt(&text).or_else(|first| {
            let Some(clean) = source::undressed(&text).filter(|clean| Found::has_module(clean)) else {
                return Err(first);
            };
            // The reading that got further is the one to believe.
            let line = |error: &Diagnostic| error.labels.first().and_then(|label| label.place.line());
            Reader { name, text: &clean, options }
                .modules(count)
                .map_err(|second| if line(&second) > line(&first) { second } else { first })
        })
    })?
}

struct Reader<'a> {
    name: &'a str,
    text: &'a [u8],
    options: Options<'a>,
}

impl Reader<'_> {
    fn modules(&self, count: Count) -> Result<Vec<Module>, Diagnostic> {
        if self.text.trim_ascii().is_empty() {
            return Err(Diagnostic::error("this file is empty").in_file(self.name));
        }
        let found = Found::in_text(self.text);
        if found.modules.is_empty() {
            let error = Diagnostic::error("this file has no `spirv.module`: run the pass `convert-gpu-to-spirv`")
                .in_file(self.name);
            return Err(error.with_note("`spirv-lower-abi-attrs` and `spirv-update-vce` then finish the module"));
        }
        if let Some(extra) = found.modules.get(MAX_MODULES) {
            return Err(self.diagnostic(Error::new(extra.at, format!("the file has more than {MAX_MODULES} modules"))));
        }
        let parsed = found.modules.iter().map(|&place| parse(&found, place));
        let mut all = parsed.collect::<Result<Vec<_>, _>>().map_err(|error| self.diagnostic(error))?;
        let known: Vec<String> = all.iter().flat_map(entry_points).collect();
        let note = || {
            if known.is_empty() {
                "it has no entry point".to_owned()
            } else {
                format!("its entry points are {}", known.join(", "))
            }
        };
        if let Some(entry) = self.options.entry {
            let is_chosen = |parsed: &Parsed| entry_points(parsed).any(|own| own == entry);
            if !all.iter().any(is_chosen) {
                // The likely reason is a module that is not finished.
                all.iter().try_for_each(|parsed| self.check(parsed))?;
                return Err(Diagnostic::error(format!("no module in this file has the entry point `{entry}`"))
                    .in_file(self.name)
                    .with_note(note()));
            }
            all.retain(is_chosen);
        }
        if let (Count::One, [_, second, ..]) = (count, &all[..]) {
            let message = match self.options.entry {
                Some(entry) => format!("a second module with the entry point `{entry}` starts here"),
                None => "a second module starts here: choose one with `--entry`, or join them with `lanescope link`"
                    .to_owned(),
            };
            return Err(
                self.diagnostic(Error::new(second.tree.operations[second.module].at, message).with_note(note()))
            );
        }
        let starts = source::line_starts(self.text);
        let mut words = 0;
        let module = |parsed| self.module(parsed, &starts, words).inspect(|module| words += module.words().len());
        all.iter().map(module).collect()
    }

    fn check(&self, parsed: &Parsed) -> Result<(), Diagnostic> {
        check::check(&parsed.tree, parsed.module).map_err(|error| self.diagnostic(error))?;
        match parsed.entry_point_abi.filter(|_| self.options.needs_kernel && entry_points(parsed).next().is_none()) {
            Some(at) => {
                Err(self.diagnostic(Error::new(at, "this is no entry point yet: run the pass `spirv-lower-abi-attrs`")))
            }
            None => Ok(()),
        }
    }

    fn module(&self, parsed: &Parsed, starts: &[u32], earlier_words: usize) -> Result<Module, Diagnostic> {
        self.check(parsed)?;
        let lines = Lines::new(self.options.has_lines.then_some(self.name), self.text, starts);
        let serialized =
            serialize(&parsed.tree, parsed.module, lines, earlier_words).map_err(|error| self.diagnostic(error))?;
        // Plain instructions are held against the grammar here.
        let module = Module::from_text(self.name, serialized.words, serialized.lines)?;
        lanescope_spirv::check_structure(&module).map(|()| module)
    }

    fn diagnostic(&self, error: Error) -> Diagnostic {
        source::diagnostic(error, self.name, self.text)
    }
}

fn entry_points(Parsed { tree, module, .. }: &Parsed) -> impl Iterator<Item = String> {
    let operations = tree.contents(*module).iter().map(|&id| &tree.operations[id]);
    let entry_points = operations.filter(|operation| operation.definition.kind == Kind::EntryPoint);
    entry_points.filter_map(|own| tree.entry_name(own)).map(|name| tree.name_text(name))
}
