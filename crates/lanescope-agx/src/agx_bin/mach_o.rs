//! Writes a Mach-O for the GPU: a header, a command for each segment and one for the symbols, the sections, the symbols.

use object::macho::{self, CpuSubtype, CpuType, FileType, MachHeader64, Nlist64, Section64, SegmentCommand64};
use object::pod::bytes_of;
use object::{BigEndian, LittleEndian as Le, U16, U32, U64};

use crate::code::ALIGNMENT;
use crate::container::APPLE_GPU;

/// The G13G, which is the GPU of the M1.
const SUBTYPE: u32 = 322;

pub(super) struct Section<'a> {
    pub segment: &'static str,
    pub name: &'static str,
    pub bytes: &'a [u8],
}

/// The symbols are offsets in the first section. Gives `None` if the file would be too large for its offsets.
pub(super) fn write(file_type: FileType, sections: &[Section], symbols: &[(&str, usize)]) -> Option<Vec<u8>> {
    let segments: Vec<_> = sections.chunk_by(|one, next| one.segment == next.segment).collect();
    let symbol_tables = usize::from(!symbols.is_empty());
    let command_bytes = segments.iter().map(|sections| segment_bytes(sections)).sum::<usize>()
        + symbol_tables * size_of::<macho::SymtabCommand<Le>>();
    let header = MachHeader64::<Le> {
        magic: U32::new(BigEndian, macho::MH_CIGAM_64),
        cputype: U32::new(Le, CpuType(APPLE_GPU)),
        cpusubtype: U32::new(Le, CpuSubtype(SUBTYPE)),
        filetype: U32::new(Le, file_type),
        ncmds: word(segments.len() + symbol_tables),
        sizeofcmds: word(command_bytes),
        flags: U32::default(),
        reserved: U32::default(),
    };
    let mut commands = bytes_of(&header).to_vec();
    let mut file = vec![0; (commands.len() + command_bytes).next_multiple_of(ALIGNMENT)];
    let first = file.len();
    for sections in segments {
        add_segment(sections, first, &mut commands, &mut file);
    }
    if !symbols.is_empty() {
        add_symbols(symbols, &mut commands, &mut file);
    }
    file[..commands.len()].copy_from_slice(&commands);
    u32::try_from(file.len()).is_ok().then_some(file)
}

fn segment_bytes(sections: &[Section]) -> usize {
    size_of::<SegmentCommand64<Le>>() + sections.len() * size_of::<Section64<Le>>()
}

/// Addresses count from `first`, the offset of the file's first section.
fn add_segment(sections: &[Section], first: usize, commands: &mut Vec<u8>, file: &mut Vec<u8>) {
    let (start, mut headers) = (align(file), Vec::<u8>::new());
    for section in sections {
        let offset = align(file);
        headers.extend(bytes_of(&Section64::<Le> {
            sectname: name(section.name),
            segname: name(section.segment),
            addr: wide(offset - first),
            size: wide(section.bytes.len()),
            offset: word(offset),
            align: U32::new(Le, ALIGNMENT.ilog2()),
            reloff: U32::default(),
            nreloc: U32::default(),
            flags: U32::default(),
            reserved1: U32::default(),
            reserved2: U32::default(),
            reserved3: U32::default(),
        }));
        file.extend(section.bytes);
    }
    commands.extend(bytes_of(&SegmentCommand64::<Le> {
        cmd: U32::new(Le, macho::LC_SEGMENT_64),
        cmdsize: word(segment_bytes(sections)),
        segname: name(sections[0].segment),
        vmaddr: wide(start - first),
        vmsize: wide(file.len() - start),
        fileoff: wide(start),
        filesize: wide(file.len() - start),
        maxprot: U32::new(Le, macho::VM_PROT_READ),
        initprot: U32::new(Le, macho::VM_PROT_READ),
        nsects: word(sections.len()),
        flags: U32::default(),
    }));
    commands.extend(headers);
}

fn add_symbols(symbols: &[(&str, usize)], commands: &mut Vec<u8>, file: &mut Vec<u8>) {
    let (start, mut strings) = (align(file), vec![0]);
    for &(symbol, offset) in symbols {
        file.extend(bytes_of(&Nlist64::<Le> {
            n_strx: word(strings.len()),
            n_type: macho::SymbolFlags(macho::N_SECT.0),
            n_sect: 1,
            n_desc: U16::default(),
            n_value: wide(offset),
        }));
        strings.extend(symbol.bytes().chain([0]));
    }
    commands.extend(bytes_of(&macho::SymtabCommand::<Le> {
        cmd: U32::new(Le, macho::LC_SYMTAB),
        cmdsize: word(size_of::<macho::SymtabCommand<Le>>()),
        symoff: word(start),
        nsyms: word(symbols.len()),
        stroff: word(file.len()),
        strsize: word(strings.len()),
    }));
    file.extend(strings);
}

/// Padding comes only before a part, so a file that has lost any of its end is known to be cut short.
fn align(file: &mut Vec<u8>) -> usize {
    file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
    file.len()
}

fn name(text: &str) -> [u8; 16] {
    std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0))
}

fn word(number: usize) -> U32<Le> {
    U32::new(Le, number as u32)
}

fn wide(number: usize) -> U64<Le> {
    U64::new(Le, number as u64)
}
