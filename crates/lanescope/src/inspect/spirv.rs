//! Listings of SPIR-V, with the functions and blocks in them.

use std::collections::{HashMap, HashSet};

use lanescope_spirv::spec::Op;
use lanescope_spirv::{
    Instruction, KhronosStyle, Module, Role, Selection, given_names, print_glslang_marked, print_khronos, string_bytes,
};

use super::listing::{Block, Function, Listing, Place};
use super::origins::{Document, Origins};
use crate::run::plain_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvStyle {
    Khronos,
    Glslang,
}

/// `places` has one entry for each instruction.
pub(super) fn listing(module: &Module, places: &[Option<Place>], style: SpirvStyle) -> Listing {
    let (text, starts) = print(module, style);
    let rows = text.matches('\n').count();
    let mut listing = Listing { text, places: vec![None; rows], ..Listing::default() };
    for (&row, place) in starts.iter().zip(places) {
        listing.places[row].clone_from(place);
    }
    if style == SpirvStyle::Glslang {
        listing.ids = vec![Vec::new(); rows];
        for (&row, instruction) in starts.iter().zip(module.instructions()) {
            listing.ids[row] = instruction.result().into_iter().chain(instruction.used_ids()).collect();
        }
    }
    outline(module, &starts, &mut listing);
    listing
}

/// Those of a module that is the input. A binary gets a listing to stand for it.
pub(super) fn origins(module: &Module) -> Origins {
    if module.instructions().next().is_none_or(|first| module.listing_line(first.offset()).is_some()) {
        return Origins::of_input(module, |offset| module.listing_line(offset));
    }
    let (text, starts) = print(module, SpirvStyle::Khronos);
    let lines: HashMap<_, _> = module.instructions().map(Instruction::offset).zip(starts).collect();
    let mut origins = Origins::of_input(module, |offset| Some(*lines.get(&offset)? as u32 + 1));
    origins.documents.push(Document { name: module.name().to_owned(), text });
    origins
}

/// The place of each instruction of `shown`, from a module that has the same functions and perhaps more lines.
pub(super) fn twin_places(shown: &Module, twin: &Module, origins: &Origins) -> Vec<Option<Place>> {
    let place = |instruction: Instruction| origins.at(instruction.offset() as u32);
    if std::ptr::eq(shown, twin) {
        return shown.instructions().map(place).collect();
    }
    let is_line = |instruction: &Instruction| matches!(instruction.op(), Some(Op::Line | Op::NoLine));
    let mut twins = twin.instructions().skip_while(|it| !it.is(Op::Function)).filter(|it| !is_line(it));
    let mut is_in_functions = false;
    let places = shown.instructions().map(|instruction| {
        is_in_functions |= instruction.is(Op::Function);
        let twin = (is_in_functions && !is_line(&instruction)).then(|| twins.next())??;
        place(twin).filter(|_| twin.opcode() == instruction.opcode())
    });
    places.collect()
}

/// The text, and the row at which each instruction starts. A string or a switch may take several.
fn print(module: &Module, style: SpirvStyle) -> (String, Vec<usize>) {
    const KHRONOS_HEADER_ROWS: usize = 5;
    let (mut bytes, mut marks, all) = (Vec::new(), vec![0], Selection::everything());
    let printed = match style {
        SpirvStyle::Khronos => print_khronos(module, &all, KhronosStyle::default(), &mut bytes),
        SpirvStyle::Glslang => print_glslang_marked(module, &all, &mut bytes, &mut |mark| marks.push(mark)),
    };
    printed.expect("a vector takes all that is written");
    let breaks = |text: &[u8]| text.split(|&byte| byte == b'\n').count() - 1;
    let rows_of = |instruction: Instruction| {
        let strings = instruction.parts().filter(|part| part.role == Role::String);
        1 + strings.map(|part| breaks(&string_bytes(part.words))).sum::<usize>()
    };
    // The rows from the start of each instruction to that of the next, beginning with the header's.
    let mut starts: Vec<_> = match style {
        SpirvStyle::Khronos => std::iter::once(KHRONOS_HEADER_ROWS).chain(module.instructions().map(rows_of)).collect(),
        SpirvStyle::Glslang => marks.windows(2).map(|pair| breaks(&bytes[pair[0]..pair[1]])).collect(),
    };
    starts.truncate(module.instructions().count());
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    (String::from_utf8_lossy(&bytes).into_owned(), starts)
}

