//! The text of `glslang -i`, to the byte, trailing blanks included.

mod expressions;
mod labels;
mod statements;
mod types;

use std::fmt::{self, Write};

use lanescope_source::Diagnostic;
use lanescope_source::preprocess::Location;

use crate::AstFile;
use crate::limits::MAX_TEXT_BYTES;
use crate::tree::{FunctionId, Item, Modes, Tree, Unit};

/// From "Shader version" to the last of the linker objects.
pub(crate) fn dump_unit(tree: &Tree, unit: &Unit) -> Result<(String, Vec<AstFile>), Diagnostic> {
    let mut dump = Dump { tree, out: String::new(), files: Vec::new() };
    let too_long = |_| Diagnostic::error(format!("the text of the tree is longer than {} MiB", MAX_TEXT_BYTES >> 20));
    dump.header(unit).and_then(|()| dump.items(unit)).map_err(too_long)?;
    Ok((dump.out, dump.files))
}

struct Dump<'t> {
    tree: &'t Tree,
    out: String,
    files: Vec<AstFile>,
}

/// Fails at the limit. A specialization constant is printed with its whole formula at each use, so the text can grow
/// much faster than the source.
impl Write for Dump<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.out.push_str(text);
        if self.out.len() > MAX_TEXT_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Dump<'_> {
    fn header(&mut self, unit: &Unit) -> fmt::Result {
        writeln!(self, "Shader version: {}", unit.language.version)?;
        unit.extensions.iter().try_for_each(|extension| writeln!(self, "Requested {extension}"))?;
        for (mode, name) in [
            (Modes::UNIFORM_CONTROL_FLOW, "subgroup_uniform_control_flow"),
            (Modes::MAXIMAL_RECONVERGENCE, "maximally_reconverges"),
        ] {
            if unit.modes.contains(mode) {
                writeln!(self, "{name}")?;
            }
        }
        let [x, y, z] = unit.local_size.map(|size| size.map_or(1, |size| size.value));
        writeln!(self, "local_size = ({x}, {y}, {z})")?;
        if unit.local_size_ids.iter().any(Option::is_some) {
            let [x, y, z] = unit.local_size_ids.map(|id| id.map_or(-1, |id| i64::from(id.value)));
            writeln!(self, "local_size ids = ({x}, {y}, {z})")?;
        }
        if unit.shading_rate.iter().any(Option::is_some) {
            let [x, y, z] = unit.shading_rate.map(|rate| rate.map_or(0, |rate| rate.value));
            // glslang keeps a 1 only at the start of a layout.
            let [y, z] = [y, z].map(|rate| if rate == 1 { 0 } else { rate });
            writeln!(self, "shading_rateQCOM = ({x}, {y}, {z})")?;
        }
        Ok(())
    }

    fn items(&mut self, unit: &Unit) -> fmt::Result {
        self.line(Location::NONE, 0, "Sequence")?;
        unit.items.iter().try_for_each(|&item| match item {
            Item::Function(function) => self.function(function),
            Item::Initializers(sequence) => self.statement(sequence, 1),
        })?;
        self.line(Location::NONE, 1, "Linker Objects")?;
        unit.globals.iter().try_for_each(|&global| {
            self.variable(global, self.tree[global].ty, self.tree[global].qualifier, Location::NONE, 2)
        })
    }

    fn function(&mut self, function: FunctionId) -> fmt::Result {
        let (tree, function) = (self.tree, &self.tree[function]);
        let Some(definition) = &function.definition else { return Ok(()) };
        self.start(definition.at, 1)?;
        write!(self, "Function Definition: {}", tree.names.text(function.signature))?;
        self.end_with_type(function.result, function.result_qualifier)?;
        self.line(definition.at, 2, "Function Parameters: ")?;
        definition.parameters.iter().try_for_each(|&parameter| self.expression(parameter, 3))?;
        definition.body.map_or(Ok(()), |body| self.statement(body, 2))
    }

    /// The place and the indentation.
    fn start(&mut self, at: Location, depth: usize) -> fmt::Result {
        match self.tree.sources.position(at) {
            Some(position) if position.line > 0 => {
                if self.files.last().is_none_or(|last| last.file != position.file) {
                    self.files.push(AstFile { offset: self.out.len(), file: position.file.to_owned() });
                }
                write!(self, "{}:{}", position.string, position.line as i32)?;
            }
            position => write!(self, "{}:? ", position.map_or(0, |position| position.string))?,
        }
        self.out.extend(std::iter::repeat_n("  ", depth));
        Ok(())
    }

    fn line(&mut self, at: Location, depth: usize, text: &str) -> fmt::Result {
        self.start(at, depth)?;
        writeln!(self, "{text}")
    }
}
