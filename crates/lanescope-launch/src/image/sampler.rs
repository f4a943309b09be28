//! What follows `sampler:`.

use lanescope_ir::image::{Address, Border, Compare, Filter, Sampler};

use crate::Error;

const FILTERS: [(&str, Filter); 2] = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];
const MIPMAPS: [(&str, Option<Filter>); 3] =
    [("none", None), ("nearest", Some(Filter::Nearest)), ("linear", Some(Filter::Linear))];
const BORDERS: [(&str, Border); 3] =
    [("transparent", Border::Transparent), ("black", Border::Black), ("white", Border::White)];
const ADDRESSES: [(&str, Address); 5] = [
    ("clamp", Address::Clamp),
    ("repeat", Address::Repeat),
    ("mirror", Address::Mirror),
    ("border", Address::Border),
    ("mirror-clamp", Address::MirrorClamp),
];
const COMPARISONS: [(&str, Compare); 8] = [
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("less-equal", Compare::LessOrEqual),
    ("greater", Compare::Greater),
    ("not-equal", Compare::NotEqual),
    ("greater-equal", Compare::GreaterOrEqual),
    ("always", Compare::Always),
];

const FORM: &str = "a sampler is a list of nearest, linear, clamp, repeat, mirror, border, mirror-clamp, unnormalized, \
                    and mag=, min=, mip=, u=, v=, w=, border=, compare= or lod=MIN..MAX";

/// Each item changes the default, and what the items before have set.
pub(crate) fn parse(list: &str) -> Result<Sampler, Error> {
    let mut sampler = Sampler::default();
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        match item.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("mag", value)) => sampler.magnify = named(&FILTERS, value)?,
            Some(("min", value)) => sampler.minify = named(&FILTERS, value)?,
            Some(("mip", value)) => sampler.mipmap = named(&MIPMAPS, value)?,
            Some(("u", value)) => sampler.address[0] = named(&ADDRESSES, value)?,
            Some(("v", value)) => sampler.address[1] = named(&ADDRESSES, value)?,
            Some(("w", value)) => sampler.address[2] = named(&ADDRESSES, value)?,
            Some(("border", value)) => sampler.border = named(&BORDERS, value)?,
            Some(("compare", value)) => sampler.compare = Some(named(&COMPARISONS, value)?),
            Some(("lod", value)) => sampler.detail = Some(range(value)?),
            _ if item == "unnormalized" => sampler.in_texels = true,
            _ => match (named(&FILTERS, item), named(&ADDRESSES, item)) {
                (Ok(filter), _) => (sampler.magnify, sampler.minify, sampler.mipmap) = (filter, filter, Some(filter)),
                (_, Ok(address)) => sampler.address = [address; 3],
                _ => return Err(Error::new(format!("`{item}` says nothing about a sampler")).with_help(FORM)),
            },
        }
    }
    Ok(sampler)
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Result<T, Error> {
    table.iter().find(|row| row.0 == name).map(|row| row.1).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|row| row.0).collect();
        Error::new(format!("`{name}` is not one of {}", names.join(", ")))
    })
}

fn range(text: &str) -> Result<[f32; 2], Error> {
    let limits = text.split_once("..").and_then(|(least, most)| Some([least.parse().ok()?, most.parse().ok()?]));
    limits
        .filter(|[least, most]| least <= most)
        .ok_or_else(|| Error::new(format!("`{text}` is not a range such as 0..2.5")))
}
