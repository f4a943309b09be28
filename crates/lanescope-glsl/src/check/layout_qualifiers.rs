//! What stands in `layout(...)`, and what each part applies to.

use lanescope_source::preprocess::Location;

use super::stage_modes::MODE_WORDS;
use super::suggestions::did_you_mean;
use super::{Checked, Checker, Fault, Name, Qualifiers};
use crate::features;
use crate::limits::{LAST_BINDING, LAST_LOCATION, LAST_SET};
use crate::tree::{
    BuiltInVariable, ExprId, ExprKind, Flags, Format, Heap, Layout, MatrixOrder, Opaque, OpaqueKind, Packing,
    Qualifier, Spelling, Stated, Storage, Type, TypeId,
};

#[rustfmt::skip]
const WORDS: [&str; 8] =
    ["column_major", "row_major", "std140", "std430", "scalar", "push_constant", "buffer_reference", "descriptor_heap"];
#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "binding", "set", "offset", "align", "location", "constant_id", "buffer_reference_align", "local_size_x",
    "local_size_y", "local_size_z", "local_size_x_id", "local_size_y_id", "local_size_z_id", "descriptor_stride",
];
#[rustfmt::skip]
const ES_FORMATS: [&str; 13] = [
    "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rgba32i", "rgba16i", "rgba8i", "r32i", "rgba32ui", "rgba16ui",
    "rgba8ui", "r32ui",
];

