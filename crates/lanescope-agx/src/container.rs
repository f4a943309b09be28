//! Metal binary archives, dynamic libraries and shader Mach-Os.
//!
//! An archive is up to three layers: a fat header with a slice for each GPU, a Mach-O with a section for each stage,
//! and in each section a shader, which is a Mach-O again. A shader that we compiled has the record of its kernel too.

use lanescope_source::Diagnostic;
use object::LittleEndian as Le;
use object::macho::{MachHeader64, Section64, SymtabCommand};
use object::read::macho::{MachHeader, Nlist, Section, Segment};

use crate::agx_bin::{self, RECORD_SECTION, RECORD_SEGMENT};
use crate::code::{Role, Shader, Stage};
use crate::raw;

const MACH_O: [u8; 4] = 0xfeed_facf_u32.to_le_bytes();
const METAL_LIBRARY: [u8; 4] = *b"MTLB";
const METAL_FAT: u32 = 0xcbfe_babe;
const FAT: u32 = 0xcafe_babe;
/// Its slices have 64-bit offsets and sizes.
const WIDE_FAT: u32 = 0xcafe_babf;

/// What a container can start with.
pub(crate) const MAGIC: &[[u8; 4]] = &[
    MACH_O,
    METAL_LIBRARY,
    METAL_FAT.to_be_bytes(),
    METAL_FAT.to_le_bytes(),
    FAT.to_be_bytes(),
    WIDE_FAT.to_be_bytes(),
];

pub(crate) const APPLE_GPU: u32 = 0x0100_0013;
const AIR: u32 = 0x0100_0017;
const GPU_DYLIB: u32 = 0xe;

/// Symbols may share the bytes of their names, but not so much that all names are this many times the shader.
const MOST_NAME_SHARING: usize = 16;

pub(crate) const HOW_TO_GET_G13_CODE: &str = "machine code is in a binary archive: serialize an MTLBinaryArchive on an M1 or M2, or build one for applegpu_g13g with metal-tt";

type Outcome<T> = Result<T, Diagnostic>;

/// The errors name no file.
pub(crate) fn shaders(bytes: &[u8]) -> Outcome<Vec<Shader>> {
    let image = match bytes.first_chunk() {
        Some(&METAL_LIBRARY) => return Err(only_air()),
        Some(&MACH_O) => bytes,
        _ => gpu_slice(bytes)?,
    };
    let outer = Image::parse(image, "the Mach-O")?;
    let mut nested = Vec::new();
    for stage in Stage::ALL {
        let name = match stage {
            Stage::Dylib if outer.is_dylib => "__text".to_owned(),
            Stage::Contained if !outer.is_dylib && nested.is_empty() => "__text".to_owned(),
            Stage::Dylib | Stage::Contained => continue,
            _ => format!("__{}", stage.name()),
        };
        for section in outer.sections("__TEXT", &name) {
            nested.extend(Some((stage, outer.contents(section)?)).filter(|(_, contents)| !contents.is_empty()));
        }
    }
    if nested.iter().map(|(_, contents)| contents.len() as u64).sum::<u64>() > image.len() as u64 {
        return Err(damaged("the sections of the Mach-O overlap"));
    }
    match nested[..] {
        [] => {
            Err(Diagnostic::error("this Mach-O has no section with code: no __compute, __vertex, __fragment or __text"))
        }
        [(stage @ (Stage::Dylib | Stage::Contained), code)] if !code.starts_with(&MACH_O) => {
            Ok(vec![outer.shader(stage, None)?])
        }
        _ => nested.into_iter().try_fold(Vec::new(), |mut shaders, (stage, image)| {
            let image = Image::parse(image, &format!("the {} shader", stage.name()))?;
            shaders.push(image.shader(stage, shaders.last())?);
            Ok(shaders)
        }),
    }
}

