//! The listing of Apple GPU code, with each function's cost and the registers that are live.

use std::collections::HashMap;
use std::sync::Arc;

use lanescope_agx::flow::Flow;
use lanescope_agx::{Code, HEX_COLUMNS, Item, Role, Row, Shader, Stats, UNKNOWN, legend, printable, remark};

use super::listing::{Block, Cost, Listing, Place};
use super::origins::{Document, Shown};
use crate::run::plain_name;

/// `place` is given an instruction's offset in its shader, and its row.
pub(super) fn listing(
    code: &Code,
    with_bytes: bool,
    place: impl Fn(&Shader, usize, usize) -> Option<Place>,
) -> Listing {
    let mut listing = Listing::default();
    for shader in &code.shaders {
        let (rows, titles, branches) = Default::default();
        let mut printer = Printer { listing: &mut listing, shader, with_bytes, rows, titles, branches };
        let names: HashMap<_, _> = shader.functions.iter().map(|it| (it.range.start, name(shader, it))).collect();
        for function in shader.listed() {
            printer.function(function, &names, &place);
        }
        let Printer { rows, titles, branches, .. } = printer;
        for (row, target, is_call) in branches {
            match titles.get(&target).filter(|_| is_call) {
                Some(&start) => listing.calls.push((row, start)),
                None => listing.jumps.extend(rows.get(&target).map(|&target| (row, target))),
            }
        }
    }
    listing.live.resize(listing.rows(), 0);
    listing
}

/// Code that is the input leads to the source that it embeds, else to its own listing.
pub(super) fn listing_of_input(code: &Code, with_bytes: bool) -> Listing {
    let (file, shown) = (Arc::<str>::from(code.name.as_str()), embedded(code).0);
    listing(code, with_bytes, |shader, offset, row| match &shader.kernel {
        Some(kernel) if !kernel.origins.is_empty() => {
            kernel.locations_at(offset as u32).iter().find_map(|location| shown.place(location.source?))
        }
        _ => Some(Place { file: Arc::clone(&file), line: shader.line_at(offset).unwrap_or(row as u32 + 1) }),
    })
}

/// The sources that the code embeds, and a listing to stand for it if it is a binary.
pub(super) fn documents(code: &Code) -> Vec<Document> {
    let mut documents = embedded(code).1;
    let has_lines = |shader: &Shader| shader.functions.iter().any(|it| shader.line_at(it.range.start).is_some());
    if !code.shaders.iter().any(has_lines) {
        documents.push(Document { name: code.name.clone(), text: listing(code, true, |_, _, _| None).text });
    }
    documents
}

/// The kernels of one module share their files.
fn embedded(code: &Code) -> (Shown, Vec<Document>) {
    let files = code.shaders.iter().find_map(|shader| Some(&shader.kernel.as_ref()?.files[..]));
    Shown::embedded(files.unwrap_or_default(), &code.name)
}

fn name(shader: &Shader, function: &lanescope_agx::Function) -> String {
    match (&function.role, &shader.kernel) {
        (Role::Entry, Some(kernel)) => plain_name(&kernel.interface.entry),
        (Role::Helper(symbol), Some(_)) => plain_name(symbol.strip_prefix("l_").unwrap_or(symbol)),
        _ => function.plain_name(),
    }
}

struct Printer<'a> {
    listing: &'a mut Listing,
    shader: &'a Shader,
    with_bytes: bool,
    /// By offset, the row of each instruction and the title of each function.
    rows: HashMap<usize, usize>,
    titles: HashMap<usize, usize>,
    /// A row, the offset that it leads to, and whether it calls that.
    branches: Vec<(usize, usize, bool)>,
}

impl Printer<'_> {
    fn function(
        &mut self,
        function: &lanescope_agx::Function,
        names: &HashMap<usize, String>,
        place: &impl Fn(&Shader, usize, usize) -> Option<Place>,
    ) {
        let (shader, flow) = (self.shader, Flow::of(self.shader, function));
        self.title(function, &names[&function.range.start]);
        let first = self.listing.rows();
        self.listing.live.resize(first, 0);
        self.listing.live.extend(&flow.live);
        let mut calls = flow.calls.iter().peekable();
        for (index, row) in shader.rows(function.range.clone()).enumerate() {
            let is_call = calls.next_if(|call| call.0 == index).is_some();
            self.rows.insert(row.offset, first + index);
            self.branches.extend(row.target().map(|target| (first + index, target, is_call)));
            let text = self.text(row, function.origin, row.target().and_then(|target| names.get(&target)));
            self.listing.push(&text, place(shader, row.offset, first + index));
        }
        self.listing.close();
        let Stats { instructions, bytes, registers, stack_bytes, threads_per_core } = Stats::of(shader, function);
        let listed = self.listing.functions.last_mut().expect("its title has opened it");
        (listed.instructions, listed.is_kernel) = (instructions, function.role == Role::Entry);
        listed.calls_indirectly = flow.calls.iter().any(|call| call.1.is_none());
        listed.cost = Some(Cost { bytes, registers, stack_bytes, threads_per_core });
        let shifted = |block: lanescope_agx::flow::Block| Block {
            rows: first + block.rows.start..first + block.rows.end,
            successors: block.successors,
        };
        listed.blocks = flow.blocks.into_iter().map(shifted).collect();
        self.listing.push("", None);
    }

    fn title(&mut self, function: &lanescope_agx::Function, name: &str) {
        let stage = self.shader.stage.map_or(String::new(), |stage| format!("{} ", stage.name()));
        let plain = function.demangled().map_or(String::new(), |name| format!("  # {}", printable(&name)));
        self.titles.insert(function.range.start, self.listing.rows());
        self.listing.open(name.to_owned());
        self.listing.push(&format!("{stage}{}:{plain}", function.name()), None);
        if let Some(kernel) = self.shader.kernel.as_ref().filter(|_| function.role == Role::Entry) {
            for line in legend(kernel) {
                self.listing.push(&format!("# {line}"), None);
            }
        }
    }

    fn text(&self, row: Row, origin: usize, callee: Option<&String>) -> String {
        let offset = row.offset - origin;
        let (text, remark) = match row.item {
            Item::Instruction(instruction) => (instruction.text_at(offset), remark(instruction, callee)),
            Item::Unknown => (UNKNOWN.to_owned(), None),
            Item::Zeros => return String::new(),
        };
        let hex = if self.with_bytes { format!("{:HEX_COLUMNS$} ", self.shader.hex(row)) } else { String::new() };
        let remark = remark.map_or(String::new(), |remark| format!("  # {}", printable(&remark)));
        format!("{offset:4x}: {hex}{text}{remark}")
    }
}
