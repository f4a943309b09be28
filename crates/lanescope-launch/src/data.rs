//! What a slot is given: a file, a list of numbers, generated ones, an image, a sampler, or an amount of workgroup memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use lanescope_ir::image::{Picture, Sampler};

use crate::fields::{self, Field};
use crate::image::{Spelling, png, sampler};
use crate::number::{self, Number};
use crate::{Contents, Error, Slot, generate, memory, npy};

/// The contents of a slot, and what their source said about them.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub contents: Contents,
    pub form: Form,
}

/// What is known of the type and shape of some bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Raw,
    /// A list of numbers that all have this type.
    Literal(Number),
    /// A NumPy array.
    Array(npy::Layout),
    /// Texels whose format was stated. They may lack the smaller levels.
    Image(Picture),
    /// The pixels of a file, which take on the format that a kernel declares.
    Png(Picture),
    /// There are no bytes.
    Sampler(Sampler),
    /// There are no bytes until these are [filled in](fields::fill).
    Fields(Vec<Field>),
    /// The very buffer of another slot.
    Same(Slot),
}

impl Form {
    /// Whether the data has bytes of its own.
    pub fn has_bytes(&self) -> bool {
        !matches!(self, Self::Sampler(_) | Self::Fields(_) | Self::Same(_))
    }
}

impl Data {
    pub fn raw(bytes: Vec<u8>) -> Self {
        Self { contents: Contents::Bytes(bytes), form: Form::Raw }
    }

    pub fn without_bytes(form: Form) -> Self {
        Self { form, ..Self::raw(Vec::new()) }
    }

    /// Reads DATA as the command line spells it. `-` is standard input.
    pub fn load(text: &str) -> Result<Self, Error> {
        match Self::inline(text) {
            Some(data) => data,
            None if let Some(image) = image(text) => image.with(image.data.map(Self::load).transpose()?),
            None if text.is_empty() => Err(Error::new("the data is missing").with_help(FORMS)),
            None if text == "-" => Self::read(io::stdin().lock(), 0).map_err(|error| error.within("standard input")),
            None => Self::open(Path::new(text)).map_err(|error| error.within(text)),
        }
    }

    /// Like [`load`](Self::load), where `source` is the file that `text` names, and `size` is as for [`read`](Self::read).
    pub fn with_file(text: &str, source: impl Read, size: u64) -> Result<Self, Error> {
        let path = Self::path(text);
        let file = Self::read_named(path, source, size).map_err(|error| error.within(path.to_string_lossy()))?;
        match image(text) {
            Some(image) => image.with(Some(file)),
            None => Ok(file),
        }
    }

    /// The path that [`load`](Self::load) would read, if `text` names a file at all.
    pub fn path(text: &str) -> &Path {
        Path::new(image(text).and_then(|image| image.data).unwrap_or(text))
    }

    /// The data that `text` spells out, or `None` if it names a file.
    pub fn inline(text: &str) -> Option<Result<Self, Error>> {
        let (form, rest) = text.split_once(':')?;
        Some(match form.trim() {
            "zeros" => number::parse(rest, Number::U64).and_then(memory::zeroed).map(Self::raw),
            "local" => number::parse(rest, Number::U32)
                .map(|size| Self { contents: Contents::Local(size as u32), form: Form::Raw }),
            "iota" => generate::iota(rest),
            "random" => generate::random(rest),
            "image" => match Spelling::parse(rest) {
                Ok(image @ Spelling { data: None, .. }) => image.with(None),
                Ok(Spelling { data: Some(data), .. }) if self::image(data).is_some() => Err(nested_image()),
                Ok(image @ Spelling { data: Some(data), .. }) => {
                    Self::inline(data)?.and_then(|it| image.with(Some(it)))
                }
                Err(error) => Err(error),
            },
            "fields" => fields::parse(rest).map(Form::Fields).map(Self::without_bytes),
            "sampler" => sampler::parse(rest).map(Form::Sampler).map(Self::without_bytes),
            "same" => rest.parse().map(Form::Same).map(Self::without_bytes),
            form => literal(number::named(form).ok()?, rest),
        })
    }

