//! Reads a kernel's record. Memory grows only with the bytes that are really there.

use std::sync::Arc;

use lanescope_ir::interface::{Count, Interface, Number, Passing, Place, Resource, SpecConstant};
use lanescope_ir::origin::{Location, SourceFile, SourcePosition};
use lanescope_ir::program::Variable;
use lanescope_source::Diagnostic;

use super::{FILES_AS_BEFORE, MAGIC, VERSION};
use crate::code::Shader;
use crate::container::damaged;
use crate::kernel::{Argument, Buffer, CodeOrigin, Content, FixedConstant, Kernel, SharedVariable, Static};

type Outcome<T> = Result<T, Diagnostic>;

/// The record must fit the shader that it came with, and `before` is the kernel of the previous shader.
/// The errors name no file.
pub(crate) fn decode(record: &[u8], shader: &Shader, before: Option<&Kernel>) -> Outcome<Kernel> {
    let mut reader = Reader { record, at: 0 };
    if reader.array()? != MAGIC {
        return Err(damaged("a kernel's record does not start with `LSKERNEL`"));
    }
    let kernel = match reader.u32()? {
        1 => reader.kernel(before)?,
        0 => return Err(damaged("a kernel's record has version 0")),
        version => {
            let message = format!("this agx-bin has format version {version}, and the newest known here is {VERSION}");
            return Err(Diagnostic::error(message).with_note("update Lanescope, or compile the source again"));
        }
    };
    if reader.at < record.len() {
        return Err(reader.fault(reader.at, "more than its last field"));
    }
    kernel.validate(shader).map_err(|cause| damaged(&format!("in the record of a kernel, {cause}")))?;
    Ok(kernel)
}

struct Reader<'b> {
    record: &'b [u8],
    at: usize,
}

/// The fields of a struct or tuple are read in the order in which they are written here.
impl<'b> Reader<'b> {
    fn kernel(&mut self, before: Option<&Kernel>) -> Outcome<Kernel> {
        let (entry, workgroup_size) = (self.text()?, [self.u32()?, self.u32()?, self.u32()?]);
        let (resources, variables) = (self.list(Self::resource)?, self.list(Self::variable)?);
        let (constants, unset_constants) = (self.list(Self::fixed_constant)?, self.list(Self::unset_constant)?);
        Ok(Kernel {
            interface: Interface {
                entry,
                workgroup_size,
                subgroup_size: 32,
                resources,
                unset_constants,
                divided_constants: Vec::new(),
            },
            variables,
            constants,
            arguments: self.list(|it| Ok(Argument { offset: it.u32()?, content: it.content()? }))?,
            statics: self.list(Self::static_variable)?,
            shared: self.list(|it| Ok(SharedVariable { name: it.text()?, offset: it.u32()?, size: it.u32()? }))?,
            files: self.files(before)?,
            origins: self.list(|it| Ok(CodeOrigin { offset: it.u32()?, locations: it.list(Self::location)? }))?,
        })
    }

    fn files(&mut self, before: Option<&Kernel>) -> Outcome<Arc<[SourceFile]>> {
        let start = self.at;
        if self.u32()? == FILES_AS_BEFORE {
            let files = before.map(|before| Arc::clone(&before.files));
            return files.ok_or_else(|| self.fault(start, "the files of the kernel before it, and there is none"));
        }
        self.at = start;
        self.list(|it| Ok(SourceFile { name: it.text()?, text: it.option(Self::text)? })).map(Arc::from)
    }

    fn resource(&mut self) -> Outcome<Resource> {
        let place = match self.u8()? {
            1 => Place::Binding { set: self.u32()?, binding: self.u32()?, count: Count::One },
            2 => Place::Binding { set: self.u32()?, binding: self.u32()?, count: Count::Array(self.u32()?) },
            3 => Place::Binding { set: self.u32()?, binding: self.u32()?, count: Count::Unsized },
            4 => Place::PushConstants { size: self.u32()? },
            5 => Place::PushReference { offset: self.u32()? },
            6 => Place::Argument { index: self.u32()?, passing: Passing::Buffer },
            7 => Place::Argument { index: self.u32()?, passing: Passing::Local },
            8 => Place::Argument {
                index: self.u32()?,
                passing: Passing::Value { size: self.u32()?, padding: self.u32()? },
            },
            9 => Place::MetalBuffer { index: self.u32()? },
            10 => Place::Threadgroup { index: self.u32()? },
            11 => Place::Member { holder: self.u32()?, offset: self.u32()? },
            12 => Place::MetalHandle { index: self.u32()? },
            13 => Place::Argument { index: self.u32()?, passing: Passing::Handle },
            tag => return Err(self.unknown(tag, "a place")),
        };
        let resource = Resource::new(place, self.list(Self::text)?, self.number()?);
        Ok(Resource { used: self.flag()?, ..resource })
    }

