//! Vulkan's sampler for one of a launch. It must also say whether it reads floats, integers or depths.

use ash::vk::{self, BorderColor, SamplerAddressMode as Mode, SamplerMipmapMode};
use lanescope_ir::image::{Address, Border, Compare, Filter, Sampler};

use crate::device::{Device, Object};
use crate::uses::{COMPARES, SAMPLES_FLOATS, SAMPLES_INTEGERS, Ways};
use crate::{Error, failed, needs};

/// With this greatest level of detail only the first level is read, yet there are still two filters.
const FIRST_LEVEL_ONLY: f32 = 0.25;

pub(crate) fn blends(sampler: Sampler) -> bool {
    [Some(sampler.magnify), Some(sampler.minify), sampler.mipmap].contains(&Some(Filter::Linear))
}

/// `name` is what messages call its binding.
pub(crate) fn new(device: &mut Device, name: &str, sampler: Sampler, ways: Ways) -> Result<vk::Sampler, Error> {
    check(name, sampler, ways)?;
    if sampler.address.contains(&Address::MirrorClamp) {
        device.require(needs::MIRROR_CLAMP, name)?;
    }
    let has_integers = ways & SAMPLES_INTEGERS != 0;
    let is_linear = |filter| filter == Filter::Linear && !has_integers;
    let filter = |filter| if is_linear(filter) { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let [u, v, w] = sampler.address.map(|address| match address {
        Address::Clamp => Mode::CLAMP_TO_EDGE,
        Address::Repeat => Mode::REPEAT,
        Address::Mirror => Mode::MIRRORED_REPEAT,
        Address::Border => Mode::CLAMP_TO_BORDER,
        Address::MirrorClamp => Mode::MIRROR_CLAMP_TO_EDGE,
    });
    let borders = match sampler.border {
        Border::Transparent => [BorderColor::FLOAT_TRANSPARENT_BLACK, BorderColor::INT_TRANSPARENT_BLACK],
        Border::Black => [BorderColor::FLOAT_OPAQUE_BLACK, BorderColor::INT_OPAQUE_BLACK],
        Border::White => [BorderColor::FLOAT_OPAQUE_WHITE, BorderColor::INT_OPAQUE_WHITE],
    };
    let [least, most] = match sampler.detail.unwrap_or([0.0, vk::LOD_CLAMP_NONE]) {
        _ if sampler.in_texels => [0.0; 2],
        limits if sampler.mipmap.is_none() => limits.map(|limit| limit.min(FIRST_LEVEL_ONLY)),
        limits => limits,
    };
    let blends_levels = sampler.mipmap.is_some_and(is_linear) && !sampler.in_texels;
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter(sampler.magnify))
        .min_filter(filter(sampler.minify))
        .mipmap_mode(if blends_levels { SamplerMipmapMode::LINEAR } else { SamplerMipmapMode::NEAREST })
        .address_mode_u(u)
        .address_mode_v(v)
        .address_mode_w(w)
        .border_color(borders[usize::from(has_integers)])
        .compare_enable(ways & COMPARES != 0)
        .compare_op(vk::CompareOp::from_raw(sampler.compare.unwrap_or(Compare::LessOrEqual) as i32))
        .min_lod(least)
        .max_lod(most)
        .unnormalized_coordinates(sampler.in_texels);
    // SAFETY: `check` has held the state against Vulkan's rules.
    let handle = unsafe { device.raw.create_sampler(&info, None) }.map_err(failed("make a sampler"))?;
    Ok(device.own(handle, Object::Sampler))
}

fn check(name: &str, sampler: Sampler, ways: Ways) -> Result<(), Error> {
    let has = |way| ways & way != 0;
    let is_clamped = sampler.address[..2].iter().all(|address| matches!(address, Address::Clamp | Address::Border));
    let cause = if has(COMPARES) && has(SAMPLES_FLOATS | SAMPLES_INTEGERS) {
        "is used both with and without comparing"
    } else if has(SAMPLES_FLOATS)
        && has(SAMPLES_INTEGERS)
        && (blends(sampler) || sampler.address.contains(&Address::Border))
    {
        "blends or has a border, and is used for both floats and integers"
    } else if sampler.in_texels && (sampler.magnify != sampler.minify || !is_clamped || has(COMPARES)) {
        "is unnormalized, and repeats, compares or has two filters"
    } else {
        return Ok(());
    };
    Err(Error::new(format!("the sampler at {name} {cause}, which Vulkan does not allow")))
}