    /// At least the bytes that [`inline`](Self::inline) would make, without making them. A text that it refuses has none.
    pub fn inline_size(text: &str) -> Option<u64> {
        let (form, rest) = text.split_once(':')?;
        let count = |text: Option<&str>| text.and_then(|text| number::parse(text, Number::U64).ok()).unwrap_or(0);
        let mut parts = rest.split(':');
        Some(match form.trim() {
            "zeros" | "local" => count(Some(rest)),
            "iota" | "random" => {
                let size = parts.next().and_then(|name| number::named(name.trim()).ok()).map_or(0, number::size);
                count(parts.next()).saturating_mul(size as u64)
            }
            "image" => match Spelling::parse(rest) {
                Ok(image @ Spelling { data: Some(data), .. }) if self::image(data).is_none() => {
                    image.bytes().saturating_add(Self::inline_size(data)?)
                }
                image => image.map_or(0, |image| image.bytes()),
            },
            "fields" | "sampler" | "same" => 0,
            form => number::named(form).ok().map(|_| 8 * rest.split(',').count() as u64)?,
        })
    }

    /// Reads a NumPy array, a PNG file or raw bytes, whichever `source` holds. `size` is its size if that is known, else 0.
    pub fn read(mut source: impl Read, size: u64) -> Result<Self, Error> {
        let mut start = Vec::new();
        source.by_ref().take(png::MAGIC.len() as u64).read_to_end(&mut start)?;
        let whole = start.as_slice().chain(source);
        if start.starts_with(npy::MAGIC) {
            let (layout, bytes) = npy::read(whole)?;
            Ok(Self { contents: Contents::Bytes(bytes), form: Form::Array(layout) })
        } else if start == png::MAGIC {
            let (picture, bytes) = png::read(&memory::read_all(whole, size)?)?;
            Ok(Self { contents: Contents::Bytes(bytes), form: Form::Png(picture) })
        } else {
            memory::read_all(whole, size).map(Self::raw)
        }
    }

    fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|error| unopened(path, error))?;
        let metadata = file.metadata()?;
        Self::read_named(path, file, if metadata.is_file() { metadata.len() } else { 0 })
    }

    /// Like [`read`](Self::read), for a file whose extension says what it must be.
    fn read_named(path: &Path, source: impl Read, size: u64) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "npz" {
            return Err(Error::new("`.npz` archives are not supported").with_help("save each array with numpy.save"));
        }
        let data = Self::read(source, size)?;
        if extension == "png" && data.form == Form::Raw {
            return Err(Error::new("this is not a PNG file: it does not start with \\x89PNG")
                .with_help("other kinds of picture must be converted; to bind raw bytes, give the file another name"));
        }
        if extension == "npy" && data.form == Form::Raw {
            return Err(Error::new("this is not a NumPy array: it does not start with \\x93NUMPY")
                .with_help("to bind raw bytes, give the file a name that does not end in .npy"));
        }
        Ok(data)
    }
}

const FORMS: &str = "data is a file, TYPE:v1,v2,..., fields:NAME=VALUE,..., zeros:BYTES, iota:TYPE:COUNT, random:TYPE:COUNT[:SEED], local:BYTES, \
                     same:SLOT, image:FORMAT:WxH[:DATA] or sampler:OPTIONS";

fn image(text: &str) -> Option<Spelling<'_>> {
    text.split_once(':').filter(|(form, _)| form.trim() == "image").and_then(|(_, rest)| Spelling::parse(rest).ok())
}

fn nested_image() -> Error {
    Error::new("the data of an image cannot be of the form `image:` itself")
}

/// A file that is not there is often a list of numbers with no type, or a misspelt one.
fn unopened(path: &Path, error: io::Error) -> Error {
    let (error, text) = (Error::from(error), path.to_string_lossy());
    if let Some(Err(Error { help: Some(types), .. })) = text.split_once(':').map(|(form, _)| number::named(form)) {
        error.with_help(format!("{FORMS}; {types}"))
    } else if text.split(',').all(|item| item.trim().parse::<f64>().is_ok()) {
        error.with_help(format!("numbers need a type, as in f32:{text} or u32:{text}"))
    } else {
        error
    }
}

/// Packs a list of numbers with no padding. Any of them may start with a new type.
fn literal(first: Number, list: &str) -> Result<Data, Error> {
    // A list that was pasted from a program keeps its brackets, its line breaks and its last comma.
    let list = list.trim();
    let list = list.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(list).trim_end();
    let (mut bytes, mut current, mut form) = (Vec::new(), first, Form::Literal(first));
    for mut item in list.strip_suffix(',').unwrap_or(list).split(',') {
        if let Some((name, rest)) = item.split_once(':') {
            (current, item) = (number::named(name.trim())?, rest);
        }
        if current != first {
            form = Form::Raw;
        }
        bytes.extend(&number::parse(item, current)?.to_le_bytes()[..number::size(current)]);
    }
    Ok(Data { contents: Contents::Bytes(bytes), form })
}
