//! The textures, samplers and members of argument buffers that a Metal module describes in strings. `docs/run.md` has their
//! form.

use rustc_hash::FxHashMap;

use super::index::Entry;
use super::metal::number_in;
use super::{Lowerer, Result};
use crate::Error;
use crate::image::{Dimension, ImageType, Texel};
use crate::interface::{Holds, Number, Place, Resource};
use crate::limits::VARIABLE_BYTES;
use crate::program::{GlobalId, Storage, Variable};

impl Lowerer<'_> {
    /// `parameters` are the resources that the kernel's parameters have become.
    pub(super) fn declare_metal_resources(&mut self, entry: &Entry, parameters: &[GlobalId]) -> Result<()> {
        let mut buffers: FxHashMap<&str, GlobalId> = FxHashMap::default();
        let described = if self.index.is_metal { self.index.conventions.resources(entry) } else { &[] };
        for [holder, offset, kind, element, names] in described {
            let wrong =
                || Error::at(entry.offset, format!("the module describes `{names}` in a way that makes no sense"));
            let (element, name) = (number_in(element), names.split(',').next().unwrap_or_default());
            let holds = holds(kind, element).ok_or_else(wrong)?;
            let number = holder.parse::<usize>().ok();
            let global = number.map_or(buffers.get(holder.as_str()), |number| parameters.get(number));
            let global = *global.ok_or_else(wrong)?;
            let Storage::Resource(index) = self.program.globals[global].storage else { return Err(wrong()) };
            let variable = Variable { name: name.to_owned(), ..Variable::default() };
            let resource = |place| Resource {
                holds,
                ..Resource::new(
                    place,
                    names.split(',').map(str::to_owned).collect(),
                    element.filter(|_| holds == Holds::Bytes),
                )
            };
            let place = self.program.interface.resources[index].place;
            match (number, offset.parse::<u32>(), place) {
                (Some(number), Err(_), Place::Argument { .. }) if holds != Holds::Bytes => {
                    self.program.interface.resources[index] = resource(Place::MetalHandle { index: number as u32 });
                    self.program.globals[global].variable = variable;
                }
                (_, Ok(offset), Place::MetalBuffer { .. } | Place::Member { .. })
                    if u64::from(offset) < VARIABLE_BYTES =>
                {
                    let member = self.add_resource(resource(Place::Member { holder: index as u32, offset }), variable);
                    buffers.extend((holds == Holds::Bytes).then_some((name, member)));
                }
                _ => return Err(wrong()),
            }
        }
        Ok(())
    }

    /// The kernel can reach whatever an argument buffer that it uses holds.
    pub(super) fn use_members(&mut self) {
        let resources = &mut self.program.interface.resources;
        for index in 0..resources.len() {
            if let Place::Member { holder, .. } = resources[index].place {
                resources[index].used = resources[holder as usize].used;
            }
        }
    }
}

fn holds(kind: &str, element: Option<Number>) -> Option<Holds> {
    let (kind, is_array) = kind.strip_suffix("_array").map_or((kind, false), |kind| (kind, true));
    let is_multisampled = kind == "2d_ms";
    let dimension = match kind {
        "buffer" => return Some(Holds::Bytes),
        "sampler" => return Some(Holds::Sampler),
        "1d" => Dimension::Line,
        "2d" | "2d_ms" => Dimension::Plane,
        "3d" if !is_array => Dimension::Volume,
        "cube" => Dimension::Cube,
        "texture_buffer" if !is_array => Dimension::Buffer,
        _ => return None,
    };
    let texel = match element? {
        Number::I8 | Number::I16 | Number::I32 | Number::I64 => Texel::Signed,
        Number::U8 | Number::U16 | Number::U32 | Number::U64 => Texel::Unsigned,
        _ => Texel::Float,
    };
    Some(Holds::Image(ImageType {
        dimension,
        is_array,
        is_multisampled,
        is_storage: false,
        format: None,
        texel: Some(texel),
    }))
}