/// A function whose end has not been reached.
struct Open {
    function: Function,
    /// For each block, its label and the labels that it may go to.
    labels: Vec<(u32, Vec<u32>)>,
}

fn outline(module: &Module, starts: &[usize], listing: &mut Listing) {
    let names: HashMap<_, _> = given_names(module).collect();
    let (mut kernels, mut taken, mut indices, mut calls) = (HashMap::new(), HashSet::new(), HashMap::new(), Vec::new());
    let mut open: Option<Open> = None;
    for (instruction, &row) in module.instructions().zip(starts) {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::EntryPoint), &[_, id, ref name @ ..]) => {
                kernels.insert(id, lanescope_spirv::literal_string(name).0);
            }
            (Some(Op::ConstantFunctionPointerINTEL), &[id]) => drop(taken.insert(id)),
            (Some(Op::FunctionCall), &[callee, ref arguments @ ..]) => {
                calls.push((row, callee));
                // `invoke_simd` is handed a function itself.
                taken.extend(
                    arguments.iter().filter(|&&id| module.definition(id).is_some_and(|it| it.is(Op::Function))),
                );
            }
            (Some(Op::Function), _) => {
                let id = instruction.result().unwrap_or(0);
                let name = kernels.get(&id).or(names.get(&id)).map_or_else(|| module.id_text(id), |it| plain_name(it));
                indices.insert(id, listing.functions.len());
                let function =
                    Function { name, rows: row..row, is_kernel: kernels.contains_key(&id), ..Function::default() };
                open = Some(Open { function, labels: Vec::new() });
            }
            _ => {}
        }
        if instruction.is(Op::FunctionEnd) {
            listing.functions.extend(open.take().map(|open| open.finish(row + 1)));
        } else if let Some(open) = &mut open {
            open.add(instruction, row);
        }
    }
    let start = |id| Some(listing.functions.get(*indices.get(&id)?)?.rows.start);
    listing.calls = calls.into_iter().filter_map(|(row, callee)| Some((row, start(callee)?))).collect();
    let taken: HashSet<_> = taken.iter().filter_map(|id| indices.get(id)).collect();
    for (index, function) in listing.functions.iter_mut().enumerate() {
        function.is_address_taken = taken.contains(&index);
    }
}

impl Open {
    fn add(&mut self, instruction: Instruction, row: usize) {
        if instruction.is(Op::Label) {
            self.labels.push((instruction.result().unwrap_or(0), Vec::new()));
            self.function.blocks.push(Block { rows: row..row, successors: Vec::new() });
        }
        let (Some(block), Some((_, targets))) = (self.function.blocks.last_mut(), self.labels.last_mut()) else {
            return;
        };
        block.rows.end = row + 1;
        match instruction.op() {
            Some(Op::Label | Op::Line | Op::NoLine) => return,
            Some(Op::Branch | Op::BranchConditional | Op::Switch) => targets.extend(instruction.used_ids()),
            Some(Op::FunctionPointerCallINTEL) => self.function.calls_indirectly = true,
            _ => {}
        }
        self.function.instructions += 1;
    }

    fn finish(mut self, end: usize) -> Function {
        let indices: HashMap<_, _> =
            self.labels.iter().enumerate().map(|(index, (label, _))| (*label, index)).collect();
        for (block, (_, targets)) in self.function.blocks.iter_mut().zip(&self.labels) {
            let mut seen = HashSet::new();
            block.successors =
                targets.iter().filter_map(|id| indices.get(id).copied()).filter(|&it| seen.insert(it)).collect();
        }
        self.function.rows.end = end;
        self.function
    }
}