/// The first slice that is for our GPU.
fn gpu_slice(bytes: &[u8]) -> Outcome<&[u8]> {
    let words = bytes.as_chunks().0;
    let is_little = bytes.starts_with(&METAL_FAT.to_le_bytes());
    let word = |bytes: [u8; 4]| if is_little { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) };
    let [magic, count, table @ ..] = words else { return Err(damaged("it ends inside its header")) };
    let (count, is_wide) = (word(*count) as usize, word(*magic) == WIDE_FAT);
    let slices = table.chunks_exact(if is_wide { 8 } else { 5 });
    if slices.len() < count {
        return Err(damaged(&format!("its header lists {count} slices, and the file has no room for so many")));
    }
    let mut refusal = None;
    for slice in slices.take(count) {
        let (cpu, subtype) = (word(slice[0]), word(slice[1]));
        if let Err(error) = check_processor(cpu, subtype) {
            // Bitcode comes with every archive, so anything else says more about this one.
            refusal = refusal.filter(|_| cpu == AIR).or(Some(error));
            continue;
        }
        let wide = |at: usize| u64::from(word(slice[at])) << 32 | u64::from(word(slice[at + 1]));
        let (offset, size) = if is_wide { (wide(2), wide(4)) } else { (word(slice[2]).into(), word(slice[3]).into()) };
        return part(bytes, offset, size, "the slice for the Apple GPU");
    }
    Err(refusal.unwrap_or_else(|| damaged("it has no slices")))
}

/// The subtypes are those that Apple's `file` command knows. Their low four bits are a family of instruction sets.
fn check_processor(cpu: u32, subtype: u32) -> Outcome<()> {
    const G10_TO_G12: [u32; 6] = [34, 82, 114, 130, 210, 1602];
    let subtype = subtype & 0x00ff_ffff;
    let other = |processor: &str| {
        Err(Diagnostic::error(format!("this file has no code for an Apple GPU, only for {processor}")))
    };
    let generation = |which: &str| {
        let message =
            format!("this code is for {which} (CPU subtype {subtype}), and only that of the M1 and M2 can be read");
        Err(Diagnostic::error(message).with_note(HOW_TO_GET_G13_CODE))
    };
    match cpu {
        APPLE_GPU if subtype & 15 > 2 => generation("a later Apple GPU, the M3 or newer"),
        APPLE_GPU if subtype & 15 == 1 || G10_TO_G12.contains(&subtype) => {
            generation("an earlier Apple GPU, the A13 or older")
        }
        APPLE_GPU => Ok(()),
        AIR => Err(only_air()),
        0x0100_0014 => other("an AMD GPU"),
        0x0100_0015 => other("an Intel GPU"),
        0x0100_0007 | 0x0100_000c => other("a CPU"),
        _ => other(&format!("CPU type {cpu:#x}")),
    }
}

struct Image<'b> {
    bytes: &'b [u8],
    /// What errors call it.
    what: String,
    is_dylib: bool,
    sections: Vec<&'b Section64<Le>>,
    symbols: Option<&'b SymtabCommand<Le>>,
}

impl<'b> Image<'b> {
    fn parse(bytes: &'b [u8], what: &str) -> Outcome<Self> {
        let broken = |part: &str| damaged(&format!("{what} has {part}"));
        if !bytes.starts_with(&MACH_O) {
            return Err(broken("no 64-bit Mach-O header"));
        }
        let header = MachHeader64::<Le>::parse(bytes, 0).map_err(|_| broken("only a part of its header"))?;
        check_processor(header.cputype(Le).0, header.cpusubtype(Le).0)?;
        let is_dylib = header.filetype(Le).0 == GPU_DYLIB;
        let mut image = Self { bytes, what: what.to_owned(), is_dylib, sections: Vec::new(), symbols: None };
        for command in header.load_commands(Le, bytes, 0).map_err(|_| broken("load commands that run past its end"))? {
            let command = command.map_err(|_| broken("a load command of an impossible size"))?;
            if let Some((segment, table)) =
                command.segment_64().map_err(|_| broken("a segment command that is too short"))?
            {
                image.sections.extend(
                    segment
                        .sections(Le, table)
                        .map_err(|_| broken("a segment with more sections than it has room for"))?,
                );
            }
            image.symbols =
                image.symbols.or(command.symtab().map_err(|_| broken("a symbol table command that is too short"))?);
        }
        Ok(image)
    }

