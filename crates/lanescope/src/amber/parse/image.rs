//! `IMAGE` and `SAMPLER`.

use lanescope_ir::image::{Address, Border, Compare, Filter, Format, Picture, Sampler};
use lanescope_launch::image::MAX_TEXELS;

use super::cursor::Word;
use super::{Parser, Result};
use crate::amber::syntax::{Buffer, Contents};
use crate::amber::types::{Rules, Shape};

const FILTERS: [(&str, Filter); 2] = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];

#[rustfmt::skip]
const ADDRESSES: [(&str, Address); 6] = [
    ("repeat", Address::Repeat), ("mirrored_repeat", Address::Mirror),
    ("clamp_to_edge", Address::Clamp), ("clamp_to_border", Address::Border),
    ("mirror_clamp_to_edge", Address::MirrorClamp), ("mirrored_clamp_to_edge", Address::MirrorClamp),
];

#[rustfmt::skip]
const BORDERS: [(&str, Border); 6] = [
    ("float_transparent_black", Border::Transparent), ("int_transparent_black", Border::Transparent),
    ("float_opaque_black", Border::Black), ("int_opaque_black", Border::Black),
    ("float_opaque_white", Border::White), ("int_opaque_white", Border::White),
];

#[rustfmt::skip]
const COMPARISONS: [(&str, Compare); 8] = [
    ("never", Compare::Never), ("less", Compare::Less), ("equal", Compare::Equal), ("less_or_equal", Compare::LessOrEqual),
    ("greater", Compare::Greater), ("not_equal", Compare::NotEqual), ("greater_or_equal", Compare::GreaterOrEqual),
    ("always", Compare::Always),
];

#[rustfmt::skip]
const SAMPLER_OPTIONS: [&str; 12] = [
    "MAG_FILTER", "MIN_FILTER", "ADDRESS_MODE_U", "ADDRESS_MODE_V", "ADDRESS_MODE_W", "BORDER_COLOR", "MIN_LOD", "MAX_LOD",
    "NORMALIZED_COORDS", "UNNORMALIZED_COORDS", "COMPARE", "COMPARE_OP",
];

const SAMPLE_COUNTS: [(&str, u32); 7] = [("1", 1), ("2", 2), ("4", 4), ("8", 8), ("16", 16), ("32", 32), ("64", 64)];

const IMAGE_OPTIONS: [&str; 10] =
    ["DATA_TYPE", "FORMAT", "MIP_LEVELS", "SAMPLES", "DIM_1D", "DIM_2D", "DIM_3D", "WIDTH", "HEIGHT", "DEPTH"];

