//! Turns the instructions of a region into a graph. Values stay in it, and only those that outlive the region go back to
//! the frame.

use std::mem::offset_of;

use lanescope_ir::Type;
use lanescope_ir::scalar::ScalarOp;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::graph::{Graph, Kind, Node, Piece, Place};
use super::groups::{Constants, Group, Member};
use super::lanes::{EVEN, LANE_NUMBERS, Lanes, ODD, Vectors};
use super::opcodes::{PBROADCASTD, PBROADCASTQ, PCMPEQD, PSLLD, PSRAD, PSUBD, PXOR};
use super::operations::compute;
use super::x86::{VECTOR_BYTES, VECTOR_LANES};
use crate::code::{IndexKind, Inst, Meaning, Pattern, Work};
use crate::mask::LANES;
use crate::seats::Seats;
use crate::vector::Reg;

/// The instructions of a region, and what is known of each.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub insts: &'a [Inst],
    pub meanings: &'a [Meaning],
    pub members: &'a [Option<Member>],
    pub constants: &'a Constants,
}

struct Translator<'a> {
    g: Graph,
    stretch: Stretch<'a>,
    groups: &'a [Group],
    guards: Vec<Option<Node>>,
    /// What the registers hold that the region has written.
    written: FxHashMap<Reg, Lanes>,
    /// Those that it has read before that.
    inputs: FxHashSet<Reg>,
    /// The words that stores have gathered for their rows, by group and displacement.
    stored: FxHashMap<(usize, i32), Node>,
    /// If a guard fails, the interpreter starts its vector again. So what it must not see waits for the last guard.
    postponed: Vec<(Kind, Vectors)>,
}

/// Gives the graph, and the registers that it writes.
pub(super) fn translate(stretch: Stretch, groups: &[Group]) -> (Graph, Vec<(Reg, Type)>) {
    let mut this = Translator {
        g: Graph::default(),
        stretch,
        groups,
        guards: vec![None; groups.len()],
        written: FxHashMap::default(),
        inputs: FxHashSet::default(),
        stored: FxHashMap::default(),
        postponed: Vec::new(),
    };
    let (mut outputs, end) = (Vec::new(), stretch.meanings.last().map_or(0, |last| last.time));
    for (position, (inst, meaning)) in stretch.insts.iter().zip(stretch.meanings).enumerate() {
        if let Some((value, ty)) = this.instruction(inst, meaning.work, stretch.members[position]) {
            this.written.insert(inst.result, value);
            if meaning.last_read > end && stretch.insts[position + 1..].iter().all(|later| later.result != inst.result)
            {
                this.output(inst.result, ty, value);
                outputs.push((inst.result, ty));
            }
        }
    }
    (this.g, outputs)
}

fn place(reg: Reg, bytes: u8, vector: u8) -> Place {
    Place { offset: reg.offset() as i32 + i32::from(vector) * VECTOR_BYTES, lane_bytes: bytes }
}

