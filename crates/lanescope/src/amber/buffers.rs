//! The bytes of a script's buffers.

use std::fs::{self, File};
use std::io::Read;

use lanescope_ir::image::Picture;
use lanescope_launch::image::converted;
use lanescope_launch::memory::{self, MAX_BUFFER_BYTES};
use lanescope_launch::number::Value;
use lanescope_launch::{Data, Form};
use lanescope_source::SourceFile;

use super::syntax::{Buffer, Contents, FileName};
use super::types::{Literal, Shape};
use super::{MAX_TEXT_BYTES, Script, parse};
use crate::Diagnostic;

pub(super) struct Buffers {
    /// Those of an image hold all its levels.
    pub bytes: Vec<Vec<u8>>,
    pub pictures: Vec<Option<Picture>>,
    /// The bytes that they may still gain.
    room: u64,
}

impl Buffers {
    /// Together they have at most as many bytes as one buffer may.
    pub(super) fn new(script: &Script) -> Result<Self, Diagnostic> {
        let buffers = &script.declared.buffers;
        let mut room = MAX_BUFFER_BYTES;
        let mut claim = |buffer: &Buffer, size: u64| {
            room = room.checked_sub(size).ok_or_else(|| script.error(buffer.span, too_large()))?;
            Ok::<_, Diagnostic>(())
        };
        for buffer in buffers {
            if let Contents::Fill { count, .. } | Contents::Series { count, .. } = buffer.contents {
                claim(buffer, count.saturating_mul(buffer.element.size))?;
            }
        }
        let fill = |buffer: &Buffer| {
            let shape = &buffer.element;
            let listed = |values: &[Value]| ((values.len() / shape.numbers.len()) as u64).saturating_mul(shape.size);
            let mut picture = buffer.picture;
            let bytes = match &buffer.contents {
                Contents::Fill { count, element } if element.iter().all(|value| value.bits() == 0) => {
                    pack(shape, count * shape.size, [].into_iter())
                }
                Contents::Fill { count, element } => pack(shape, count * shape.size, element.iter().copied().cycle()),
                &Contents::Series { count, start, step } => {
                    let values = std::iter::successors(Some(start), |&last| Some(sum(last, step)));
                    pack(shape, count * shape.size, values.map_while(|value| value.to_value(shape.numbers[0].1).ok()))
                }
                Contents::Values(values) => {
                    claim(buffer, listed(values))?;
                    pack(shape, listed(values), values.iter().copied())
                }
                Contents::TextFile(name) => {
                    let text = SourceFile::new(script.path_of(name), &script.read_file(name, MAX_TEXT_BYTES as u64)?);
                    let values = parse::data_file(&text, shape)?;
                    claim(buffer, listed(&values))?;
                    pack(shape, listed(&values), values.into_iter())
                }
                Contents::BinaryFile(name) => {
                    let bytes = script.read_file(name, MAX_BUFFER_BYTES)?;
                    claim(buffer, bytes.len() as u64)?;
                    Ok(bytes)
                }
                &Contents::Png { ref file, levels } => {
                    let (own, bytes) = script.read_png(file, shape)?;
                    picture = Some(Picture { levels, ..own });
                    parse::picture_fits(Picture { levels, ..own }).map_err(|why| script.error(buffer.span, why))?;
                    claim(buffer, bytes.len() as u64)?;
                    Ok(bytes)
                }
            };
            let refuse = |error: lanescope_launch::Error| script.error(buffer.span, error.message);
            let bytes = bytes.map_err(refuse)?;
            // A file may have another length than its buffer states.
            match picture.filter(|&picture| picture.offset_of(1) == bytes.len() as u64) {
                Some(picture) if picture.levels > 1 => {
                    claim(buffer, picture.bytes() - bytes.len() as u64)?;
                    Ok((with_levels(&bytes, picture).map_err(refuse)?, Some(picture)))
                }
                picture => Ok((bytes, picture)),
            }
        };
        let (bytes, pictures) = buffers.iter().map(fill).collect::<Result<_, _>>()?;
        Ok(Self { bytes, pictures, room })
    }

