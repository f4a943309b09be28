//! Machine code with its functions, from whatever it was read.

use std::ops::Range;
use std::sync::OnceLock;

use lanescope_launch::list;
use lanescope_source::{Diagnostic, demangle};
use rustc_hash::FxHashSet;

use crate::flow::Signatures;
use crate::isa::{Instruction, Opcode};
use crate::kernel::Kernel;
use crate::text::Text;

pub(crate) const ENTRY_SYMBOL: &str = "_agc.main";
pub(crate) const PROLOG_SYMBOL: &str = "_agc.main.constant_program";

/// Functions start on multiples of this, and what lies between them is filled with [`TRAP`].
pub(crate) const ALIGNMENT: usize = 64;
pub(crate) const TRAP: [u8; 2] = [0x08, 0x00];

#[derive(Clone, Debug)]
pub struct Code {
    /// What diagnostics call the input.
    pub name: String,
    pub shaders: Vec<Shader>,
    /// About input that could be read, but probably not as it was meant.
    pub warnings: Vec<Diagnostic>,
}

/// One section of code. Calls do not leave it.
#[derive(Clone, Debug)]
pub struct Shader {
    /// Raw code has none.
    pub stage: Option<Stage>,
    pub bytes: Vec<u8>,
    /// In the order of a listing. They do not overlap.
    pub functions: Vec<Function>,
    /// If it was read from a listing: each instruction's offset and line, by offset.
    pub(crate) lines: Vec<(u32, u32)>,
    /// If our back end compiled it.
    pub kernel: Option<Box<Kernel>>,
    /// Worked out when first needed, and so not renewed if the code changes after that.
    pub(crate) signatures: OnceLock<Signatures>,
}

/// The word that applegpu starts a title with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
    /// A dynamic library.
    Dylib,
    /// A shader outside its archive, which alone knows the stage.
    Contained,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub role: Role,
    /// Its bytes within the shader's, without padding.
    pub range: Range<usize>,
    /// The place in the shader that its listing counts from.
    pub origin: usize,
    pub(crate) is_listed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// With its symbol.
    Helper(String),
    /// Runs once before the entry point, and fills uniforms.
    Prolog,
    Entry,
}

/// One line of a listing.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Within the shader.
    pub offset: usize,
    pub length: usize,
    pub item: Item,
}

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Instruction(Instruction),
    Unknown,
    /// A run of zeros, which applegpu shows as an empty line.
    Zeros,
}

impl Code {
    /// Lists only the functions of this name: a title, a symbol, a kernel, a C++ name, or one without its parameters.
    pub fn select(&mut self, name: &str) -> Result<(), Diagnostic> {
        let starts_in = |shader: &Shader| shader.named(name).map(|function| function.range.start).collect();
        let chosen: Vec<FxHashSet<usize>> = self.shaders.iter().map(starts_in).collect();
        if chosen.iter().all(FxHashSet::is_empty) {
            return Err(self.no_such_function(name));
        }
        for (shader, starts) in self.shaders.iter_mut().zip(chosen) {
            shader
                .functions
                .iter_mut()
                .for_each(|function| function.is_listed = starts.contains(&function.range.start));
        }
        Ok(())
    }

    pub(crate) fn no_such_function(&self, name: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("there is no function `{name}`")).in_file(&self.name);
        error.with_note(format!("there are {}", self.function_names()))
    }

    pub(crate) fn function_names(&self) -> String {
        let functions = self.shaders.iter().flat_map(|shader| &shader.functions);
        let names = list(functions.map(|function| format!("`{}`", function.plain_name())));
        if names.is_empty() { "none".to_owned() } else { names }
    }
}

impl Shader {
    /// From symbols with their offsets, as applegpu's compiler explorer reads them. Each runs up to the next.
    ///
    /// The bytes may hold other shaders too, whose symbols `is_ours` tells by their offsets.
    pub(crate) fn with_symbols(
        stage: Stage,
        bytes: Vec<u8>,
        symbols: Vec<(usize, Role)>,
        is_ours: impl Fn(usize) -> bool,
    ) -> Self {
        let mut starts: Vec<(usize, usize)> =
            symbols.iter().enumerate().map(|(index, symbol)| (symbol.0, index)).collect();
        // Of several symbols in one place, the last in this order gets the bytes.
        starts.sort_by_key(|&(start, index)| (start, symbols[index].1.rank()));
        let mut ends = vec![bytes.len(); symbols.len()];
        starts.windows(2).for_each(|pair| ends[pair[0].1] = pair[1].0);

        let mut shader = Self {
            stage: Some(stage),
            bytes,
            functions: Vec::new(),
            lines: Vec::new(),
            kernel: None,
            signatures: OnceLock::new(),
        };
        for ((start, role), end) in symbols.into_iter().zip(ends).filter(|((start, _), _)| is_ours(*start)) {
            let range = start..shader.end_of_code(start..end);
            if shader.bytes[range.clone()].iter().any(|&byte| byte != 0) {
                shader.functions.push(Function::new(role, range));
            }
        }
        shader.functions.sort_by_key(|function| function.role.rank());
        if shader.functions.first().is_some_and(|first| !matches!(first.role, Role::Helper(_))) {
            shader.functions.iter_mut().for_each(|function| function.origin = function.range.start);
        }
        shader
    }

