//! `BUFFER` and `STRUCT`.

use std::sync::Arc;

use lanescope_launch::image::plane;
use lanescope_launch::number::{Number, Value};
use lanescope_source::SourceFile;

use super::cursor::{Cursor, Word};
use super::{Parser, Result};
use crate::amber::syntax::{Buffer, Contents};
use crate::amber::types::{Rules, Shape};

const RULES: [Rules; 2] = [Rules::Std430, Rules::Std140];

/// The numbers in a file that `FILE TEXT` names.
pub(in crate::amber) fn data_file(source: &SourceFile, element: &Shape) -> Result<Vec<Value>> {
    let mut cursor = Cursor::new(source);
    values(&mut cursor, element, |cursor| Ok(cursor.next_anywhere().filter(|word| word.text != "END")))
}

fn values<'s>(
    cursor: &mut Cursor<'s>,
    element: &Shape,
    next: impl Fn(&mut Cursor<'s>) -> Result<Option<Word<'s>>>,
) -> Result<Vec<Value>> {
    let (mut values, mut last, each) = (Vec::new(), None, element.numbers.len());
    while let Some(word) = next(cursor)? {
        values.push(value(cursor, word, element.numbers[values.len() % each].1)?);
        last = Some(word);
    }
    match (last, values.len() % each) {
        (Some(last), filled @ 1..) => {
            Err(cursor.error(last.span, format!("the last element has {filled} of its {each} values")))
        }
        _ => Ok(values),
    }
}

pub(super) fn value(cursor: &Cursor, word: Word, number: Number) -> Result<Value> {
    cursor.literal(word)?.to_value(number).map_err(|why| cursor.error(word.span, why))
}

impl<'s> Parser<'s> {
    pub(super) fn buffer(&mut self) -> Result<()> {
        let name = self.cursor.word("the buffer's name")?;
        let has_data = self.cursor.one_of(&["DATA_TYPE", "FORMAT"])?.text == "DATA_TYPE";
        let type_name = self.cursor.word("the type")?;
        let rules = if self.cursor.eat("STD140") { Rules::Std140 } else { Rules::Std430 };
        self.cursor.eat("STD430");
        let element = self.shape(type_name, rules)?;
        let (contents, size) =
            if has_data { self.contents(&element)? } else { (self.format_options(&element, type_name)?, None) };
        let picture = element.format.zip(size).map(|(format, [width, height])| plane(format, [width, height, 1]));
        self.declare_buffer(name, Buffer { name: name.text.to_owned(), span: name.span, element, contents, picture })
    }

    pub(super) fn declare_buffer(&mut self, name: Word<'s>, buffer: Buffer) -> Result<()> {
        self.buffers.declare(&self.cursor, name, self.declared.buffers.len())?;
        self.declared.buffers.push(buffer);
        Ok(())
    }

    /// Without a file, the buffer is empty until something is copied to it.
    fn format_options(&mut self, element: &Shape, type_name: Word) -> Result<Contents> {
        let (mut levels, mut file) = (1, None);
        while self.cursor.peek().is_some() {
            let option = self.cursor.one_of(&["MIP_LEVELS", "SAMPLES", "FILE"])?;
            match option.text {
                "MIP_LEVELS" => levels = self.positive("the number of levels")?,
                "SAMPLES" if self.cursor.eat("1") => {}
                "SAMPLES" => return Err(self.cursor.error(option.span, "only an `IMAGE` can have several samples")),
                _ => {
                    self.image_format(element, type_name)?;
                    self.cursor.eat("PNG");
                    file = Some(self.file_name()?);
                }
            }
        }
        Ok(file.map_or(Contents::Values(Vec::new()), |file| Contents::Png { file, levels }))
    }

    pub(super) fn shape(&self, name: Word, rules: Rules) -> Result<Arc<Shape>> {
        let declared = self.structs.known.get(name.text).map(|shapes| Arc::clone(&shapes[rules as usize]));
        declared.or_else(|| Shape::built_in(name.text, rules).map(Arc::new)).ok_or_else(|| {
            let error = self.cursor.error(name.span, format!("the type `{}` is not supported", name.shown()));
            error.with_note(
                "there are int8 to int64, uint8 to uint64, float16, float, double, vec3<T>, mat4x2<T>, structs, and formats such as R8G8B8A8_UNORM",
            )
        })
    }

