//! Turns an allocated function into a list of machine instructions.
//!
//! `frame` adds what starts and ends it, `scopes` and `control` turn its branches into masks, and `moves` its copies
//! into instructions. `tidy` and `waits` then work on the list.

mod control;
mod frame;
mod moves;
mod scopes;
mod tidy;
mod waits;

use lanescope_ir::{Error, FunctionId, Origin};
use smallvec::SmallVec;

pub(super) use self::frame::Duties;
use self::frame::Frame;
use self::moves::{From, Move};
use super::allocate::Allocation;
use super::convention::{self, CALL_TARGET};
use super::instructions;
use super::mir::{Arg, Function, Inst, Kind, Place, Shape, Source, Temp};
use crate::isa::{File, Opcode, Operand, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(pub usize);

#[derive(Clone, Debug)]
pub(super) enum Item {
    Machine {
        opcode: Opcode,
        saturates: bool,
        operands: SmallVec<[Operand<'static>; 6]>,
    },
    /// Registers to or from a fixed place in the frame.
    Stack {
        is_load: bool,
        registers: Registers,
        offset: u32,
    },
    Push(u32),
    Pop(u32),
    Label(Label),
    /// If no lane is active. Leaving it out changes no result.
    Skip(Label),
    /// If any lane is active.
    Repeat(Label),
    Call(FunctionId),
    Address(Registers, FunctionId),
}

pub(super) struct Listing {
    pub items: Vec<(Item, Origin)>,
    pub labels: usize,
}

pub(super) fn emit(allocation: &Allocation, duties: Duties) -> Result<Listing, Error> {
    let mut emitter = Emitter {
        allocation,
        function: &allocation.function,
        frame: Frame::new(allocation, duties)?,
        listing: Listing { items: Vec::new(), labels: 0 },
        origin: Origin::default(),
    };
    control::blocks(&mut emitter)?;
    let mut listing = emitter.listing;
    tidy::tidy(&mut listing);
    waits::insert(&mut listing);
    Ok(listing)
}

impl Item {
    pub(super) fn machine(opcode: Opcode, operands: &[Operand<'static>]) -> Self {
        Self::Machine { opcode, saturates: false, operands: operands.into() }
    }

    /// As a machine instruction, if it is one that names no other place in the code.
    pub(super) fn spelled(&self) -> Option<Self> {
        let counter = Operand::Registers(convention::COUNTER);
        Some(match *self {
            Self::Machine { .. } => self.clone(),
            Self::Stack { is_load, registers, offset } => {
                stack_access(is_load, registers, Operand::Integer(offset.into()))
            }
            Self::Push(levels) => Self::machine(Opcode::PushExec, &[counter, Operand::Integer(levels.into())]),
            Self::Pop(levels) => Self::machine(Opcode::PopExec, &[counter, Operand::Integer(levels.into())]),
            _ => return None,
        })
    }
}

fn stack_access(is_load: bool, registers: Registers, offset: Operand<'static>) -> Item {
    let layout = instructions::layout(2 * registers.width as u32, registers.count);
    let (opcode, operands) =
        instructions::stack_access(is_load, layout, Operand::Registers(registers), offset, |same| same);
    Item::machine(opcode, &operands)
}

struct Emitter<'a> {
    allocation: &'a Allocation,
    function: &'a Function,
    frame: Frame,
    listing: Listing,
    origin: Origin,
}

impl Emitter<'_> {
    fn push(&mut self, item: Item) {
        self.listing.items.push((item, self.origin));
    }

    fn machine(&mut self, opcode: Opcode, operands: &[Operand<'static>]) {
        self.push(Item::machine(opcode, operands));
    }

    fn set(&mut self, registers: Registers, bits: u32) {
        self.push(moves::immediate(registers, bits));
    }

    fn label(&mut self) -> Label {
        self.listing.labels += 1;
        Label(self.listing.labels - 1)
    }

    fn registers(&self, temp: Temp) -> Registers {
        let Place::Register(first) = self.allocation.place(temp) else { unreachable!("spilled operands are reloaded") };
        self.function.temps[temp].at(File::General, first)
    }

    fn operand(&self, inst: &Inst, arg: Arg) -> Operand<'static> {
        match arg {
            Arg::Result => Operand::Registers(self.registers(inst.results[0])),
            Arg::Read(Source::Temp(temp), modifiers) => {
                Operand::Registers(Registers { modifiers, ..self.registers(temp) })
            }
            Arg::Read(Source::Registers(registers), modifiers) => {
                Operand::Registers(Registers { modifiers, ..registers })
            }
            Arg::Read(..) => unreachable!("operands have been legalized"),
            Arg::Fixed(operand) => operand,
        }
    }

    /// Any but the jumps and branches.
    fn instruction(&mut self, inst: &Inst) {
        self.origin = inst.origin;
        match inst.kind {
            Kind::Machine { opcode, saturates } => {
                let operands = inst.args.iter().map(|&arg| self.operand(inst, arg));
                let operands = operands.filter(|&operand| operand != Operand::Omitted).collect();
                self.push(Item::Machine { opcode, saturates, operands });
            }
            Kind::Collect | Kind::Extract(_) => {
                let (to, shape) = (self.allocation.place(inst.results[0]), self.function.temps[inst.results[0]]);
                let moves = self.function.pieces(inst).map(|(source, start)| match u16::try_from(start) {
                    Ok(start) if inst.kind == Kind::Collect => self.copy(to.plus(start), source),
                    _ => Move { to, from: self.from(source).plus(start.unsigned_abs() as u16), shape },
                });
                self.moves(&moves.collect::<Vec<_>>());
            }
            Kind::Address(function) => self.push(Item::Address(self.registers(inst.results[0]), function)),
            Kind::Enter => {
                self.prologue();
                self.receive(&inst.results, self.frame.bytes);
            }
            Kind::Call(callee) => self.call(inst, callee),
            Kind::Return => {
                let moves = self.passing(&inst.sources().collect::<Vec<_>>(), self.frame.bytes);
                self.moves(&moves);
                self.epilogue();
            }
            Kind::Jump | Kind::Branch(_) => {}
        }
    }

    fn call(&mut self, inst: &Inst, callee: Option<FunctionId>) {
        let sources: Vec<_> = inst.sources().collect();
        let (target, args) = sources.split_at(callee.is_none().into());
        let mut moves = self.passing(args, 0);
        moves.extend(target.iter().map(|&target| self.copy(Place::Register(CALL_TARGET.first), target)));
        self.moves(&moves);
        self.push(Item::Push(2));
        self.push(
            callee.map_or_else(|| Item::machine(Opcode::CallRegister, &[Operand::Registers(CALL_TARGET)]), Item::Call),
        );
        self.push(Item::Pop(2));
        self.receive(&inst.results, 0);
    }

    /// The caller's frame starts `base` bytes up the stack.
    fn crossing(shapes: impl Iterator<Item = Shape>, base: u32) -> impl Iterator<Item = Place> {
        let shifted = move |place| if let Place::Stack(offset) = place { Place::Stack(base + offset) } else { place };
        convention::crossing(shapes).0.into_iter().map(shifted)
    }

    fn passing(&self, sources: &[Source], base: u32) -> Vec<Move> {
        let places = Self::crossing(sources.iter().map(|&source| self.function.shape(source)), base);
        places.zip(sources).map(|(place, &source)| self.copy(place, source)).collect()
    }

    fn receive(&mut self, temps: &[Temp], base: u32) {
        let places = Self::crossing(temps.iter().map(|&temp| self.function.temps[temp]), base);
        let arriving = places.zip(temps).filter(|&(_, &temp)| self.allocation.is_read.contains(temp));
        let moves = arriving.map(|(place, &temp)| Move {
            to: self.allocation.place(temp),
            from: From::Place(place),
            shape: self.function.temps[temp],
        });
        self.moves(&moves.collect::<Vec<_>>());
    }

    fn from(&self, source: Source) -> From {
        match source {
            Source::Temp(temp) => From::Place(self.allocation.place(temp)),
            Source::Constant(bits, _) => From::Constant(bits),
            Source::Registers(registers) => From::Fixed(registers.file, registers.first),
            Source::Argument(..) => unreachable!("arguments have been placed"),
        }
    }

    fn copy(&self, to: Place, source: Source) -> Move {
        Move { to, from: self.from(source), shape: self.function.shape(source) }
    }

    fn moves(&mut self, moves: &[Move]) {
        for item in moves::resolve(moves) {
            self.push(item);
        }
    }
}
