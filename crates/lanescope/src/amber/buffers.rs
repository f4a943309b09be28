//! The bytes of a script's buffers.

use std::fs::{self, File};
use std::io::Read;

use lanescope_launch::memory::{self, MAX_BUFFER_BYTES};
use lanescope_launch::number::Value;
use lanescope_source::SourceFile;

use super::syntax::{Buffer, Contents, FileName};
use super::types::{Literal, Shape};
use super::{MAX_TEXT_BYTES, Script, parse};
use crate::Diagnostic;

pub(super) struct Buffers(pub Vec<Vec<u8>>);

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
            };
            bytes.map_err(|error| script.error(buffer.span, error.message))
        };
        buffers.iter().map(fill).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn copy(&mut self, from: usize, to: usize) -> Result<(), String> {
        let total: usize = self.0.iter().map(Vec::len).sum();
        if (total - self.0[to].len() + self.0[from].len()) as u64 > MAX_BUFFER_BYTES {
            return Err(too_large());
        }
        self.0[to] = memory::copy(&self.0[from]).map_err(|error| error.message)?;
        Ok(())
    }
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