impl Checker<'_> {
    pub(crate) fn add_layout_word(&mut self, qualifiers: &mut Qualifiers, name: Name) -> Checked<()> {
        let (layout, word) = (&mut qualifiers.layout, self.text(name.symbol).to_ascii_lowercase());
        match &*word {
            "column_major" => layout.matrix_order = Some(MatrixOrder::ColumnMajor),
            "row_major" => layout.matrix_order = Some(MatrixOrder::RowMajor),
            "std140" => layout.packing = Some(Packing::Std140),
            "std430" => {
                self.require(&features::BUFFERS, name.at, "`std430`")?;
                layout.packing = Some(Packing::Std430);
            }
            "scalar" => {
                self.require(&features::SCALAR_LAYOUT, name.at, "the `scalar` layout")?;
                layout.packing = Some(Packing::Scalar);
            }
            "push_constant" => layout.is_push_constant = true,
            "buffer_reference" => {
                self.require(&features::REFERENCES, name.at, "`buffer_reference`")?;
                self.use_physical_storage();
                layout.is_buffer_reference = true;
            }
            "descriptor_heap" => {
                self.require_for_name(&features::DESCRIPTOR_HEAP, name.at.into(), name.symbol)?;
                layout.is_in_heap = true;
            }
            "tile_attachmentqcom" => {
                self.require_for_name(&features::TILE_SHADING, name.at.into(), name.symbol)?;
                layout.is_tile_attachment = true;
            }
            _ if let Some(&(_, feature, modes)) = MODE_WORDS.iter().find(|row| row.0 == word) => {
                self.require_for_name(feature, name.at.into(), name.symbol)?;
                qualifiers.modes |= modes;
            }
            _ => {
                layout.format = Some(Format::named(&word).ok_or_else(|| self.unknown_layout(&word, name.at))?);
                if !ES_FORMATS.contains(&&*word) && !word.starts_with("r64") {
                    self.require(&features::DESKTOP, name.at, &format!("the format `{word}`"))?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn add_layout_value(&mut self, qualifiers: &mut Qualifiers, name: Name, value: ExprId) -> Checked<()> {
        let (key, at) = (self.text(name.symbol).to_ascii_lowercase(), name.at);
        let value = self.layout_number(value, at)?;
        let below = |limit: u32| {
            self.refuse_if(value >= limit, at, &format!("`{key}` must be below {limit}")).map(|()| Some(value))
        };
        let power_of_two = || {
            self.refuse_if(!value.is_power_of_two(), at, &format!("`{key}` must be a power of two"))
                .map(|()| Some(value))
        };
        let layout = &mut qualifiers.layout;
        match &*key {
            "binding" => layout.binding = below(LAST_BINDING + 1)?,
            "set" => layout.set = below(LAST_SET + 1)?,
            "location" => layout.location = below(LAST_LOCATION + 1)?,
            "offset" => layout.offset = Some(value),
            "align" => layout.align = power_of_two()?,
            "buffer_reference_align" => {
                layout.buffer_reference_align = power_of_two()?;
                self.require(&features::REFERENCES, at, "`buffer_reference_align`")?;
            }
            "constant_id" => {
                layout.constant_id = Some(value);
                qualifiers.flags |= Flags::SPECIALIZED;
                if !self.constant_ids.insert(value) {
                    return Err(self.error(at, format!("another specialization constant has the id {value}")));
                }
            }
            "local_size_x" | "local_size_y" | "local_size_z" => {
                self.require(&features::COMPUTE, at, "a local size")?;
                self.refuse_if(value == 0, at, "a local size must be at least 1")?;
                qualifiers.local_size[axis(&key)] = Some(Stated { value, at });
            }
            "local_size_x_id" | "local_size_y_id" | "local_size_z_id" => {
                qualifiers.local_size_ids[axis(&key)] = Some(Stated { value, at });
            }
            "descriptor_stride" => {
                layout.descriptor_stride = power_of_two()?;
                self.require_for_name(&features::DESCRIPTOR_HEAP, at.into(), name.symbol)?;
            }
            "shading_rate_xqcom" | "shading_rate_yqcom" | "shading_rate_zqcom" => {
                let axis = usize::from(key.as_bytes()["shading_rate_".len()] - b'x');
                let is_allowed = if axis == 2 { value > 0 } else { value.is_power_of_two() };
                self.refuse_if(!is_allowed, at, "a shading rate is at least 1, and in x and y a power of two")?;
                self.require_for_name(&features::TILE_SHADING, at.into(), name.symbol)?;
                qualifiers.shading_rate[axis] = Some(Stated { value, at });
            }
            _ => return Err(self.unknown_layout(&key, at)),
        }
        Ok(())
    }

    fn layout_number(&mut self, value: ExprId, at: Location) -> Checked<u32> {
        self.expect_integer(value, self.tree[value].at.into(), "a layout's value")?;
        let ExprKind::Constant(values, spelling) = self.tree[value].kind else {
            return Err(self.error(self.tree[value].at, "a layout's value must be known while compiling"));
        };
        if spelling != Spelling::Literal {
            self.require(&features::ENHANCED_LAYOUTS, at, "an expression as a layout's value")?;
        }
        u32::try_from(self.tree[values][0].as_i64() as i32)
            .map_err(|_| self.error(at, "a layout's value cannot be negative"))
    }

    #[cold]
    fn unknown_layout(&self, word: &str, at: Location) -> Fault {
        match word {
            "shared" | "packed" => self.error(at, format!("the `{word}` layout does not exist in GLSL for Vulkan")),
            _ if KEYS.contains(&word) => self.error(at, format!("`{word}` needs a value, as in `{word} = 1`")),
            _ if WORDS.contains(&word) || Format::named(word).is_some() => {
                self.error(at, format!("`{word}` takes no value"))
            }
            _ => self
                .error(at, format!("`{word}` is not a layout qualifier of compute shaders"))
                .notes(did_you_mean(word, WORDS.into_iter().chain(KEYS).chain(Format::names()))),
        }
    }

    pub(super) fn check_layout_for_storage(&mut self, layout: &Layout, storage: Storage, at: Location) -> Checked<()> {
        let is_bound = matches!(storage, Storage::Uniform | Storage::Buffer);
        let places_members = layout.matrix_order.is_some()
            || layout.packing.is_some()
            || layout.offset.is_some()
            || layout.align.is_some();
        if storage == Storage::Shared && layout.proper() != Layout::default() {
            self.require(&features::SHARED_BLOCKS, at, "a layout of `shared` memory")?;
        }
        let rules = [
            (
                layout.location.is_some() && !is_bound && storage != Storage::Spirv,
                "only a uniform can have a `location`",
            ),
            (layout.binding.is_some() && !is_bound, "only a uniform or a buffer can have a `binding`"),
            (
                places_members && !is_bound && storage != Storage::Shared,
                "this layout applies only to blocks and their members",
            ),
            (layout.is_push_constant && storage != Storage::Uniform, "push constants are a `uniform` block"),
            (
                layout.is_push_constant && (layout.set.is_some() || layout.binding.is_some()),
                "push constants have no `set` or `binding`",
            ),
            (
                layout.is_buffer_reference && storage != Storage::Buffer,
                "only a `buffer` block can be a `buffer_reference`",
            ),
            (layout.descriptor_stride.is_some() && !layout.is_in_heap, "`descriptor_stride` needs `descriptor_heap`"),
        ];
        rules.into_iter().try_for_each(|(is_broken, rule)| self.refuse_if(is_broken, at, rule))
    }

    /// For a variable, a block or a member of one.
    pub(super) fn check_layout_for_type(&mut self, ty: TypeId, qualifier: Qualifier, at: Location) -> Checked<()> {
        let layout = self.tree[qualifier.layout];
        self.check_layout_for_storage(&layout, qualifier.storage, at)?;
        let (is_block, element) = (self.tree.is_block(ty), self.tree[self.tree.innermost(ty)]);
        let is_resource = is_block || matches!(element, Type::Opaque(_));
        let rules = [
            (is_block && layout.location.is_some(), "a block cannot have a `location`"),
            (is_block && layout.offset.is_some(), "`offset` applies to the members of a block"),
            (
                !is_resource && !element.is_opaque() && !matches!(element, Type::Spirv(_)) && layout.binding.is_some(),
                "only a block, an image or a sampler can have a `binding`",
            ),
            (layout.is_push_constant && (!is_block || element != self.tree[ty]), "push constants are one block"),
            (layout.is_buffer_reference && !is_block, "only a block can be a `buffer_reference`"),
            (
                layout.is_tile_attachment && !matches!(element, Type::Opaque(_)),
                "only an image or a sampler can be a tile's attachment",
            ),
            (
                layout.constant_id.is_some() && qualifier.storage != Storage::Const,
                "a specialization constant must be `const`",
            ),
            (
                layout.constant_id.is_some() && !matches!(self.tree[ty], Type::Scalar(_)),
                "a specialization constant must be a scalar",
            ),
        ];
        rules.into_iter().try_for_each(|(is_broken, rule)| self.refuse_if(is_broken, at, rule))?;
        let is_unbound = qualifier.storage == Storage::Shared || layout.is_push_constant || layout.is_buffer_reference;
        let needs_binding = is_resource && !is_unbound && !self.has(&features::DESCRIPTOR_HEAP);
        if needs_binding && layout.binding.is_none() && !self.options.auto_map_bindings {
            return Err(self.error(at, "this needs a binding").note("write `layout(binding = N)` before it"));
        }
        match element {
            Type::Opaque(image @ Opaque { kind: OpaqueKind::Image, .. }) => {
                self.check_format(image, layout.format, qualifier, at)
            }
            _ => self.refuse_if(layout.format.is_some(), at, "only an image can have a format"),
        }
    }

    /// The heap of a variable or block with `layout(descriptor_heap)`.
    pub(super) fn heap_of(
        &mut self,
        ty: TypeId,
        qualifier: Qualifier,
        at: Location,
    ) -> Checked<Option<BuiltInVariable>> {
        let layout = self.tree[qualifier.layout];
        if !layout.is_in_heap {
            return Ok(None);
        }
        let Type::Array(element, _) = self.tree[ty] else {
            return Err(self.error(at, "what lies in a `descriptor_heap` must be an array"));
        };
        let is_bound = matches!(qualifier.storage, Storage::Uniform | Storage::Buffer);
        let is_placed = layout.set.is_some() || layout.binding.is_some() || layout.is_tile_attachment;
        self.refuse_if(!is_bound, at, "only a uniform or a buffer can lie in a `descriptor_heap`")?;
        self.refuse_if(
            is_placed,
            at,
            "what lies in a `descriptor_heap` has no `set` or `binding`, and is no attachment",
        )?;
        let heap = match self.tree[element] {
            Type::Opaque(Opaque { kind: OpaqueKind::Combined, .. }) => {
                return Err(self.error(at, "a `descriptor_heap` holds textures and samplers apart, not combined"));
            }
            Type::Opaque(Opaque { kind: OpaqueKind::Sampler, .. }) => Heap::Samplers,
            Type::Opaque(_) | Type::AccelerationStructure => Heap::Resources,
            Type::Struct(_) if self.tree.is_block(element) => Heap::Resources,
            _ => {
                let message = format!("a `descriptor_heap` of `{}` is not supported", self.tree.spell(element));
                return Err(self.error(at, message));
            }
        };
        Ok(Some(BuiltInVariable::Heap(heap)))
    }

    fn check_format(
        &mut self,
        image: Opaque,
        format: Option<Format>,
        qualifier: Qualifier,
        at: Location,
    ) -> Checked<()> {
        let Some(format) = format else {
            if !qualifier.has(Flags::WRITE_ONLY) {
                let what = "an image that is read but has no format";
                self.require(&features::DESKTOP, at, what)?;
                self.require(&features::UNFORMATTED_LOADS, at, what)
                    .map_err(|fault| fault.note("or state one, as in `layout(rgba8)`"))?;
            }
            return Ok(());
        };
        let (texel, name) = (format.texel(), format.name());
        if image.texel.bits() == 32
            && (texel.is_float(), texel.is_signed()) != (image.texel.is_float(), image.texel.is_signed())
        {
            return Err(self.error(at, format!("the format `{name}` does not hold the values of `{image}`")));
        }
        let goes_both_ways = !name.starts_with("r32") && !qualifier.has(Flags::READ_ONLY | Flags::WRITE_ONLY);
        self.refuse_if(
            self.unit.language.is_es && goes_both_ways,
            at,
            "in GLSL ES an image of this format must be `readonly` or `writeonly`",
        )
    }
}

fn axis(key: &str) -> usize {
    usize::from(key.as_bytes()["local_size_".len()] - b'x')
}
