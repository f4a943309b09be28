//! Where an IR value is to be read, and how values are taken apart and put together.

use lanescope_ir::{GlobalId, Op, Value, pointer};

use super::{Selector, shifted};
use crate::backend::arguments::{ArgumentId, GIVEN_STACK_WORDS};
use crate::backend::convention::STACK_WORDS;
use crate::backend::mir::{Arg, Kind, Shape, Source, Temp};
use crate::backend::storage::{Home, PRIVATE_TAG, SHARED_TAG};
use crate::isa::{Opcode, ones};
use crate::kernel::{Buffer, Content};

pub(super) const ZERO_WORD: Source = Source::Constant(0, Shape::WORD);

pub(super) fn constant(bits: u64) -> Arg {
    Source::Constant(bits & u64::from(u32::MAX), Shape::WORD).into()
}

impl Selector<'_> {
    pub(super) fn source(&mut self, value: Value) -> Source {
        let shape = Shape::of(self.ir.ty(value));
        match self.ir.nodes[value].op {
            Op::Const(bits) => Source::Constant(bits, shape),
            Op::Given(GIVEN_STACK_WORDS) => Source::Registers(STACK_WORDS),
            Op::Given(number) => Source::Argument(ArgumentId::from_u32(number), 0, shape),
            Op::Function(function) => {
                let address = self.define(Kind::Address(function), Shape::WORD, []);
                self.pair([address, ZERO_WORD])
            }
            Op::Slot(slot) => {
                let offset = self.context.variables.offsets[slot];
                if !self.context.storage.has_helpers {
                    return Source::Constant(pointer::new(PRIVATE_TAG, offset.into()), shape);
                }
                let args = [constant(offset.into()), Source::Registers(STACK_WORDS).into(), shifted(2)];
                let low = self.compute(Opcode::Isub, Shape::WORD, args);
                self.pair([low, Source::Constant(pointer::new(PRIVATE_TAG, -1) >> 32, Shape::WORD)])
            }
            Op::Global(global) => match self.context.storage.homes[global] {
                Home::Shared(offset) => Source::Constant(pointer::new(SHARED_TAG, offset.into()), shape),
                Home::Private(offset) => Source::Constant(pointer::new(PRIVATE_TAG, offset.into()), shape),
                Home::Local { resource } => {
                    let offset = self.argument(Content::Local { resource }, Shape::WORD);
                    self.pair([offset, Source::Constant(pointer::new(SHARED_TAG, 0) >> 32, Shape::WORD)])
                }
                Home::Buffer(_) | Home::Unused => self.buffer(global, 0),
            },
            _ => self.sources[value].expect("a value is defined before it is used"),
        }
    }

    pub(super) fn arg(&mut self, value: Value) -> Arg {
        self.source(value).into()
    }

    fn argument(&mut self, content: Content, shape: Shape) -> Source {
        Source::Argument(self.context.arguments.id(content), 0, shape)
    }

    pub(super) fn buffer(&mut self, global: GlobalId, element: u32) -> Source {
        let buffer = match self.context.storage.homes[global] {
            Home::Buffer(Buffer::Resource { resource, .. }) => Buffer::Resource { resource, element },
            Home::Buffer(buffer) => buffer,
            _ => return Source::Constant(0, Shape::PAIR),
        };
        self.argument(Content::Address(buffer), Shape::PAIR)
    }

    /// A pair is taken apart at once, so that it need not outlive its use as a whole.
    pub(super) fn defined(&mut self, temp: Temp) -> Source {
        if self.function.temps[temp] == Shape::PAIR {
            let words = [0, 2].map(|first| self.define(Kind::Extract(first), Shape::WORD, [Source::Temp(temp).into()]));
            self.words.insert(temp, words);
        }
        Source::Temp(temp)
    }

    pub(super) fn words_of(&mut self, pair: Source) -> [Source; 2] {
        match pair {
            Source::Temp(temp) => self.words[&temp],
            _ => [0, 2].map(|first| self.part(pair, first, Shape::WORD)),
        }
    }

    pub(super) fn words(&mut self, value: Value) -> [Source; 2] {
        let pair = self.source(value);
        self.words_of(pair)
    }

    pub(super) fn pair(&mut self, words: [Source; 2]) -> Source {
        if let [Source::Constant(low, _), Source::Constant(high, _)] = words {
            return Source::Constant(high << 32 | low, Shape::PAIR);
        }
        let pair = self.collect(Shape::PAIR, &words);
        self.words.extend(pair.temp().map(|temp| (temp, words)));
        pair
    }

    pub(super) fn collect(&mut self, shape: Shape, parts: &[Source]) -> Source {
        let result = self.function.temps.push(shape);
        self.push(crate::backend::mir::Inst::new(
            Kind::Collect,
            &[result],
            parts.iter().map(|&part| part.into()),
            self.origin,
        ));
        Source::Temp(result)
    }

    /// The part of a value that starts at one of its halves.
    pub(super) fn part(&mut self, whole: Source, first: u16, shape: Shape) -> Source {
        match whole {
            _ if self.function.shape(whole) == shape => whole,
            Source::Constant(bits, _) => {
                Source::Constant(bits >> (16 * first) & u64::from(ones(16 * shape.halves() as u8)), shape)
            }
            Source::Argument(id, start, _) => Source::Argument(id, start + first, shape),
            Source::Registers(registers) => Source::Registers(shape.at(registers.file, registers.first + first)),
            Source::Temp(_) => self.define(Kind::Extract(first), shape, [whole.into()]),
        }
    }

    /// For operands that are only known to work as registers.
    pub(super) fn in_register(&mut self, source: Source) -> Arg {
        if source.temp().is_some() { source } else { self.collect(self.function.shape(source), &[source]) }.into()
    }
}
