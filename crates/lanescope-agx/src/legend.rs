//! The comments without which the code of a compiled kernel cannot be read: its uniforms, and its source lines.

use std::sync::Arc;

use lanescope_ir::interface::{Interface, Number, Place};
use lanescope_launch::number::Value;
use lanescope_source::numbered_lines;
use rustc_hash::FxHashMap;

use crate::agx_bin::is_array;
use crate::isa::{File, Registers, Width};
use crate::kernel::{Argument, Buffer, Content, Kernel, UNIFORM_BYTES};

/// A name or a line is cut here. Generated source may have all its text in one line, which is quoted many times.
const MOST_CHARACTERS: usize = 200;

/// The lines of comment below the title of a kernel's entry point, without their `#`: its name, what each uniform
/// holds, and its variables in threadgroup memory.
pub fn legend(kernel: &Kernel) -> Vec<String> {
    let mut title = format!("kernel `{}`", printable(&kernel.interface.entry));
    if let size @ [x, y, z] = kernel.interface.workgroup_size
        && size != Interface::OPEN_SIZE
    {
        title = format!("{title}, for threadgroups of {x},{y},{z}");
    }
    let mut lines = vec![title, "This is the code of Lanescope's compiler, not of Apple's.".to_owned()];
    let arguments = kernel.arguments.iter().map(|&argument| (home(argument), meaning(kernel, argument.content)));
    let arguments: Vec<_> = arguments.collect();
    let width = arguments.iter().map(|(home, _)| home.len()).max().unwrap_or(0);
    lines.extend(arguments.iter().map(|(home, meaning)| format!("{home:width$} {meaning}")));
    lines.extend(kernel.shared.iter().map(|variable| {
        let (name, size, offset) = (printable(&variable.name), variable.size, variable.offset);
        format!("`{name}` has {size} bytes of threadgroup memory from offset {offset}")
    }));
    lines
}

/// The uniforms that hold an argument, or else its place in the block.
fn home(Argument { offset, content }: Argument) -> String {
    let bytes = content.bytes();
    if offset + bytes > UNIFORM_BYTES {
        return format!("arguments+{offset}");
    }
    let (width, count) =
        if bytes.is_multiple_of(4) { (Width::Word, bytes / 4) } else { (Width::Half, bytes.div_ceil(2)) };
    Registers::new(File::Uniform, width, offset as u16 / 2, count as u8).to_string()
}

fn meaning(kernel: &Kernel, content: Content) -> String {
    match content {
        Content::Address(buffer) => format!("the address of {}", buffer_name(kernel, buffer)),
        Content::Size(buffer) => format!("the size in bytes of {}", buffer_name(kernel, buffer)),
        Content::Data { resource, offset, bytes, .. } => {
            let whole = buffer_name(kernel, Buffer::Resource { resource, element: 0 });
            let unit = if bytes == 1 { "byte" } else { "bytes" };
            let variable = kernel.variables.get(resource as usize).filter(|variable| !variable.members.is_empty());
            let member = variable.map(|variable| format!(" (`{}`)", printable(variable.name_at(offset.into()))));
            format!("{bytes} {unit} of {whole} at offset {offset}{}", member.unwrap_or_default())
        }
        Content::Constant { bits, bytes } => constant(bits, bytes),
        Content::GroupCount(axis) => format!("the number of threadgroups along {}", ['x', 'y', 'z'][axis as usize]),
        Content::Local { resource } => {
            format!("the offset of `{}` in threadgroup memory", printable(&kernel.resource_name(resource)))
        }
    }
}

fn buffer_name(kernel: &Kernel, buffer: Buffer) -> String {
    let name = |resource| printable(&kernel.resource_name(resource));
    match buffer {
        Buffer::Resource { resource, element } => match kernel.interface.resources[resource as usize].place {
            Place::PushConstants { .. } => "the push constants".to_owned(),
            place if is_array(place) => format!("`{}[{element}]`", name(resource)),
            _ => format!("`{}`", name(resource)),
        },
        Buffer::Table { resource } => format!("the table of addresses and sizes of `{}`", name(resource)),
        Buffer::Static(index) => format!("the static `{}`", printable(&kernel.statics[index as usize].name)),
        Buffer::Arguments => "the arguments".to_owned(),
    }
}

/// Bits have no type. They are shown as a float if they make one of a likely size, and else as an integer.
fn constant(bits: u32, bytes: u8) -> String {
    let (float, integer) = if bytes == 2 { (Number::F16, Number::U16) } else { (Number::F32, Number::I32) };
    let value = |number| Value::read(number, &bits.to_le_bytes()[..bytes.into()]);
    let likely = if bytes == 2 { 1e-3..1e5 } else { 1e-12..1e12 };
    let size = value(float).to_f64().abs();
    let shown = value(if likely.contains(&size) || size.is_infinite() { float } else { integer });
    let is_whole_float = shown.to_integer().is_none() && size.fract() == 0.0 && !shown.to_string().contains(['.', 'e']);
    format!("= {bits:#x} ({shown}{})", if is_whole_float { ".0" } else { "" })
}

/// Follows the rows of a function, and quotes the source whenever its line changes.
#[derive(Default)]
pub(crate) struct SourceLines<'k> {
    kernel: Option<&'k Kernel>,
    /// For each file, by their numbers.
    lines: Vec<FxHashMap<u32, &'k str>>,
    /// A file and a line.
    quoted: Option<(u32, u32)>,
}

impl<'k> SourceLines<'k> {
    pub(crate) fn start_shader(&mut self, kernel: Option<&'k Kernel>) {
        let before = std::mem::replace(&mut self.kernel, kernel);
        if let Some(Kernel { files, .. }) = kernel
            && !before.is_some_and(|before| Arc::ptr_eq(&before.files, files))
        {
            let texts = files.iter().map(|file| (file.text.as_deref().unwrap_or_default(), &file.name));
            let lines =
                texts.map(|(text, name)| numbered_lines(text, name).map(|(at, line)| (at, line.trim())).collect());
            self.lines = lines.collect();
        }
    }

    pub(crate) fn start_function(&mut self) {
        self.quoted = None;
    }

    /// A built-in function has no lines, so its nearest caller stands for it.
    pub(crate) fn before(&mut self, offset: usize) -> Option<String> {
        let kernel = self.kernel?;
        let position = kernel.locations_at(offset as u32).iter().find_map(|location| location.source)?;
        let place @ (file, line) = (position.file, position.line);
        if self.quoted.replace(place) == Some(place) {
            return None;
        }
        let name = printable(&kernel.files[file as usize].name);
        Some(match self.lines[file as usize].get(&line).filter(|text| !text.is_empty()) {
            Some(text) => format!("{name}:{line}: {}", printable(text)),
            None => format!("{name}:{line}"),
        })
    }
}

/// Users' text as a part of one line: nothing in it can end the line, steer a terminal or reorder what is around it.
pub fn printable(text: &str) -> String {
    let mut characters = text.chars().map(|character| match character {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    });
    let shown: String = characters.by_ref().take(MOST_CHARACTERS).collect();
    if characters.next().is_some() { shown + "..." } else { shown }
}
