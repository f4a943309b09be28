//! Writes the loop of a region, and gives each value of its graph a vector register on the way.
//!
//! A round of the loop takes several vectors at once where the registers allow, since one chain of dependent instructions
//! leaves the processor idle. The last round repeats a vector if it has too few, which only writes the same bits twice.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use super::abi::{self, FRAME, LANE_OF_COPY, PENDING, Slots};
use super::accesses::{self, Guarded};
use super::graph::{Data, Kind, Node, Place};
use super::groups::Group;
use super::opcodes::{
    BLSR, CMOVC, FMADD213, Form, MOV, MOV_BYTE_OUT, MOV_OUT, MOVMSKPS, MOVUPS, MOVUPS_OUT, Opcode, PBROADCASTB, SHL,
    TEST, TZCNT, VZEROUPPER_AND_RET, XOR,
};
use super::x86::{Assembler, Condition, Gpr, Label, Operand, RAX, VECTOR_LANES, Ymm, at, indexed};

const REGISTERS: usize = 16;

/// Copies are not made past this many instructions, so that a round stays in the processor's cache of decoded ones.
const MOST_INSTRUCTIONS: usize = 600;

const NEVER: usize = usize::MAX;

/// One copy of a node.
struct Line {
    node: Node,
    copy: usize,
    /// Values by their number, each with the line of its next use.
    args: SmallVec<[(usize, usize); 3]>,
}

impl Line {
    fn last_uses(&self) -> impl Iterator<Item = usize> {
        self.args.iter().filter(|&&(_, next_use)| next_use == NEVER).map(|&(number, _)| number)
    }
}

#[derive(Clone, Copy)]
struct Value {
    register: Option<Ymm>,
    /// Where it can be read again, and with which instruction.
    home: Option<(Opcode, Operand)>,
    /// The part of the workspace that it owns.
    slot: Option<i32>,
    next_use: usize,
}

struct Emitter<'a> {
    asm: &'a mut Assembler,
    nodes: &'a PrimaryMap<Node, Data>,
    groups: &'a [Group],
    copies: usize,
    values: Vec<Value>,
    /// For each register, the value that it holds.
    holders: Vec<Option<usize>>,
    /// The registers that the current line needs.
    locked: u16,
    slots: Slots,
    failure: Label,
}

/// Gives the function's offset, or `None` if it needs too much of the workspace.
pub(super) fn emit(asm: &mut Assembler, nodes: &PrimaryMap<Node, Data>, groups: &[Group]) -> Option<usize> {
    let registers = if groups.is_empty() { REGISTERS } else { REGISTERS - accesses::SCRATCH.len() };
    let (order, pressure) = live_nodes(nodes);
    let fits = |copies: &usize| copies * pressure + 2 <= registers && copies * order.len() <= MOST_INSTRUCTIONS;
    let copies = [4, 2].into_iter().find(fits).unwrap_or(1);
    let mut this = Emitter {
        failure: asm.label(),
        asm,
        nodes,
        groups,
        copies,
        values: vec![Value { register: None, home: None, slot: None, next_use: NEVER }; nodes.len() * copies],
        holders: vec![None; registers],
        locked: 0,
        slots: Slots::default(),
    };
    let (start, round) = (this.asm.function(), this.asm.label());
    this.asm.bind(round);
    this.take_vectors();
    for line in this.lines(&order) {
        this.line(&line);
    }
    this.asm.scalar(TEST, PENDING, PENDING);
    this.asm.jump_if(Condition::NotZero, round);
    this.asm.scalar(XOR, RAX, RAX);
    this.asm.bytes(&VZEROUPPER_AND_RET);
    this.asm.cold(this.failure, |asm| {
        asm.scalar(MOV, RAX, abi::unfinished());
        asm.bytes(&VZEROUPPER_AND_RET);
    });
    this.slots.fit().then_some(start)
}

/// The nodes that must run, and the most vectors that one copy of them holds at a time.
fn live_nodes(nodes: &PrimaryMap<Node, Data>) -> (Vec<Node>, usize) {
    let is_held = |data: &Data| !data.is_shared && !matches!(data.kind, Kind::Input(_) | Kind::Guard(_));
    let mut is_used: SecondaryMap<Node, bool> = SecondaryMap::new();
    let (mut order, mut held, mut most) = (Vec::new(), 0, 1);
    for (node, data) in nodes.iter().rev() {
        if !is_used[node] && !data.kind.has_effect() {
            continue;
        }
        order.push(node);
        held -= usize::from(is_used[node] && is_held(data));
        for &arg in &data.args {
            held += usize::from(!std::mem::replace(&mut is_used[arg], true) && is_held(&nodes[arg]));
        }
        most = most.max(held);
    }
    order.reverse();
    (order, most)
}

fn in_frame(place: Place, lane: Gpr) -> Operand {
    indexed(FRAME, lane, place.lane_bytes, place.offset)
}

