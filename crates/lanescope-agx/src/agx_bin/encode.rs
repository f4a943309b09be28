//! Writes the newest version of a kernel's record.

use std::sync::Arc;

use lanescope_ir::interface::{Count, Number, Passing, Place, Resource};
use lanescope_ir::origin::Location;

use super::{FILES_AS_BEFORE, MAGIC, VERSION};
use crate::kernel::{Buffer, Content, Kernel};

/// `before` is the kernel of the previous shader.
pub(super) fn encode(kernel: &Kernel, before: Option<&Kernel>) -> Vec<u8> {
    let Kernel { interface, arguments, statics, shared, origins, files, variables, constants } = kernel;
    let mut out = Writer(MAGIC.to_vec());
    out.u32(VERSION).text(&interface.entry).words(&interface.workgroup_size);
    out.list(&interface.resources, Writer::resource);
    out.list(variables, |out, variable| {
        out.text(&variable.name).list(&variable.members, |out, (offset, name)| out.u64(*offset).text(name))
    });
    out.list(constants, |out, constant| {
        out.option(constant.id, Writer::u32).option(constant.name.as_deref(), Writer::text);
        out.number(constant.number).u64(constant.bits)
    });
    out.list(&interface.unset_constants, |out, constant| {
        out.u32(constant.id).option(constant.name.as_deref(), Writer::text).number(constant.number)
    });
    out.list(arguments, |out, argument| out.u32(argument.offset).content(argument.content));
    out.list(statics, |out, variable| {
        out.text(&variable.name).u64(variable.size).bytes(&variable.bytes);
        out.list(&variable.addresses, |out, &(offset, buffer)| out.u32(offset).buffer(buffer))
    });
    out.list(shared, |out, variable| out.text(&variable.name).u32(variable.offset).u32(variable.size));
    if !files.is_empty() && before.is_some_and(|before| Arc::ptr_eq(&before.files, files)) {
        out.u32(FILES_AS_BEFORE);
    } else {
        out.list(files, |out, file| out.text(&file.name).option(file.text.as_deref(), Writer::text));
    }
    out.list(origins, |out, origin| out.u32(origin.offset).list(&origin.locations, Writer::location));
    out.0
}

struct Writer(Vec<u8>);

impl Writer {
    fn resource(&mut self, resource: &Resource) -> &mut Self {
        match resource.place {
            Place::Binding { set, binding, count: Count::One } => self.u8(1).words(&[set, binding]),
            Place::Binding { set, binding, count: Count::Array(length) } => self.u8(2).words(&[set, binding, length]),
            Place::Binding { set, binding, count: Count::Unsized } => self.u8(3).words(&[set, binding]),
            Place::PushConstants { size } => self.u8(4).u32(size),
            Place::PushReference { offset } => self.u8(5).u32(offset),
            Place::Argument { index, passing: Passing::Buffer } => self.u8(6).u32(index),
            Place::Argument { index, passing: Passing::Local } => self.u8(7).u32(index),
            Place::Argument { index, passing: Passing::Value { size, padding } } => {
                self.u8(8).words(&[index, size, padding])
            }
            Place::MetalBuffer { index } => self.u8(9).u32(index),
            Place::Threadgroup { index } => self.u8(10).u32(index),
            Place::Member { holder, offset } => self.u8(11).words(&[holder, offset]),
            Place::MetalHandle { index } => self.u8(12).u32(index),
            Place::Argument { index, passing: Passing::Handle } => self.u8(13).u32(index),
        };
        self.list(&resource.names, |out, name| out.text(name)).number(resource.element).u8(resource.used.into())
    }

    fn number(&mut self, number: Option<Number>) -> &mut Self {
        self.u8(match number {
            None => 0,
            Some(Number::U8) => 1,
            Some(Number::I8) => 2,
            Some(Number::U16 | Number::BF16) => 3,
            Some(Number::I16) => 4,
            Some(Number::U32) => 5,
            Some(Number::I32) => 6,
            Some(Number::U64) => 7,
            Some(Number::I64) => 8,
            Some(Number::F16) => 9,
            Some(Number::F32) => 10,
            Some(Number::F64) => 11,
        })
    }

    fn content(&mut self, content: Content) -> &mut Self {
        match content {
            Content::Address(buffer) => self.u8(1).buffer(buffer),
            Content::Size(buffer) => self.u8(2).buffer(buffer),
            Content::Data { resource, offset, bytes, needed } => {
                self.u8(3).words(&[resource, offset]).u8(bytes).u8(needed.into())
            }
            Content::Constant { bits, bytes } => self.u8(4).u32(bits).u8(bytes),
            Content::GroupCount(axis) => self.u8(5).u8(axis),
            Content::Local { resource } => self.u8(6).u32(resource),
        }
    }

    fn buffer(&mut self, buffer: Buffer) -> &mut Self {
        match buffer {
            Buffer::Resource { resource, element } => self.u8(1).words(&[resource, element]),
            Buffer::Table { resource } => self.u8(2).u32(resource),
            Buffer::Static(index) => self.u8(3).u32(index),
            Buffer::Arguments => self.u8(4),
        }
    }

    fn location(&mut self, location: &Location) -> &mut Self {
        self.u32(location.offset).option(location.function.as_deref(), Self::text);
        self.option(location.source, |out, position| out.words(&[position.file, position.line, position.column]))
    }

    fn list<T>(&mut self, items: &[T], write: impl for<'w> Fn(&'w mut Self, &T) -> &'w mut Self) -> &mut Self {
        items.iter().fold(self.u32(items.len() as u32), write)
    }

    fn option<T>(&mut self, item: Option<T>, write: impl Fn(&mut Self, T) -> &mut Self) -> &mut Self {
        match item {
            Some(item) => write(self.u8(1), item),
            None => self.u8(0),
        }
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.u32(bytes.len() as u32).put(bytes)
    }

    fn words(&mut self, words: &[u32]) -> &mut Self {
        words.iter().copied().fold(self, Self::u32)
    }

    fn u8(&mut self, number: u8) -> &mut Self {
        self.put(&[number])
    }

    fn u32(&mut self, number: u32) -> &mut Self {
        self.put(&number.to_le_bytes())
    }

    fn u64(&mut self, number: u64) -> &mut Self {
        self.put(&number.to_le_bytes())
    }

    fn put(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }
}
