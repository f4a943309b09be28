//! The values of constant expressions: an interpreter for a [`Program`].
//!
//! An object is a tree of values and a pointer is a path into one, so there are no bytes to reinterpret and every
//! access is checked. Nothing is prepared ahead, since most expressions that are tried fail at their first load.

mod arithmetic;
mod expression;
mod float;
mod functions;
mod memory;
mod pointer;
mod statement;
#[cfg(test)]
mod tests;
mod value;

use std::fmt;

use rustc_hash::FxHashMap;

pub(crate) use self::float::{float_bits, float_value};
use self::memory::Slot;
use self::value::Value;
use crate::limits;
use crate::program::{Constant, ExprId, FunctionId, LocalId, Program};
use crate::text::Span;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It calls a `constexpr` function whose body has not been checked yet.
    NeedsBody(FunctionId),
    /// It depends on a function constant.
    FunctionConstant,
    /// The reason is a clause such as "it divides by zero".
    NotConstant(Span, &'static str),
    Limit(Span, Excess),
}

/// What an evaluation has too many of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Steps,
    Calls,
    Levels,
    Elements,
}

impl fmt::Display for Excess {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Steps => write!(formatter, "it takes too many steps"),
            Self::Calls => write!(formatter, "its calls are nested more than {} deep", limits::CONSTANT_CALL_DEPTH),
            Self::Levels => write!(formatter, "its operations are nested more than {} deep", limits::CONSTANT_DEPTH),
            Self::Elements => {
                write!(formatter, "it fills an array of more than {} elements", limits::CONSTANT_ELEMENTS)
            }
        }
    }
}

type Result<T> = std::result::Result<T, Stop>;

/// Each step takes one unit of fuel, and a copy one for each part. Equal values give equal constants.
pub(crate) fn evaluate(program: &Program, expr: ExprId, fuel: &mut u64) -> Result<Constant> {
    let (ty, span) = (program.exprs[expr].ty, program.exprs[expr].span);
    let mut machine =
        Machine { program, fuel, span, slots: Vec::new(), frame: Frame::default(), calls: 0, serial: 0, depth: 0 };
    let value = machine.value(expr)?;
    machine.export(&value, ty)
}

struct Machine<'a> {
    program: &'a Program,
    fuel: &'a mut u64,
    /// Of the innermost expression that is being evaluated.
    span: Span,
    /// The variables of all running calls.
    slots: Vec<Slot>,
    frame: Frame,
    calls: usize,
    /// The number of slots that have been made.
    serial: u64,
    depth: u32,
}

/// What belongs to one call.
#[derive(Default)]
struct Frame {
    slots: FxHashMap<LocalId, usize>,
    kept: FxHashMap<ExprId, Value>,
}

impl Machine<'_> {
    fn refuse(&self, why: &'static str) -> Stop {
        Stop::NotConstant(self.span, why)
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        spend(self.fuel, steps, self.span)
    }

    /// Takes one step, one level further down.
    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        if self.depth == limits::CONSTANT_DEPTH {
            return Err(Stop::Limit(self.span, Excess::Levels));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}

fn spend(fuel: &mut u64, steps: u64, span: Span) -> Result<()> {
    let left = fuel.checked_sub(steps);
    *fuel = left.unwrap_or(0);
    left.map(drop).ok_or(Stop::Limit(span, Excess::Steps))
}