    /// Also gives the width and the height, if there are any.
    fn contents(&mut self, element: &Shape) -> Result<(Contents, Option<[u32; 2]>)> {
        let opener = self.cursor.one_of(&["DATA", "SIZE", "WIDTH"])?;
        if opener.text == "DATA" {
            return Ok((Contents::Values(self.data(opener, element)?), None));
        }
        let (count, size) = if opener.text == "WIDTH" {
            let width = self.positive("the width")?;
            self.cursor.keyword("HEIGHT")?;
            let height = self.positive("the height")?;
            (u64::from(width) * u64::from(height), Some([width, height]))
        } else {
            (self.cursor.count("the number of elements")?.into(), None)
        };
        let form = self.cursor.one_of(&["FILL", "SERIES_FROM", "FILE"])?;
        Ok((self.initializer(form, count, element)?, size))
    }

    pub(super) fn data(&mut self, opener: Word, element: &Shape) -> Result<Vec<Value>> {
        values(&mut self.cursor, element, |cursor| cursor.next_in_block(opener))
    }

    /// What follows `FILL`, `SERIES_FROM` or `FILE`.
    pub(super) fn initializer(&mut self, form: Word, count: u64, element: &Shape) -> Result<Contents> {
        let first = self.cursor.word(if form.text == "FILE" { "`TEXT` or `BINARY`" } else { "the value" })?;
        match (form.text, first.text, &element.numbers[..]) {
            ("FILL", _, numbers) => {
                let element = numbers.iter().map(|&(_, number)| value(&self.cursor, first, number));
                Ok(Contents::Fill { count, element: element.collect::<Result<_>>()? })
            }
            ("SERIES_FROM", _, &[(_, number)]) => {
                self.cursor.keyword("INC_BY")?;
                let words = [first, self.cursor.word("the step")?];
                let [start, step] = words.map(|word| value(&self.cursor, word, number).and(self.cursor.literal(word)));
                Ok(Contents::Series { count, start: start?, step: step? })
            }
            ("SERIES_FROM", ..) => Err(self.cursor.error(form.span, "a series needs a scalar type")),
            (_, "TEXT", _) => self.file_name().map(Contents::TextFile),
            (_, "BINARY", _) => self.file_name().map(Contents::BinaryFile),
            _ => Err(self
                .cursor
                .error(first.span, "this takes `FILE TEXT` or `FILE BINARY`; a PNG file goes with `FORMAT`")),
        }
    }

    pub(super) fn structure(&mut self, opener: Word) -> Result<()> {
        let name = self.cursor.word("the struct's name")?;
        let stride = self.optional_count("STRIDE")?;
        self.cursor.end_statement()?;
        let mut shapes = RULES.map(|_| Shape::default());
        while let Some(type_name) = self.cursor.next_in_block(opener)? {
            let (member, offset) = (self.cursor.word("the member's name")?, self.optional_count("OFFSET")?);
            if let Some(option) = self.cursor.next() {
                return Err(self
                    .cursor
                    .error(option.span, format!("`{}` is not supported on a member", option.shown())));
            }
            for (shape, rules) in shapes.iter_mut().zip(RULES) {
                shape
                    .append(&*self.shape(type_name, rules)?, offset)
                    .map_err(|why| self.cursor.error(member.span, why))?;
            }
        }
        let [tight, wide] = RULES.map(|rules| {
            let closed = shapes[rules as usize].clone().close(stride, rules);
            closed.map(Arc::new).map_err(|why| self.cursor.error(name.span, why))
        });
        self.structs.declare(&self.cursor, name, [tight?, wide?])
    }

    fn optional_count(&mut self, keyword: &str) -> Result<Option<u64>> {
        self.cursor.eat(keyword).then(|| self.cursor.count("the number of bytes").map(u64::from)).transpose()
    }
}