impl Parser<'_> {
    pub(super) fn image(&mut self) -> Result<()> {
        let name = self.cursor.word("the image's name")?;
        let (mut element, mut size, mut sides, mut levels, mut samples) = (None, [None; 3], 1, 1, 1);
        while self.cursor.peek().is_some_and(|word| !matches!(word.text, "DATA" | "FILL" | "SERIES_FROM")) {
            let option = self.cursor.word("an option")?;
            match option.text {
                "DATA_TYPE" | "FORMAT" => {
                    let type_name = self.cursor.word("the format")?;
                    element = Some((self.shape(type_name, Rules::Std430)?, type_name));
                }
                "MIP_LEVELS" => levels = self.positive("the number of levels")?,
                "SAMPLES" => samples = self.cursor.choice(&SAMPLE_COUNTS)?,
                "DIM_1D" | "DIM_2D" | "DIM_3D" => sides = option.text.as_bytes()[4] - b'0',
                "WIDTH" => size[0] = Some(self.positive("the width")?),
                "HEIGHT" => size[1] = Some(self.positive("the height")?),
                "DEPTH" => size[2] = Some(self.positive("the depth")?),
                _ => return Err(self.unknown(option, "option of an image", &IMAGE_OPTIONS)),
            }
        }
        let lacks = |what: &str| self.cursor.error(name.span, format!("this image has no `{what}`"));
        let (element, type_name) = element.ok_or_else(|| lacks("FORMAT"))?;
        if let Some(axis) = size[..sides.into()].iter().position(Option::is_none) {
            return Err(lacks(["WIDTH", "HEIGHT", "DEPTH"][axis]));
        }
        let size = size.map(|side| side.unwrap_or(1));
        if samples > 1 {
            if levels > 1 {
                return Err(self.cursor.error(name.span, "an image cannot have both samples and levels"));
            }
            (sides, levels) = (0, samples);
        }
        let picture = Picture { format: self.image_format(&element, type_name)?, size, levels, sides };
        picture_fits(picture).map_err(|why| self.cursor.error(name.span, why))?;
        let count = picture.start_of(1);
        let contents = match self.cursor.next() {
            None => Contents::Fill { count, element: Vec::new() },
            Some(opener) if opener.text == "DATA" => {
                let values = self.data(opener, &element)?;
                let given = (values.len() / element.numbers.len()) as u64;
                if given != count {
                    return Err(self
                        .cursor
                        .error(opener.span, format!("the image has {count} texels, but this has {given}")));
                }
                Contents::Values(values)
            }
            Some(form) => self.initializer(form, count, &element)?,
        };
        self.declare_buffer(
            name,
            Buffer { name: name.text.to_owned(), span: name.span, element, contents, picture: Some(picture) },
        )
    }

    pub(super) fn image_format(&self, element: &Shape, type_name: Word) -> Result<Format> {
        let lacking =
            || self.cursor.error(type_name.span, format!("an image of `{}` is not supported", type_name.shown()));
        element.format.ok_or_else(lacking)
    }

    pub(super) fn positive(&mut self, what: &str) -> Result<u32> {
        let word = self.cursor.peek();
        match (self.cursor.count(what)?, word) {
            (0, Some(word)) => Err(self.cursor.error(word.span, format!("{what} cannot be 0"))),
            (count, _) => Ok(count),
        }
    }

    pub(super) fn sampler(&mut self) -> Result<()> {
        let name = self.cursor.word("the sampler's name")?;
        let (nearest, address) = (Filter::Nearest, [Address::Repeat; 3]);
        let mut sampler =
            Sampler { magnify: nearest, minify: nearest, mipmap: Some(nearest), address, ..Sampler::default() };
        let (mut detail, mut compares, mut comparison) = ([0.0, 1.0], false, Compare::Never);
        while let Some(option) = self.cursor.next() {
            match option.text {
                "MAG_FILTER" => sampler.magnify = self.cursor.choice(&FILTERS)?,
                "MIN_FILTER" => sampler.minify = self.cursor.choice(&FILTERS)?,
                "ADDRESS_MODE_U" => sampler.address[0] = self.cursor.choice(&ADDRESSES)?,
                "ADDRESS_MODE_V" => sampler.address[1] = self.cursor.choice(&ADDRESSES)?,
                "ADDRESS_MODE_W" => sampler.address[2] = self.cursor.choice(&ADDRESSES)?,
                "BORDER_COLOR" => sampler.border = self.cursor.choice(&BORDERS)?,
                "MIN_LOD" | "MAX_LOD" => {
                    let word = self.cursor.word("the level of detail")?;
                    detail[usize::from(option.text == "MAX_LOD")] = self.cursor.literal(word)?.to_f64() as f32;
                }
                "NORMALIZED_COORDS" => sampler.in_texels = false,
                "UNNORMALIZED_COORDS" => (sampler.in_texels, detail) = (true, [0.0; 2]),
                "COMPARE" => compares = self.cursor.choice(&[("on", true), ("off", false)])?,
                "COMPARE_OP" => comparison = self.cursor.choice(&COMPARISONS)?,
                _ => return Err(self.unknown(option, "option of a sampler", &SAMPLER_OPTIONS)),
            }
        }
        if !detail.is_sorted() {
            return Err(self.cursor.error(name.span, "this sampler's `MIN_LOD` is above its `MAX_LOD`"));
        }
        let sampler = Sampler { detail: Some(detail), compare: compares.then_some(comparison), ..sampler };
        self.samplers.declare(&self.cursor, name, sampler)
    }
}

pub(in crate::amber) fn picture_fits(picture: Picture) -> std::result::Result<(), String> {
    if picture.levels > picture.most_levels() {
        return Err(format!("an image of this size has at most {} levels", picture.most_levels()));
    }
    if picture.start_of(picture.levels) > MAX_TEXELS {
        return Err(format!("an image has at most {MAX_TEXELS} texels"));
    }
    Ok(())
}