    fn variable(&mut self) -> Outcome<Variable> {
        Ok(Variable { name: self.text()?, size: 0, members: self.list(|it| Ok((it.u64()?, it.text()?)))? })
    }

    fn fixed_constant(&mut self) -> Outcome<FixedConstant> {
        let (id, name) = (self.option(Self::u32)?, self.option(Self::text)?);
        Ok(FixedConstant { id, name, number: self.number()?, bits: self.u64()? })
    }

    fn unset_constant(&mut self) -> Outcome<SpecConstant> {
        let (id, name) = (self.u32()?, self.option(Self::text)?);
        Ok(SpecConstant { id, name, number: self.number()?, result: 0, tells_of: None })
    }

    fn static_variable(&mut self) -> Outcome<Static> {
        let (name, size, bytes) = (self.text()?, self.u64()?, self.bytes()?.to_vec());
        Ok(Static { name, size, bytes, addresses: self.list(|it| Ok((it.u32()?, it.buffer()?)))? })
    }

    fn number(&mut self) -> Outcome<Option<Number>> {
        Ok(Some(match self.u8()? {
            0 => return Ok(None),
            1 => Number::U8,
            2 => Number::I8,
            3 => Number::U16,
            4 => Number::I16,
            5 => Number::U32,
            6 => Number::I32,
            7 => Number::U64,
            8 => Number::I64,
            9 => Number::F16,
            10 => Number::F32,
            11 => Number::F64,
            tag => return Err(self.unknown(tag, "a type")),
        }))
    }

    fn content(&mut self) -> Outcome<Content> {
        Ok(match self.u8()? {
            1 => Content::Address(self.buffer()?),
            2 => Content::Size(self.buffer()?),
            3 => Content::Data { resource: self.u32()?, offset: self.u32()?, bytes: self.u8()?, needed: self.flag()? },
            4 => Content::Constant { bits: self.u32()?, bytes: self.u8()? },
            5 => Content::GroupCount(self.u8()?),
            6 => Content::Local { resource: self.u32()? },
            tag => return Err(self.unknown(tag, "an argument")),
        })
    }

    fn buffer(&mut self) -> Outcome<Buffer> {
        Ok(match self.u8()? {
            1 => Buffer::Resource { resource: self.u32()?, element: self.u32()? },
            2 => Buffer::Table { resource: self.u32()? },
            3 => Buffer::Static(self.u32()?),
            4 => Buffer::Arguments,
            tag => return Err(self.unknown(tag, "a buffer")),
        })
    }

    fn location(&mut self) -> Outcome<Location> {
        Ok(Location {
            offset: self.u32()?,
            function: self.option(Self::text)?,
            source: self.option(|it| Ok(SourcePosition { file: it.u32()?, line: it.u32()?, column: it.u32()? }))?,
        })
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.u32()? {
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn option<T>(&mut self, read: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<Option<T>> {
        self.flag()?.then(|| read(self)).transpose()
    }

    fn flag(&mut self) -> Outcome<bool> {
        match self.u8()? {
            0 => Ok(false),
            1 => Ok(true),
            tag => Err(self.unknown(tag, "a flag")),
        }
    }

    fn text(&mut self) -> Outcome<String> {
        let start = self.at;
        str::from_utf8(self.bytes()?).map(str::to_owned).map_err(|_| self.fault(start, "a text that is not UTF-8"))
    }

    fn bytes(&mut self) -> Outcome<&'b [u8]> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    fn u8(&mut self) -> Outcome<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn u32(&mut self) -> Outcome<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Outcome<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn array<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    fn take(&mut self, length: usize) -> Outcome<&'b [u8]> {
        let bytes = self.record[self.at..].get(..length);
        let bytes = bytes.ok_or_else(|| self.fault(self.at, "a field that runs past its end"))?;
        self.at += length;
        Ok(bytes)
    }

    /// About the byte that was read last.
    fn unknown(&self, tag: u8, what: &str) -> Diagnostic {
        self.fault(self.at - 1, &format!("the unknown tag {tag} for {what}"))
    }

    fn fault(&self, at: usize, what: &str) -> Diagnostic {
        damaged(&format!("a kernel's record of {} bytes has, at offset {at}, {what}", self.record.len()))
    }
}
