//! Picks a step for each instruction of a function.

use cranelift_entity::SecondaryMap;
use lanescope_ir::derivation::Derivations;
use lanescope_ir::flow::Flow;
use lanescope_ir::function::SlotId;
use lanescope_ir::op::{AtomicOp, Builtin, Scope};
use lanescope_ir::passes::LaunchSize;
use lanescope_ir::scalar::{self, ScalarOp};
use lanescope_ir::uniformity::Uniformity;
use lanescope_ir::{Function, FunctionId, Op, Origin, Program, Type, Value};
use rustc_hash::FxHashMap;

use super::lifetimes::Lifetimes;
use super::patterns::Patterns;
use super::registers::{self, FrameLayout};
use super::survey::Survey;
use crate::check::steps as check;
use crate::code::{Call, Code, FunctionCode, IndexKind, Inst, Meaning, Run, Site, SiteId, SlotCode, Work};
use crate::geometry::Geometry;
use crate::memory::{function_address, global_address};
use crate::record::steps::AfterCopy;
use crate::steps::arithmetic::Choice;
use crate::steps::{atomic, by_width, calls, combine, control, memory, probe, shuffle, state, subgroup};
use crate::vector::{Handler, Isa, Reg};
use crate::{Error, limits};

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub isa: Isa,
    pub check: bool,
    pub records: bool,
    pub size: LaunchSize,
    pub survey: &'a Survey,
    pub geometry: &'a Geometry,
}

pub(super) struct Emitter<'a> {
    pub code: &'a mut Code,
    pub function: &'a Function,
    pub flow: &'a Flow,
    pub uniformity: &'a Uniformity,
    pub derivations: Derivations,
    pub patterns: Patterns,
    pub lifetimes: &'a Lifetimes,
    pub target: Target<'a>,
    /// The site of the instructions that are being emitted.
    pub site: SiteId,
    /// The immediates that must become the index of a block's first instruction: instruction, immediate and block.
    pub targets: Vec<(usize, usize, usize)>,
    id: FunctionId,
    regs: SecondaryMap<Value, Option<Reg>>,
    frame: FrameLayout,
    /// Registers for values that live only within one instruction's expansion.
    scratch: FxHashMap<(Option<u32>, usize), Reg>,
    slot_numbers: SecondaryMap<SlotId, Option<u32>>,
    last_shuffle: Option<(Origin, Value)>,
    runs: Vec<Run>,
    /// The index of the latest instruction that a jump may lead to.
    pub latest_target: usize,
}

pub(super) fn function(
    code: &mut Code,
    program: &Program,
    id: FunctionId,
    uniformity: &Uniformity,
    target: Target,
) -> Result<FunctionCode, Error> {
    let function = &program.functions[id];
    let flow = Flow::new(function);
    let lifetimes = Lifetimes::new(function, &flow, uniformity);
    let (regs, frame) = registers::allocate(function, &flow, uniformity, &lifetimes);
    let mut compiled =
        FunctionCode { start: Some(code.insts.len()), signature: function.signature(), ..FunctionCode::default() };
    let mut emitter = Emitter {
        code,
        function,
        flow: &flow,
        uniformity,
        derivations: Derivations::new(function),
        patterns: Patterns::new(function, &flow, uniformity, target.geometry),
        lifetimes: &lifetimes,
        target,
        site: SiteId::default(),
        targets: Vec::new(),
        id,
        regs,
        frame,
        scratch: FxHashMap::default(),
        slot_numbers: SecondaryMap::new(),
        last_shuffle: None,
        runs: Vec::new(),
        latest_target: 0,
    };
    emitter.constants(&mut compiled);
    let mut starts = Vec::new();
    for (position, &block) in function.layout.iter().enumerate() {
        emitter.latest_target = emitter.code.insts.len();
        starts.push(emitter.latest_target as u32);
        let body = &function.blocks[block].body;
        for (index, &value) in body.iter().enumerate().filter(|&(_, &value)| lifetimes.needed.contains(value)) {
            emitter.instruction(value, &body[index + 1..]);
        }
        emitter.start_site(None, function.blocks[block].exit_origin);
        emitter.exit(position);
    }
    for &(inst, immediate, position) in &emitter.targets {
        emitter.code.insts[inst].immediates[immediate] = starts[position];
    }
    if emitter.frame.size() > limits::TEAM_BYTES {
        return Err(Error(format!("a function needs more than {} MiB of registers", limits::TEAM_BYTES >> 20)));
    }
    compiled.params = function.params().iter().map(|&param| emitter.reg(param)).collect();
    compiled.register_bytes = emitter.frame.size() as usize;
    compiled.runs = emitter.runs;
    Ok(compiled)
}