impl Translator<'_> {
    fn instruction(&mut self, inst: &Inst, work: Work, member: Option<Member>) -> Option<(Lanes, Type)> {
        Some(match work {
            Work::Scalar(op, types, to) => {
                let types = types.iter().take_while(|&&ty| ty != Type::Void);
                let args: SmallVec<[_; 3]> =
                    types.clone().zip(inst.args).map(|(&ty, reg)| self.read(reg, ty)).collect();
                (compute(&self.g, op, *types.last()?, to, &args).expect("the region was cut before any other"), to)
            }
            Work::Spread(ty) => (self.read(inst.args[0], ty), ty),
            Work::Move(ty) => {
                let (new, old) = (self.read(inst.args[0], ty), self.read(inst.result, ty));
                (self.g.select(self.g.flags(None), new, old), ty)
            }
            Work::LocalId | Work::WorkgroupId => {
                let rows = if work == Work::LocalId { offset_of!(Seats, local) } else { offset_of!(Seats, group_id) };
                let offset = rows + inst.immediates[0] as usize * size_of::<[u32; LANES]>();
                (Lanes::Words(self.g.push(Kind::Seat(offset as i32), &[])), Type::I32)
            }
            Work::Load(ty, _) => (self.load(&member?), ty),
            Work::Store(ty, _) => {
                let value = self.read(inst.args[3], ty);
                self.store(&member?, value);
                return None;
            }
        })
    }

    fn read(&mut self, reg: Reg, ty: Type) -> Lanes {
        let (g, offset, bytes) = (&self.g, reg.offset() as i32, ty.bytes() as u8);
        if let Some(&bits) = self.stretch.constants.get(&reg) {
            return g.constant(ty, bits);
        }
        if reg.is_uniform() {
            let everywhere = |broadcast| g.push(Kind::Uniform(offset, broadcast), &[]);
            return match ty.bits() {
                1 => Lanes::Words(g.with(PSRAD, &[g.with(PSLLD, &[everywhere(PBROADCASTD)], 31)], 31)),
                64 => Lanes::Quads([everywhere(PBROADCASTQ); 2]),
                _ => Lanes::Words(everywhere(PBROADCASTD)),
            };
        }
        if let Some(&value) = self.written.get(&reg) {
            return value;
        }
        self.inputs.insert(reg);
        if ty == Type::Bool {
            return Lanes::Words(g.flags(Some(offset)));
        }
        g.unpacked(bytes, |vector| g.push(Kind::Input(place(reg, bytes, vector)), &[]))
    }

    fn output(&mut self, reg: Reg, ty: Type, value: Lanes) {
        let (is_harmless, bytes) = (!self.inputs.contains(&reg), ty.bytes() as u8);
        for (number, vector) in self.g.packed(value, if ty == Type::Bool { 4 } else { bytes }).into_iter().enumerate() {
            let kind = match ty {
                Type::Bool => Kind::OutputFlags(reg.offset() as i32),
                _ => Kind::Output(place(reg, bytes, number as u8)),
            };
            if is_harmless {
                self.g.push(kind, &[vector]);
            } else {
                self.after_guards(kind, Vectors::from_slice(&[vector]));
            }
        }
    }

    fn after_guards(&mut self, kind: Kind, args: Vectors) {
        self.postponed.push((kind, args));
        self.catch_up();
    }

    fn catch_up(&mut self) {
        if self.guards.iter().all(Option::is_some) {
            for (kind, args) in self.postponed.drain(..) {
                self.g.push(kind, &args);
            }
        }
    }

    /// The number of a member's group, and its guard.
    fn guard(&mut self, member: &Member) -> (usize, Node) {
        let number = self.groups.iter().position(|group| group.key == member.key).expect("each member has a group");
        if let Some(guard) = self.guards[number] {
            return (number, guard);
        }
        let (index, g) = (self.index(member), &self.g);
        let deviation = |level| g.op(PXOR, &[level, g.op(PBROADCASTD, &[level])]);
        let deviation = match self.groups[number].pattern {
            Pattern::Equal => Some(deviation(index)),
            Pattern::Consecutive => Some(deviation(g.op(PSUBD, &[index, g.push(Kind::Constant(LANE_NUMBERS), &[])]))),
            Pattern::Scattered => None,
        };
        let guard = g.push(Kind::Guard(number), &[index].into_iter().chain(deviation).collect::<Vectors>());
        self.guards[number] = Some(guard);
        self.catch_up();
        (number, guard)
    }

    /// An index that does not fit in 32 bits becomes `i32::MIN`, which no window holds.
    fn index(&mut self, &Member { key, .. }: &Member) -> Node {
        if key.kind != IndexKind::Wide {
            let index = self.read(key.index.0, Type::I32);
            return self.g.as_words(index);
        }
        let (terms, g) = ([key.index.0, key.bias].map(|reg| self.read(reg, Type::I64)), &self.g);
        let sum = compute(g, ScalarOp::Add, Type::I64, Type::I64, &terms).filter(|_| key.bias != Reg::ZERO);
        let parts = [0, 1].map(|part| g.part(sum.unwrap_or(terms[0]), part));
        let (low, high) = (g.narrowed(parts, EVEN), g.narrowed(parts, ODD));
        g.choose(g.op(PCMPEQD, &[high, g.with(PSRAD, &[low], 31)]), low, g.words(1 << 31))
    }

    fn load(&mut self, member: &Member) -> Lanes {
        let (number, guard) = self.guard(member);
        let (g, group) = (&self.g, &self.groups[number]);
        let piece = group.piece_of(member.piece);
        let relative = Piece { displacement: piece.displacement - group.start(), ..piece };
        let vector = |vector| g.push(Kind::Load(relative, vector), &[guard]);
        if piece == member.piece {
            return g.unpacked(piece.bytes, vector);
        }
        let rows: Vectors = (0..usize::from(piece.bytes) * VECTOR_LANES / VECTOR_BYTES as usize)
            .map(|number| vector(number as u8))
            .collect();
        Lanes::Words(g.columns(&rows)[(member.piece.displacement - piece.displacement) as usize / 4])
    }

    fn store(&mut self, member: &Member, value: Lanes) {
        let (number, guard) = self.guard(member);
        let (g, group) = (&self.g, &self.groups[number]);
        let piece = group.piece_of(member.piece);
        let mut args = g.packed(value, member.piece.bytes);
        if piece != member.piece {
            self.stored.insert((number, member.piece.displacement), args[0]);
            let words = (0..piece.bytes).step_by(4).map(|at| (number, piece.displacement + i32::from(at)));
            let Some(columns) = words.map(|word| self.stored.get(&word).copied()).collect::<Option<Vectors>>() else {
                return;
            };
            args = g.rows(&columns);
        }
        args.insert(0, guard);
        self.after_guards(Kind::Store(Piece { displacement: piece.displacement - group.start(), ..piece }), args);
    }
}