    /// What expectations see: of an image, the first level.
    pub(super) fn judged(&self, buffer: usize) -> &[u8] {
        let bytes = &self.bytes[buffer];
        self.pictures[buffer].map_or(bytes, |picture| &bytes[..picture.offset_of(1) as usize])
    }

    pub(super) fn copy(&mut self, script: &Script, from: usize, to: usize) -> Result<(), String> {
        let [gained, lost] = [from, to].map(|buffer| self.bytes[buffer].len() as u64);
        self.room = (self.room + lost).checked_sub(gained).ok_or_else(too_large)?;
        self.bytes[to] = memory::copy(&self.bytes[from]).map_err(|error| error.message)?;
        let format = script.declared.buffers[to].element.format;
        let own = self.pictures[to].filter(|own| own.bytes() == self.bytes[to].len() as u64);
        self.pictures[to] = self.pictures[from].filter(|picture| Some(picture.format) == format).or(own);
        Ok(())
    }
}

/// As in Amber, each smaller level starts out as the first texels of the data. So all samples start out alike.
fn with_levels(first: &[u8], picture: Picture) -> Result<Vec<u8>, lanescope_launch::Error> {
    let mut bytes = memory::zeroed(picture.bytes())?;
    for level in 0..picture.levels {
        let [start, end] = [level, level + 1].map(|level| picture.offset_of(level) as usize);
        bytes[start..end].copy_from_slice(&first[..end - start]);
    }
    Ok(bytes)
}

fn too_large() -> String {
    format!("the buffers of a script have at most {} GiB in all", MAX_BUFFER_BYTES >> 30)
}

fn sum(a: Literal, b: Literal) -> Literal {
    match (a, b) {
        (Literal::Integer(a), Literal::Integer(b)) => Literal::Integer(a.wrapping_add(b)),
        _ => Literal::Float(a.to_f64() + b.to_f64()),
    }
}

fn pack(shape: &Shape, size: u64, values: impl Iterator<Item = Value>) -> Result<Vec<u8>, lanescope_launch::Error> {
    let mut bytes = memory::zeroed(size)?;
    for ((offset, _), value) in shape.places().take_while(|place| place.0 < size).zip(values) {
        value.write(&mut bytes[offset as usize..]);
    }
    Ok(bytes)
}

impl Script {
    pub(super) fn path_of(&self, name: &FileName) -> String {
        self.folder.join(&name.path).to_string_lossy().into_owned()
    }

    fn read_png(&self, name: &FileName, element: &Shape) -> Result<(Picture, Vec<u8>), Diagnostic> {
        let refuse = |why: String| self.error(name.span, why);
        let file = self.read_file(name, MAX_TEXT_BYTES as u64)?;
        match (Data::read(&file[..], 0).map_err(|error| refuse(error.message))?, element.format) {
            (Data { contents: lanescope_launch::Contents::Bytes(bytes), form: Form::Png(given) }, Some(format)) => {
                let picture = Picture { format, ..given };
                Ok((picture, converted(given, bytes, picture).map_err(|error| refuse(error.message))?))
            }
            _ => Err(refuse(format!("`{}` is not a PNG file", self.path_of(name)))),
        }
    }

    pub(super) fn read_file(&self, name: &FileName, most_bytes: u64) -> Result<Vec<u8>, Diagnostic> {
        let (path, mut bytes) = (self.folder.join(&name.path), Vec::new());
        let refuse = |why: String| self.error(name.span, format!("`{}` {why}", path.display()));
        let unread = |error| refuse(lanescope_launch::Error::from(error).message);
        // A pipe or a device might never end.
        match fs::metadata(&path).map_err(unread)? {
            found if !found.is_file() => Err(refuse("is not a file".to_owned())),
            found if found.len() > most_bytes => Err(refuse(format!("has more than {} MiB", most_bytes >> 20))),
            _ => File::open(&path)
                .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
                .map(|_| bytes)
                .map_err(unread),
        }
    }
}
