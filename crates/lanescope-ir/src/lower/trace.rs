//! Probes that show what a line of the source stores.

use lanescope_spirv::spec::{Op as Spv, StorageClass};
use rustc_hash::FxHashSet;

use super::index::{Entry, Inst};
use super::probes::Shown;
use super::shapes::{Kind, Role, ShapeId, number};
use super::{Lowerer, Result, metal};
use crate::interface::Number;
use crate::probe::{Path, Purpose, Step, TracedLine};
use crate::scalar::ScalarOp;
use crate::{Error, Type, Value, limits};

/// What glslang and our WGSL front end call the variables that they make up.
const TEMPORARIES: [&str; 3] = ["param", "arg", "indexed value"];

/// A longer way from a variable to a pointer is not followed.
const MOST_LINKS: usize = 64;

const MOST_FILES_LISTED: usize = 16;

#[derive(Default)]
pub(super) struct Traced {
    /// Of the instructions to show.
    offsets: FxHashSet<u32>,
    /// The kernel's parameters that point to signed numbers, which their SPIR-V types do not say.
    signed_parameters: FxHashSet<u32>,
}

/// A path with what it needs to be shown.
struct Place {
    path: Path,
    indices: Vec<Value>,
    is_signed: bool,
}

impl Lowerer<'_> {
    /// A line that stores nothing shows the last value that it computes, such as the condition of an `if`.
    pub(super) fn choose_traced(&mut self, entry: &Entry) -> Result<()> {
        for traced in &self.watch.traced {
            let files = self.files_meant(traced, entry)?;
            let line_of = |inst: &Inst| match inst.source {
                _ if self.program.files.is_empty() => self.module.listing_line(inst.offset as usize),
                source => source.filter(|at| files.contains(&at.file)).map(|at| at.line),
            };
            let (mut chosen, mut nearest) = (Vec::new(), None::<u32>);
            for function in self.reach.functions.values() {
                let all = function.blocks.iter().flatten();
                let shown = all.filter(|inst| inst.op == Spv::Store || self.stores(inst) || self.computes(inst));
                let mut here = Vec::new();
                for (inst, line) in shown.filter_map(|inst| Some((inst, line_of(inst)?))) {
                    nearest = nearest.into_iter().chain([line]).min_by_key(|near| near.abs_diff(traced.line));
                    here.extend((line == traced.line).then_some(inst));
                }
                let stores: Vec<_> = here.iter().copied().filter(|inst| self.stores(inst)).collect();
                let last = here.into_iter().max_by_key(|inst| self.computes(inst));
                chosen.extend(if stores.is_empty() { Vec::from_iter(last) } else { stores });
            }
            if chosen.is_empty() {
                return Err(Error::new(match nearest {
                    Some(near) => {
                        format!("line {} stores and computes nothing to trace, but line {near} does", traced.line)
                    }
                    None => "the module has no lines to trace: compile it with -g, or give its source".to_owned(),
                }));
            }
            self.traced.offsets.extend(chosen.into_iter().map(|inst| inst.offset));
        }
        if let Some(&kernel) = self.reach.function_ids.get(&entry.function).filter(|_| !self.watch.traced.is_empty()) {
            let signs = self.reach.functions[kernel].params.iter().zip(self.index.conventions.signed_parameters(entry));
            self.traced.signed_parameters = signs.filter_map(|(param, signed)| signed.then_some(param.id)).collect();
        }
        Ok(())
    }

    fn files_meant(&self, traced: &TracedLine, entry: &Entry) -> Result<Vec<u32>> {
        let names = || (0u32..).zip(self.program.files.iter().map(|file| file.name.as_str()));
        let wanted = traced.file.as_deref().unwrap_or(self.module.name());
        let named: Vec<_> = names().filter(|&(_, name)| crate::origin::is_file(name, wanted)).map(|it| it.0).collect();
        if !named.is_empty() || self.program.files.is_empty() {
            return Ok(named);
        }
        if traced.file.is_some() {
            let known: Vec<_> = names().map(|(_, name)| name).take(MOST_FILES_LISTED).collect();
            return Err(Error::new(format!("the kernel has no lines from `{wanted}`, only from {}", known.join(", "))));
        }
        // An OpenCL entry point may be a wrapper with no lines of its own.
        let mut functions: Vec<_> = self.reach.functions.values().collect();
        functions.sort_by_key(|function| function.head.id != entry.function);
        let mut all = functions.into_iter().flat_map(|function| function.blocks.iter().flatten());
        Ok(Vec::from_iter(all.find_map(|inst| Some(inst.source?.file))))
    }

    fn stores(&self, inst: &Inst) -> bool {
        match (inst.op, inst.words) {
            (Spv::Store | Spv::CopyMemory, &[pointer, ..]) => !self.is_temporary(pointer),
            (Spv::Variable, &[_, _]) => !self.is_temporary(inst.id),
            (Spv::AtomicLoad, _) => false,
            _ => matches!(inst.op, Spv::ReturnValue | Spv::ImageWrite) || inst.name.starts_with("OpAtomic"),
        }
    }

    fn computes(&self, inst: &Inst) -> bool {
        let shape = self.shapes.of(inst.ty).map(|shape| &self.shapes[shape].kind);
        inst.op != Spv::Phi && matches!(shape, Ok(Kind::Scalar { .. } | Kind::Sequence { .. } | Kind::Struct { .. }))
    }

    pub(super) fn is_temporary(&self, pointer: u32) -> bool {
        let is_local = self.module.definition(pointer).is_some_and(|variable| {
            variable.op() == Some(Spv::Variable) && variable.operands()[0] == StorageClass::Function as u32
        });
        let is_made_up = |name: String| !self.index.is_kernel && TEMPORARIES.contains(&name.as_str());
        is_local && self.index.name(pointer).is_none_or(is_made_up)
    }

    pub(super) fn trace(&mut self, inst: &Inst) -> Result<()> {
        if !self.traced.offsets.contains(&inst.offset) {
            return Ok(());
        }
        let nameless = |name: &str| Place {
            path: Path { variable: name.to_owned(), steps: Vec::new() },
            indices: Vec::new(),
            is_signed: false,
        };
        let (place, value) = match inst.op {
            Spv::Store => (self.place(inst.word(0)?)?, inst.word(1)?),
            Spv::Variable => (self.place(inst.id)?, inst.word(1)?),
            Spv::ReturnValue => (nameless("return"), inst.word(0)?),
            Spv::ImageWrite => (self.texel_place(inst)?, inst.word(2)?),
            // These say what they store as they are lowered.
            _ if self.stores(inst) => return Ok(()),
            _ => (nameless(self.index.name(inst.id).as_deref().unwrap_or("value")), inst.id),
        };
        let value = self.operand(value)?;
        self.show(place, Some(value.shape), &value.scalars);
        Ok(())
    }

    /// For an instruction whose first operand points to where it stores values of its own making.
    pub(super) fn trace_store(&mut self, inst: &Inst, values: impl FnOnce(&Self) -> Vec<Value>) -> Result<()> {
        if self.traced.offsets.contains(&inst.offset) {
            let (place, shape) = (self.place(inst.word(0)?)?, self.pointer(inst, 0)?.pointee);
            self.show(place, shape, &values(self));
        }
        Ok(())
    }

    fn show(&mut self, place: Place, shape: Option<ShapeId>, values: &[Value]) {
        let mut numbers = Vec::new();
        shape.inspect(|&shape| self.collect_numbers(shape, place.is_signed, &mut numbers));
        let indices = place.indices.iter().map(|&index| (index, Some(Number::I64)));
        let values = values.iter().zip(numbers.into_iter().chain(std::iter::repeat(None))).take(limits::PROBE_VALUES);
        let all: Vec<Shown> =
            indices.chain(values.map(|(&value, stated)| (value, stated.or(number(self.b.ty(value), false))))).collect();
        self.probe(self.b.int(Type::Bool, 1), Purpose::Trace(place.path), &all);
    }

    fn collect_numbers(&self, shape: ShapeId, is_signed: bool, numbers: &mut Vec<Option<Number>>) {
        match &self.shapes[shape].kind {
            _ if self.shapes[shape].scalars == 0 || numbers.len() >= limits::PROBE_VALUES => {}
            Kind::Scalar { .. } => numbers.push(self.shapes.number(shape, is_signed)),
            Kind::Sequence { element, count, .. } => {
                for _ in 0..count.unwrap_or(0).min(limits::PROBE_VALUES as u64) {
                    self.collect_numbers(*element, is_signed, numbers);
                }
            }
            Kind::Struct { id, members } => {
                for (at, member) in members.iter().enumerate() {
                    self.collect_numbers(member.shape, self.is_signed_in_metal(*id, Some(at)), numbers);
                }
            }
            _ => numbers.push(None),
        }
    }

    fn is_signed_in_metal(&self, id: u32, member: Option<usize>) -> bool {
        self.index.metal_type(id, member).is_some_and(|spelling| metal::is_signed(&spelling))
    }

    /// The last coordinate comes first, as in the array that an image is printed as.
    fn texel_place(&mut self, write: &Inst) -> Result<Place> {
        let mut place = self.place(write.word(0)?)?;
        for &coordinate in self.scalars(write, 1)?.iter().rev() {
            place.path.steps.push(Step::Index);
            place.indices.push(self.b.convert(ScalarOp::SConvert, coordinate, Type::I64));
        }
        Ok(place)
    }

    /// Follows a pointer back to its variable, and then names each step from there.
    fn place(&mut self, pointer: u32) -> Result<Place> {
        let (mut root, mut links) = (pointer, Vec::new());
        while let Some(link) = self.module.definition(root).filter(|_| links.len() < MOST_LINKS) {
            let is_link = link.name().ends_with("AccessChain")
                || matches!(link.op(), Some(Spv::Load | Spv::Bitcast | Spv::CopyObject | Spv::PtrCastToGeneric));
            let Some(&base) = link.operands().first().filter(|_| is_link) else { break };
            links.push(link);
            root = base;
        }
        let is_signed = self.is_signed_in_metal(root, None) || self.traced.signed_parameters.contains(&root);
        let path = Path { variable: self.index.name(root).unwrap_or_default(), steps: Vec::new() };
        let (mut place, mut after_index) = (Place { path, indices: Vec::new(), is_signed }, false);
        for link in links.into_iter().rev() {
            match link.op() {
                Some(Spv::Load) => after_index = false,
                Some(Spv::Bitcast) => {
                    place.path.steps.push(Step::Cast);
                    (after_index, place.is_signed) = (false, false);
                }
                Some(Spv::CopyObject | Spv::PtrCastToGeneric) => {}
                _ => {
                    let steps_over = link.name().ends_with("PtrAccessChain");
                    self.follow_chain(&mut place, link.operands(), steps_over, &mut after_index)?;
                }
            }
        }
        if place.path.variable.is_empty() {
            // A block without an instance name goes by its member's.
            place.path.variable = format!("%{root}");
            if let Some(Step::Member(name)) = place.path.steps.first().cloned() {
                place.path.steps.remove(0);
                place.path.variable = name;
            }
        }
        Ok(place)
    }

    fn follow_chain(&mut self, place: &mut Place, ids: &[u32], steps_over: bool, after_index: &mut bool) -> Result<()> {
        let mut shape = self.operand(ids[0]).and_then(|base| self.pointee(&base))?;
        for (position, &id) in ids[1..].iter().enumerate() {
            let Some(&index) = self.operand(id)?.scalars.first() else { break };
            let index = self.b.convert(ScalarOp::SConvert, index, Type::I64);
            let (constant, mut step) = (self.b.bits(index), Some(Step::Index));
            match &self.shapes[shape].kind {
                _ if steps_over && position == 0 => match place.indices.last_mut().filter(|_| *after_index) {
                    Some(last) => {
                        *last = self.b.add(*last, index);
                        continue;
                    }
                    None if constant == Some(0) && ids.len() > 2 => continue,
                    None => {}
                },
                Kind::Sequence { role, element, count, .. } => {
                    let is_short = *role == Role::Vector && *count <= Some(4);
                    let letter = constant.filter(|_| is_short).and_then(|at| "xyzw".chars().nth(at as usize));
                    (shape, step) = (*element, letter.map(|letter| Step::Member(letter.into())).or(step));
                }
                Kind::Struct { id, members } => {
                    let at = constant.unwrap_or(0) as usize;
                    let Some(member) = members.get(at) else { break };
                    // naga wraps a buffer in a struct whose only member has no name.
                    let name = self.index.member_name(*id, at).or_else(|| (members.len() > 1).then(|| at.to_string()));
                    (shape, step) = (member.shape, name.map(Step::Member));
                    place.is_signed = self.is_signed_in_metal(*id, Some(at));
                }
                _ => break,
            }
            *after_index = step == Some(Step::Index);
            place.indices.extend(after_index.then_some(index));
            place.path.steps.extend(step);
        }
        Ok(())
    }
}