impl Emitter<'_> {
    fn constants(&mut self, compiled: &mut FunctionCode) {
        let lifetimes = self.lifetimes;
        compiled.constants.push((Reg::ZERO, 0));
        for (value, node) in self
            .function
            .nodes
            .iter()
            .filter(|&(value, node)| node.op.is_constant() && lifetimes.needed.contains(value))
        {
            let reg = self.frame.uniform();
            self.regs[value] = Some(reg);
            match node.op {
                Op::Global(global) => compiled.constants.push((reg, global_address(global))),
                Op::Function(function) => compiled.constants.push((reg, function_address(function))),
                Op::Slot(slot) => {
                    let size = self.function.slots[slot].size;
                    self.slot_numbers[slot] = Some(compiled.slots.len() as u32);
                    compiled.slots.push(SlotCode { slot, address: reg, offset: compiled.private_bytes, size });
                    compiled.private_bytes += size.next_multiple_of(4);
                }
                _ => compiled.constants.push((reg, self.function.bits(value).unwrap_or(0))),
            }
        }
    }

    pub(super) fn reg(&self, value: Value) -> Reg {
        self.regs[value].expect("a value that is read has a register")
    }

    /// Scratch register `number`: a varying one for a type, else a uniform one.
    pub(super) fn scratch(&mut self, varying: Option<Type>, number: usize) -> Reg {
        *self.scratch.entry((varying.map(Type::bits), number)).or_insert_with(|| match varying {
            Some(ty) => self.frame.varying(ty),
            None => self.frame.uniform(),
        })
    }

    fn start_site(&mut self, op: Option<(Op, Type)>, origin: Origin) {
        let operation = match op {
            Some((Op::Atomic(AtomicOp::Update(op), ..) | Op::Combine(op, _), ty)) => scalar::on_bits(op, &[ty, ty], ty),
            _ => None,
        };
        self.site = SiteId(self.code.sites.len() as u32);
        self.code.sites.push(Site { op: op.map(|(op, _)| op), function: self.id, origin, operation });
    }

    pub(super) fn push(&mut self, handler: Handler, result: Reg, args: &[Reg], immediates: [u32; 2]) {
        let args = std::array::from_fn(|index| args.get(index).copied().unwrap_or(Reg::ZERO));
        self.code.insts.push(Inst {
            handler,
            result,
            args,
            immediates,
            index: IndexKind::None,
            site: self.site,
            steps: 1,
        });
    }

    /// Says what the latest instruction does, so that native code can stand for it.
    pub(super) fn describe(&mut self, work: Work, time: u32, last_read: u32) {
        let (index, meaning) = (self.code.insts.len() - 1, Meaning { work, time, last_read });
        match self.runs.last_mut() {
            Some(run) if run.start + run.meanings.len() == index && index != self.latest_target => {
                run.meanings.push(meaning);
            }
            _ => self.runs.push(Run { start: index, meanings: vec![meaning] }),
        }
    }

    /// The same for the instruction that makes a value, unless that is uniform.
    pub(super) fn describe_value(&mut self, work: Work, value: Value) {
        if self.uniformity.varies(value) {
            let life = self.lifetimes.of[value];
            self.describe(work, life.start + 1, life.end);
        }
    }

    pub(super) fn copy(&mut self, ty: Type, to: Reg, from: Reg) {
        let handler = match ty {
            _ if to.is_uniform() => Handler::scalar::<control::MoveUniform>(),
            Type::Bool => self.target.isa.handler::<control::Move<bool>>(),
            _ => by_width!(ty.bits(), T => self.target.isa.handler::<control::Move<T>>()),
        };
        self.push(handler, to, &[from], [0; 2]);
    }

    /// Records the values that cross to another frame, and returns the number of the record.
    pub(super) fn crossing(&mut self, values: &[Value], results: Vec<Option<Reg>>) -> u32 {
        let args = values.iter().map(|&value| (self.reg(value), self.function.ty(value))).collect();
        self.code.calls.push(Call { args, results });
        self.code.calls.len() as u32 - 1
    }

    /// `following` is the rest of the block, which starts with whatever takes the instruction's further results.
    fn instruction(&mut self, value: Value, following: &[Value]) {
        let (node, isa, check) = (&self.function.nodes[value], self.target.isa, self.target.check);
        self.start_site(Some((node.op, node.ty)), node.origin);
        let (handler, immediate) = match node.op {
            Op::Scalar(op) => return self.scalar(value, op),
            Op::Load(_) | Op::Store(_) | Op::Atomic(..) => {
                return self.access(
                    value,
                    following.first().copied().filter(|&next| self.function.nodes[next].op == Op::TaintOf),
                );
            }
            Op::Call(_) | Op::CallIndirect(_) => return self.call(value, following),
            Op::Probe(_) | Op::Print(_) => {
                let (condition, values) = (self.reg(node.args[0]), self.crossing(&node.args[1..], Vec::new()));
                return self.push(isa.handler::<probe::Probe>(), Reg::ZERO, &[condition], [values, 0]);
            }
            Op::Builtin(Builtin::LocalId(dimension)) => (isa.handler::<state::LocalId>(), dimension.into()),
            Op::Builtin(Builtin::LocalIndex) => (isa.handler::<state::LocalId>(), 3),
            Op::Builtin(Builtin::WorkgroupId(dimension)) => (isa.handler::<state::WorkgroupId>(), dimension.into()),
            Op::Element(array) => (Handler::scalar::<state::Element>(), array.as_u32()),
            Op::Extent => (Handler::scalar::<state::Extent>(), 0),
            Op::Describe(_) => (Handler::scalar::<state::Describe>(), 0),
            Op::Within(space) => (Handler::scalar::<state::Within>(), space as u32),
            Op::Copy => {
                if check {
                    self.plain(value, Handler::scalar::<check::CheckCopy>(), 0);
                }
                self.plain(value, Handler::scalar::<memory::CopyBytes>(), 0);
                if !self.target.records {
                    return;
                }
                (Handler::scalar::<AfterCopy>(), 0)
            }
            Op::Fence(_) if check => (Handler::scalar::<check::Fence>(), 0),
            Op::Fence(_) => (Handler::scalar::<atomic::Fence>(), 0),
            Op::Barrier(Scope::Workgroup) => (isa.handler::<control::WorkgroupBarrier>(), 0),
            Op::Barrier(Scope::Subgroup) if check => (Handler::scalar::<check::SubgroupBarrier>(), 0),
            Op::Ballot { word } => (isa.handler::<subgroup::Ballot>(), word.into()),
            Op::First => (by_width!(node.ty.bits(), T => isa.rare_handler::<subgroup::First<T>>()), 0),
            Op::Shuffle(_) => (
                by_width!(node.ty.bits(), T => isa.rare_handler::<shuffle::Shuffle<T>>()),
                self.repeats_shuffle(value).into(),
            ),
            Op::Combine(op, _) => {
                let special = scalar::visit(op, &[node.ty, node.ty], node.ty, combine::CombineChoice(isa)).flatten();
                (special.unwrap_or_else(|| by_width!(node.ty.bits(), T => Handler::scalar::<combine::Combine<T>>())), 0)
            }
            Op::Declare(slot) => match self.slot_numbers[slot] {
                Some(number) => (Handler::scalar::<check::Declare>(), number),
                None => return,
            },
            Op::Blame(slot) => (isa.handler::<check::Blame>(), slot.as_u32()),
            Op::RequireClean => (isa.handler::<check::RequireClean>(), 0),
            Op::Barrier(Scope::Subgroup) | Op::Result(_) | Op::TaintOf => return,
            op => unreachable!("{op:?} is gone before code is emitted"),
        };
        self.plain(value, handler, immediate);
        match node.op {
            Op::Builtin(Builtin::WorkgroupId(_)) => self.describe_value(Work::WorkgroupId, value),
            Op::Builtin(_) => self.describe_value(Work::LocalId, value),
            _ => {}
        }
    }

    /// Whether this shuffle only moves one more part of the value that the one before it moved.
    fn repeats_shuffle(&mut self, value: Value) -> bool {
        let node = &self.function.nodes[value];
        self.last_shuffle.replace((node.origin, node.args[1])) == self.last_shuffle
    }

    /// Emits a step whose arguments are the instruction's own.
    fn plain(&mut self, value: Value, handler: Handler, immediate: u32) {
        let args: Vec<_> = self.function.nodes[value].args.iter().map(|&arg| self.reg(arg)).collect();
        self.push(handler, self.regs[value].unwrap_or(Reg::ZERO), &args, [immediate, 0]);
    }

    fn scalar(&mut self, value: Value, op: ScalarOp) {
        let (function, mut args, mut types) = (self.function, [Reg::ZERO; 3], [Type::Void; 3]);
        let node = &function.nodes[value];
        for (index, &arg) in node.args.iter().enumerate() {
            (args[index], types[index]) = (self.reg(arg), function.ty(arg));
        }
        let (given, choice) =
            (&types[..node.args.len()], Choice { isa: self.target.isa, uniform: args.map(Reg::is_uniform) });
        let chosen = scalar::visit(op, given, node.ty, choice).expect("the verifier has checked the types");
        for (index, &ty) in given.iter().enumerate() {
            if chosen.needs_varying && args[index].is_uniform() {
                let spread = self.scratch(Some(ty), index);
                self.copy(ty, spread, std::mem::replace(&mut args[index], spread));
                let time = self.lifetimes.of[value].start;
                self.describe(Work::Spread(ty), time - 1, time);
            }
        }
        self.push(chosen.handler, self.reg(value), &args, [0; 2]);
        self.describe_value(Work::Scalar(op, types, node.ty), value);
    }

    fn call(&mut self, value: Value, following: &[Value]) {
        let (function, isa) = (self.function, self.target.isa);
        let mut results = Vec::new();
        for &next in following {
            let Op::Result(index) = function.nodes[next].op else { break };
            results.resize(results.len().max(index as usize + 1), None);
            results[index as usize] = self.regs[next];
        }
        let args = &function.nodes[value].args;
        if let Op::Call(callee) = function.nodes[value].op {
            let crossing = self.crossing(args, results);
            return self.push(Handler::scalar::<calls::Call>(), Reg::ZERO, &[], [crossing, callee.as_u32()]);
        }
        let crossing = self.crossing(&args[1..], results);
        self.push(Handler::scalar::<calls::CallIndirect>(), Reg::ZERO, &[self.reg(args[0])], [crossing, 0]);
        self.push(isa.handler::<control::Jump>(), Reg::ZERO, &[], [self.code.insts.len() as u32 + 1, 0]);
    }
}