    /// applegpu ends a function at its first `stop`. We go on if a jump leads past that.
    fn end_of_code(&self, range: Range<usize>) -> usize {
        let (mut end, mut reach) = (range.start, 0);
        for row in self.rows(range.clone()) {
            let instruction = row.instruction();
            if row.offset == range.start || instruction.is_none_or(|instruction| instruction.opcode() != Opcode::Trap) {
                end = row.offset + row.length;
            }
            match instruction.map(Instruction::opcode) {
                Some(Opcode::Stop) if reach < end => break,
                _ => reach = reach.max(row.target().filter(|target| range.contains(target)).unwrap_or(0)),
            }
        }
        end
    }

    /// All functions, or those that [`Code::select`] has chosen.
    pub fn listed(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.is_listed)
    }

    /// The rows of a range, read from its start.
    pub fn rows(&self, range: Range<usize>) -> impl Iterator<Item = Row> {
        let (mut offset, bytes) = (range.start, &self.bytes[..range.end]);
        let skips_zeros = self.stage.is_some();
        std::iter::from_fn(move || {
            let rest = bytes.get(offset..).filter(|rest| !rest.is_empty())?;
            let row = if skips_zeros && rest.iter().take(4).all(|&byte| byte == 0) {
                let zeros = rest.iter().position(|&byte| byte != 0).map_or(rest.len(), |zeros| zeros & !1);
                Row { offset, length: zeros, item: Item::Zeros }
            } else {
                Row::at(bytes, offset)
            };
            offset += row.length;
            Some(row)
        })
    }

    /// A row's bytes as a listing shows them.
    pub fn hex(&self, row: Row) -> String {
        let mut text = Text::default();
        text.bytes(&self.bytes[row.offset..row.offset + row.length]);
        String::from_utf8_lossy(&text.0).into_owned()
    }

    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = &Function> {
        let unstaged = self.stage.and_then(|stage| name.strip_prefix(stage.name())?.strip_prefix(' '));
        let wanted = without_blanks(unstaged.unwrap_or(name).trim_end_matches(':'));
        let is_kernel = self.kernel.as_ref().is_some_and(|kernel| kernel.interface.entry == name);
        self.functions.iter().filter(move |function| {
            (is_kernel && function.role == Role::Entry)
                || function.spellings().any(|known| without_blanks(&known) == wanted)
        })
    }

    /// The line of the listing that an instruction was read from.
    pub fn line_at(&self, offset: usize) -> Option<u32> {
        self.lines.binary_search_by_key(&offset, |&(start, _)| start as usize).ok().map(|index| self.lines[index].1)
    }
}

fn without_blanks(name: &str) -> String {
    name.split_whitespace().collect()
}

impl Stage {
    pub(crate) const ALL: [Self; 5] = [Self::Vertex, Self::Fragment, Self::Compute, Self::Dylib, Self::Contained];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
            Self::Dylib => "dylib",
            Self::Contained => "contained",
        }
    }
}

impl Function {
    pub(crate) fn new(role: Role, range: Range<usize>) -> Self {
        Self { role, range, origin: 0, is_listed: true }
    }

    /// As in its title.
    pub fn name(&self) -> &str {
        match &self.role {
            Role::Helper(symbol) => symbol,
            Role::Prolog => "shader prolog",
            Role::Entry => "shader",
        }
    }

    pub fn demangled(&self) -> Option<String> {
        demangle(self.name())
    }

    /// As in the source, where the symbol tells.
    pub fn plain_name(&self) -> String {
        self.demangled().unwrap_or_else(|| self.name().to_owned())
    }

    fn spellings(&self) -> impl Iterator<Item = String> {
        let symbol = match &self.role {
            Role::Helper(symbol) => symbol.strip_prefix("l_").or_else(|| symbol.strip_prefix('_')).unwrap_or(symbol),
            Role::Prolog => PROLOG_SYMBOL,
            Role::Entry => ENTRY_SYMBOL,
        };
        let mut spellings = vec![self.name().to_owned(), symbol.to_owned()];
        if let Some(full) = self.demangled() {
            // A template's name has its result type in front and its arguments behind.
            let instance = full.split('(').next().unwrap_or_default();
            let (head, arguments) = instance.split_at(instance.find('<').unwrap_or(instance.len()));
            let qualified = head.rsplit(' ').next().unwrap_or_default();
            let bare = qualified.rsplit("::").next().unwrap_or_default();
            spellings.extend([format!("{qualified}{arguments}"), qualified.to_owned(), bare.to_owned(), full.clone()]);
        }
        spellings.into_iter()
    }
}

impl Role {
    /// From a symbol, or from the name in a title.
    pub(crate) fn of(name: &str) -> Self {
        match name {
            ENTRY_SYMBOL | "shader" => Self::Entry,
            PROLOG_SYMBOL | "shader prolog" => Self::Prolog,
            // A name must not end its title's line, or steer a terminal.
            _ => Self::Helper(name.replace(char::is_control, "\u{fffd}")),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Helper(_) => 0,
            Self::Prolog => 1,
            Self::Entry => 2,
        }
    }
}

impl Row {
    /// What stands at an offset, which must be within the bytes.
    #[inline]
    pub(crate) fn at(bytes: &[u8], offset: usize) -> Self {
        match Instruction::decode(&bytes[offset..]) {
            Some(instruction) => Self { offset, length: instruction.length(), item: Item::Instruction(instruction) },
            None => Self { offset, length: 2.min(bytes.len() - offset), item: Item::Unknown },
        }
    }

    #[inline]
    pub fn instruction(&self) -> Option<Instruction> {
        if let Item::Instruction(instruction) = self.item { Some(instruction) } else { None }
    }

    /// Where a direct jump or call leads, unless that is before the shader's start.
    #[inline]
    pub fn target(&self) -> Option<usize> {
        self.offset.checked_add_signed(self.instruction()?.target()? as isize)
    }
}