impl<'a> Emitter<'a> {
    fn take_vectors(&mut self) {
        if !self.groups.is_empty() {
            self.asm.scalar(MOV_OUT, PENDING, abi::unfinished());
        }
        let lanes = &LANE_OF_COPY[..self.copies];
        for (copy, &lane) in lanes.iter().enumerate() {
            self.asm.scalar(TZCNT, lane, PENDING);
            if copy > 0 {
                self.asm.scalar(CMOVC, lane, lanes[copy - 1]);
            }
            self.asm.vex(BLSR.short(), 1, PENDING.0, PENDING, 0);
        }
        for &lane in lanes {
            self.asm.with_immediate(SHL, lane, &[VECTOR_LANES.ilog2() as u8]);
        }
    }

    fn number(&self, node: Node, copy: usize) -> usize {
        node.index() * self.copies + if self.nodes[node].is_shared { 0 } else { copy }
    }

    /// Also notes the first use of each value.
    fn lines(&mut self, order: &[Node]) -> Vec<Line> {
        let copies = |node: Node| if self.nodes[node].is_shared { 1 } else { self.copies };
        let each = order.iter().flat_map(|&node| (0..copies(node)).map(move |copy| (node, copy)));
        let mut lines: Vec<_> = each.map(|(node, copy)| Line { node, copy, args: SmallVec::new() }).collect();
        for (position, line) in lines.iter_mut().enumerate().rev() {
            let numbers = self.nodes[line.node].args.iter().map(|&arg| self.number(arg, line.copy));
            line.args = numbers.map(|number| (number, self.values[number].next_use)).collect();
            for &(number, _) in &line.args {
                self.values[number].next_use = position;
            }
        }
        lines
    }

    fn line(&mut self, line: &Line) {
        let (own, lane) = (self.number(line.node, line.copy), LANE_OF_COPY[line.copy]);
        self.locked = 0;
        for &(number, next_use) in &line.args {
            self.values[number].next_use = next_use;
            self.locked |= self.values[number].register.map_or(0, |register| 1 << register.0);
        }
        let arg = |index: usize| line.args[index].0;
        match self.nodes[line.node].kind {
            Kind::Constant(words) => self.values[own].home = Some((MOVUPS, self.asm.constant(words))),
            Kind::Uniform(offset, broadcast) => self.values[own].home = Some((broadcast, at(FRAME, offset))),
            Kind::Input(place) => {
                self.values[own].home = Some((accesses::load_of(place.lane_bytes), in_frame(place, lane)));
            }
            Kind::Flags(register) => {
                let (result, flags) = (self.define(own), abi::flags(self.asm, register, lane));
                self.asm.unary(PBROADCASTB, result, flags);
            }
            Kind::Seat(offset) => {
                let result = self.define(own);
                self.asm.scalar(MOV.wide(), RAX, abi::seats());
                self.asm.unary(MOVUPS, result, indexed(RAX, lane, 4, offset));
            }
            Kind::Op(opcode, immediate) => self.operation(line, own, opcode, immediate),
            Kind::Output(place) => {
                let value = self.register(arg(0));
                self.rescue(in_frame(place, lane));
                self.asm.unary(accesses::store_of(place.lane_bytes), value, in_frame(place, lane));
            }
            Kind::OutputFlags(offset) => {
                let value = self.register(arg(0));
                self.asm.vex(MOVMSKPS, RAX.0, 0, value, 0);
                let flags = abi::flags(self.asm, Some(offset), lane);
                self.asm.scalar(MOV_BYTE_OUT, RAX, flags);
            }
            Kind::Guard(_) => {
                let args: SmallVec<[_; 2]> = line.args.iter().map(|&(number, _)| self.register(number)).collect();
                self.values[own].slot = Some(self.slots.take());
                self.guarded(line.node, line.copy).guard(self.asm, args[0], args.get(1).copied(), self.failure);
            }
            Kind::Load(piece, vector) => {
                let result = self.define(own);
                self.guarded(self.nodes[line.node].args[0], line.copy).load(self.asm, piece, vector, result);
            }
            Kind::Store(piece) => {
                let args: SmallVec<[_; 4]> = line.args[1..].iter().map(|&(number, _)| self.register(number)).collect();
                self.guarded(self.nodes[line.node].args[0], line.copy).store(self.asm, piece, &args);
            }
        }
        self.free_registers(line);
        for number in line.last_uses() {
            self.slots.give_back(self.values[number].slot.take());
        }
    }