    fn sections(&self, segment: &str, name: &str) -> impl Iterator<Item = &'b Section64<Le>> {
        self.sections
            .iter()
            .copied()
            .filter(move |section| section.segment_name() == segment.as_bytes() && section.name() == name.as_bytes())
    }

    fn contents(&self, section: &Section64<Le>) -> Outcome<&'b [u8]> {
        let what = format!("section {} of {}", String::from_utf8_lossy(section.name()), self.what);
        part(self.bytes, section.offset(Le).into(), section.size(Le), &what)
    }

    fn shader(&self, stage: Stage, before: Option<&Shader>) -> Outcome<Shader> {
        let text = self
            .sections("__TEXT", "__text")
            .next()
            .ok_or_else(|| damaged(&format!("{} has no section __text", self.what)))?;
        let code = self.contents(text)?;
        let symbols = self.symbols_within(text)?;
        let mut shader = if symbols.is_empty() {
            Shader { stage: Some(stage), ..raw::shader(code.to_vec(), |_| None) }
        } else {
            Shader::with_symbols(stage, code.to_vec(), symbols, |_| true)
        };
        if let Some(record) = self.sections(RECORD_SEGMENT, RECORD_SECTION).next() {
            let before = before.and_then(|before| before.kernel.as_deref());
            shader.kernel = Some(Box::new(agx_bin::decode(self.contents(record)?, &shader, before)?));
        }
        Ok(shader)
    }

    fn symbols_within(&self, section: &Section64<Le>) -> Outcome<Vec<(usize, Role)>> {
        let broken = |part: &str| damaged(&format!("{} has {part}", self.what));
        let Some(command) = self.symbols else { return Ok(Vec::new()) };
        part(
            self.bytes,
            command.stroff.get(Le).into(),
            command.strsize.get(Le).into(),
            &format!("the string table of {}", self.what),
        )?;
        let table = command
            .symbols::<MachHeader64<Le>, _>(Le, self.bytes)
            .map_err(|_| broken("a symbol table that runs past its end"))?;
        let (mut symbols, mut name_bytes) = (Vec::new(), 0);
        for symbol in table.iter().filter(|symbol| !symbol.is_stab() && !symbol.is_undefined()) {
            let offset = symbol.n_value(Le).wrapping_sub(section.addr(Le));
            if offset >= section.size(Le) {
                continue;
            }
            let name = symbol
                .name(Le, table.strings())
                .map_err(|_| broken("a symbol whose name is outside the string table"))?;
            name_bytes += name.len();
            if name_bytes / MOST_NAME_SHARING > self.bytes.len() {
                return Err(broken("symbols whose names are far longer than itself"));
            }
            symbols.push((offset as usize, Role::of(&String::from_utf8_lossy(name))));
        }
        Ok(symbols)
    }
}

fn part<'b>(bytes: &'b [u8], offset: u64, size: u64, what: &str) -> Outcome<&'b [u8]> {
    let end = offset.checked_add(size).filter(|&end| end <= bytes.len() as u64);
    end.map(|end| &bytes[offset as usize..end as usize]).ok_or_else(|| {
        damaged(&format!("{what} has {size} bytes from offset {offset}, but only {} are there in all", bytes.len()))
    })
}

pub(crate) fn damaged(cause: &str) -> Diagnostic {
    Diagnostic::error(format!("this container is damaged or cut short: {cause}"))
}

fn only_air() -> Diagnostic {
    Diagnostic::error("this Metal library holds only AIR, Apple's bitcode, and no machine code")
        .with_note(HOW_TO_GET_G13_CODE)
}
