//! Reads a script's statements. Each name is declared before it is used.

mod buffer;
mod command;
mod cursor;
mod image;
mod pipeline;

use std::collections::HashMap;
use std::time::Duration;

use lanescope_ir::image::Sampler;
use lanescope_source::SourceFile;
use lanescope_spirv::Environment;

pub(super) use self::buffer::data_file;
use self::cursor::{Cursor, Word};
pub(super) use self::image::picture_fits;
use super::syntax::{Declarations, FileName, Language, Shader, Text};
use super::types::Type;
use crate::Diagnostic;

type Result<T> = std::result::Result<T, Diagnostic>;

#[rustfmt::skip]
const STATEMENTS: [&str; 17] = [
    "SHADER", "VIRTUAL_FILE", "STRUCT", "BUFFER", "PIPELINE", "DERIVE_PIPELINE", "RUN", "EXPECT", "COPY", "REPEAT", "SET",
    "IMAGE", "SAMPLER", "DEVICE_FEATURE", "DEVICE_PROPERTY", "DEVICE_EXTENSION", "INSTANCE_EXTENSION",
];

const FOR_GRAPHICS: [&str; 5] = ["ACCELERATION_STRUCTURE", "CLEAR", "CLEAR_COLOR", "CLEAR_DEPTH", "CLEAR_STENCIL"];

pub(super) fn script(source: &SourceFile) -> Result<Declarations> {
    let mut parser = Parser {
        cursor: Cursor::new(source),
        declared: Declarations::default(),
        shaders: Names::new("shader"),
        buffers: Names::new("buffer"),
        samplers: Names::new("sampler"),
        pipelines: Names::new("pipeline"),
        structs: Names::new("struct"),
        virtual_files: Names::new("virtual file"),
        commands_run: 0,
        bindings_inherited: 0,
    };
    while let Some(word) = parser.cursor.next_anywhere() {
        parser.statement(word)?;
    }
    if parser.declared.commands.is_empty() {
        return Err(Diagnostic::error("the script runs nothing and expects nothing").in_file(source.name()));
    }
    Ok(parser.declared)
}

struct Parser<'s> {
    cursor: Cursor<'s>,
    declared: Declarations,
    shaders: Names<'s, usize>,
    buffers: Names<'s, usize>,
    samplers: Names<'s, Sampler>,
    pipelines: Names<'s, usize>,
    structs: Names<'s, Type>,
    virtual_files: Names<'s, Text>,
    /// With every repeat counted.
    commands_run: u64,
    bindings_inherited: usize,
}

impl<'s> Parser<'s> {
    fn statement(&mut self, word: Word<'s>) -> Result<()> {
        match word.text {
            "SHADER" => self.shader(word)?,
            "VIRTUAL_FILE" => {
                let path = self.cursor.word("the file's path")?;
                let (span, before) = self.cursor.text_block(word)?;
                self.virtual_files.declare(&self.cursor, path, Text::Inline(span, before))?;
            }
            "STRUCT" => self.structure(word)?,
            "BUFFER" => self.buffer()?,
            "IMAGE" => self.image()?,
            "SAMPLER" => self.sampler()?,
            "PIPELINE" | "DERIVE_PIPELINE" => self.pipeline(word)?,
            "REPEAT" => self.repeat(word)?,
            "RUN" | "EXPECT" | "COPY" => {
                let command = self.command(word, 1)?;
                self.declared.commands.push(command);
            }
            // What a device must have follows from the module.
            "DEVICE_FEATURE" | "DEVICE_PROPERTY" | "DEVICE_EXTENSION" | "INSTANCE_EXTENSION" => {
                self.declared.is_robust |= self.cursor.word("its name")?.text == "robustBufferAccess";
            }
            "SET" => {
                self.cursor.keyword("ENGINE_DATA")?;
                self.cursor.keyword("fence_timeout_ms")?;
                self.declared.timeout = Some(Duration::from_millis(self.cursor.count("the time")?.into()));
            }
            text if FOR_GRAPHICS.contains(&text) => return Err(self.cursor.unsupported(word)),
            text if text.starts_with('[') => {
                return Err(self.cursor.error(word.span, "this is VkScript, which is not supported; AmberScript is"));
            }
            _ => return Err(self.unknown(word, "command", &STATEMENTS)),
        }
        self.cursor.end_statement()
    }

    fn unknown(&self, word: Word, what: &str, known: &[&'static str]) -> Diagnostic {
        let mut error = self.cursor.error(word.span, format!("`{}` is no {what}", word.shown()));
        error.notes.extend(
            lanescope_source::nearest(word.text, known.iter().copied()).map(|near| format!("did you mean `{near}`?")),
        );
        error
    }

    fn shader(&mut self, opener: Word) -> Result<()> {
        let stage = self.cursor.word("the shader's stage")?;
        if !matches!(stage.text, "compute" | "multi") {
            return Err(self.cursor.unsupported(stage));
        }
        let (name, format) = (self.cursor.word("the shader's name")?, self.cursor.word("the shader's format")?);
        let language = match format.text {
            "GLSL" => Language::Glsl,
            "METAL" | "MSL" => Language::Metal,
            "WGSL" => Language::Wgsl,
            "SPIRV-ASM" => Language::Assembly,
            "SPIRV-HEX" | "SPIRV-BIN" => Language::Words,
            _ => return Err(self.cursor.unsupported(format)),
        };
        let mut version = None;
        if self.cursor.eat("TARGET_ENV") {
            let word = self.cursor.word("the environment")?;
            version =
                Some(word.text.parse::<Environment>().map_err(|why| self.cursor.error(word.span, why))?.version());
        }
        let text = if self.cursor.eat("FILE") {
            Text::File(self.file_name()?)
        } else if self.cursor.eat("VIRTUAL_FILE") {
            self.virtual_files.used(&mut self.cursor)?
        } else {
            self.cursor.text_block(opener).map(|(span, before)| Text::Inline(span, before))?
        };
        self.shaders.declare(&self.cursor, name, self.declared.shaders.len())?;
        self.declared.shaders.push(Shader { language, version, text });
        Ok(())
    }

    fn file_name(&mut self) -> Result<FileName> {
        self.cursor.word("the file's name").map(|Word { text, span }| FileName { path: text.to_owned(), span })
    }
}

/// The names of one kind of thing.
struct Names<'s, T> {
    kind: &'static str,
    known: HashMap<&'s str, T>,
}

impl<'s, T: Clone> Names<'s, T> {
    fn new(kind: &'static str) -> Self {
        Self { kind, known: HashMap::new() }
    }

    fn declare(&mut self, cursor: &Cursor, name: Word<'s>, meaning: T) -> Result<()> {
        match self.known.insert(name.text, meaning) {
            Some(_) => Err(cursor.error(name.span, format!("there is a {} `{}` already", self.kind, name.shown()))),
            None => Ok(()),
        }
    }

    /// Reads a name.
    fn used(&self, cursor: &mut Cursor) -> Result<T> {
        let name = cursor.word(&format!("the {}'s name", self.kind))?;
        self.known.get(name.text).cloned().ok_or_else(|| {
            let mut names: Vec<_> = self.known.keys().copied().collect();
            names.sort_unstable();
            let mut error = cursor.error(name.span, format!("no {} `{}` has been declared", self.kind, name.shown()));
            error
                .notes
                .extend(lanescope_source::nearest(name.text, names).map(|near| format!("did you mean `{near}`?")));
            error
        })
    }
}