    fn guarded(&self, guard: Node, copy: usize) -> Guarded<'a> {
        let (Kind::Guard(group), Some(slot)) = (self.nodes[guard].kind, self.values[self.number(guard, copy)].slot)
        else {
            unreachable!("an access follows its guard")
        };
        Guarded { group: &self.groups[group], slot, lane: LANE_OF_COPY[copy] }
    }

    fn operation(&mut self, line: &Line, own: usize, mut opcode: Opcode, mut immediate: u8) {
        let mut args: SmallVec<[usize; 3]> = line.args.iter().map(|&(number, _)| number).collect();
        let is_held = |this: &Self, number: usize| this.values[number].register.is_some();
        let dies_held = |this: &Self, number: usize| is_held(this, number) && this.values[number].next_use == NEVER;
        if opcode.form == Form::Commutative && !is_held(self, args[0])
            || opcode.form == Form::Fused && (dies_held(self, args[1]) || !is_held(self, args[0]))
        {
            args.swap(0, 1);
        }
        let (source, operand) = match opcode.form {
            Form::Unary => (Ymm(0), self.operand(args[0])),
            Form::Shift(_) | Form::Extract => (Ymm(0), self.register(args[0]).into()),
            Form::Binary | Form::Commutative => (self.register(args[0]), self.operand(args[1])),
            Form::Blend => {
                immediate = self.register(args[2]).0 << 4;
                (self.register(args[0]), self.operand(args[1]))
            }
            Form::Fused => {
                if dies_held(self, args[0]) && !dies_held(self, args[2]) {
                    (opcode.byte, args) = (FMADD213, [args[1], args[2], args[0]].into());
                }
                let operands = (self.register(args[0]), self.operand(args[1]));
                self.overwrite(args[2], own);
                operands
            }
        };
        self.free_registers(line);
        let result = self.values[own].register.unwrap_or_else(|| self.define(own));
        match (opcode.form, operand) {
            (Form::Shift(digit), _) => self.asm.vex(opcode, digit, result.0, operand, immediate),
            (Form::Extract, Operand::Register(whole)) => self.asm.vex(opcode, whole, 0, result, immediate),
            _ => self.asm.vex(opcode, result.0, source.0, operand, immediate),
        }
    }

    /// Gives `own` a register that holds the value `old`.
    fn overwrite(&mut self, old: usize, own: usize) {
        let Value { register, home, next_use, .. } = self.values[old];
        if let Some(register) = register.filter(|_| next_use == NEVER) {
            self.values[old].register = None;
            return self.hold(own, register);
        }
        let (opcode, from) = register.map(|register| (MOVUPS, register.into())).or(home).expect("a value is somewhere");
        let copy = self.define(own);
        self.asm.unary(opcode, copy, from);
    }

    /// A value in a register or, if that is no worse, in memory.
    fn operand(&mut self, number: usize) -> Operand {
        let Value { register, home, next_use, .. } = self.values[number];
        let is_worth_holding = next_use != NEVER && self.holders.contains(&None);
        match (register, home) {
            (None, Some((MOVUPS, memory))) if !is_worth_holding => memory,
            _ => self.register(number).into(),
        }
    }

    fn register(&mut self, number: usize) -> Ymm {
        self.values[number].register.unwrap_or_else(|| {
            let (register, (opcode, memory)) =
                (self.define(number), self.values[number].home.expect("a value is somewhere"));
            self.asm.unary(opcode, register, memory);
            register
        })
    }

    /// Finds a register for a value. If none is free, it takes that of the value which is needed last.
    fn define(&mut self, number: usize) -> Ymm {
        let unlocked = (0..self.holders.len()).filter(|register| self.locked & 1 << register == 0).rev();
        let next_use = |&register: &usize| self.holders[register].map_or(NEVER, |held| self.values[held].next_use);
        let register = Ymm(unlocked.max_by_key(next_use).expect("no line needs all registers") as u8);
        if let Some(evicted) = self.holders[usize::from(register.0)] {
            let value = &mut self.values[evicted];
            value.register = None;
            if value.home.is_none() {
                let slot = abi::slot(*value.slot.insert(self.slots.take()));
                value.home = Some((MOVUPS, slot));
                self.asm.unary(MOVUPS_OUT, register, slot);
            }
        }
        self.hold(number, register);
        register
    }

    fn hold(&mut self, number: usize, register: Ymm) {
        (self.holders[usize::from(register.0)], self.values[number].register) = (Some(number), Some(register));
        self.locked |= 1 << register.0;
    }

    /// Before a part of the frame is overwritten, all copies fetch what they still need of it.
    fn rescue(&mut self, memory: Operand) {
        let is_there = |value: &Value| value.next_use != NEVER && value.home.is_some_and(|(_, home)| home == memory);
        let Some(first) = self.values.iter().position(is_there) else { return };
        for number in first..first + self.copies {
            self.register(number);
            self.values[number].home = None;
        }
    }

    fn free_registers(&mut self, line: &Line) {
        for number in line.last_uses() {
            if let Some(register) = self.values[number].register.take() {
                self.holders[usize::from(register.0)] = None;
                self.locked &= !(1 << register.0);
            }
        }
    }
}
