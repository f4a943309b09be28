//! Reads a kernel's declarations.

use lanescope_spirv::spec::{Decoration, Op as Spv, StorageClass};
use rustc_hash::FxHashSet;

use super::index::{Entry, Inst};
use super::members::{Describer, open_numbers};
use super::reach::{self, Reach};
use super::shapes::{Kind, ShapeId};
use super::{Kernels, Lowerer, Result, entry};
use crate::Op;
use crate::interface::{Count, Holds, Passing, Place, Resource, SpecConstant, Specialization, Target};
use crate::program::Storage;
use crate::reflection::{Block, Constant, Member, Opaque, Reflection};

impl Kernels<'_> {
    /// A kernel that has no workgroup size gets the open one.
    pub fn reflect(&self, choices: &Specialization) -> Result<Reflection> {
        let entry = entry::choose(&self.index, choices)?;
        let reach = Reach::new(self.module, &self.index, entry);
        let lowerer = Lowerer::declaring(self, &reach, entry, choices, Target::Gpu)?;
        lowerer.reflection(entry, &reach::named_by(self.module, &self.index, entry))
    }
}

impl Lowerer<'_> {
    fn reflection(&self, entry: &Entry, named: &FxHashSet<u32>) -> Result<Reflection> {
        let mut describer = Describer::new(self);
        let mut reflection = Reflection {
            interface: self.program.interface.clone(),
            is_kernel_flavour: self.index.is_kernel,
            may_alias: self.program.may_alias,
            shared_bytes: 0,
            blocks: self.argument_blocks(entry, named, &mut describer)?,
            opaques: Vec::new(),
            constants: Vec::new(),
        };
        let mut overlaid_bytes = 0;
        for inst in
            self.reach.declarations.iter().filter(|inst| matches!(inst.op, Spv::Variable | Spv::UntypedVariableKHR))
        {
            let used = named.contains(&inst.id);
            match StorageClass::from_u32(inst.word(0)?) {
                Some(StorageClass::Workgroup) if used => {
                    let shape = self.variable_parts(inst)?.1;
                    match self.shapes[shape].size {
                        size if self.is_block(shape) => overlaid_bytes = size.max(overlaid_bytes),
                        size => reflection.shared_bytes = reflection.shared_bytes.saturating_add(size),
                    }
                }
                Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant) => {
                    self.scope_operands.get(&inst.id).cloned().transpose()?;
                    self.add_blocks(inst, used, &mut describer, &mut reflection.blocks)?;
                }
                _ => reflection.opaques.extend(self.opaque(inst, used)),
            }
        }
        self.add_handles(entry, named, &mut reflection);
        reflection.shared_bytes = reflection.shared_bytes.saturating_add(overlaid_bytes);
        for block in &reflection.blocks {
            reflection.interface.resources[block.resource].used |= block.used;
        }
        for opaque in &reflection.opaques {
            opaque.resource.inspect(|&resource| reflection.interface.resources[resource].used |= opaque.used);
        }
        let settable = self.index.spec_constants.iter().filter(|constant| constant.tells_of.is_none());
        reflection.constants = settable.map(|constant| self.constant(constant, &describer)).collect();
        Ok(reflection)
    }

    fn resource_of(&self, variable: u32) -> Option<usize> {
        let address = *self.scope_operands.get(&variable)?.as_ref().ok()?.scalars.first()?;
        let Op::Global(global) = self.scope.nodes[address].op else { return None };
        if let Storage::Resource(index) = self.program.globals[global].storage { Some(index) } else { None }
    }

    /// That of a variable, and of each buffer that a push constant refers to.
    fn add_blocks(&self, inst: &Inst, used: bool, describer: &mut Describer, blocks: &mut Vec<Block>) -> Result<()> {
        let (class, shape, _) = self.variable_parts(inst)?;
        let shape = self.buffer_array(shape).map_or(shape, |(block, _)| block);
        let (Kind::Struct { id, members }, Some(resource)) = (&self.shapes[shape].kind, self.resource_of(inst.id))
        else {
            return Err(inst.invalid("is a buffer that is no block"));
        };
        let is_uniform = class != Some(StorageClass::StorageBuffer) && !self.index.has(*id, Decoration::BufferBlock);
        let is_read_only = self.index.has(inst.id, Decoration::NonWritable)
            || (0..members.len()).all(|member| self.index.member_has(*id, member, Decoration::NonWritable));
        let (instance, is_writable) = (self.index.name(inst.id), !is_uniform && !is_read_only);
        let (name, described) = self.block_members(shape, instance.as_deref(), describer)?;
        blocks.push(Block { resource, name, instance, is_uniform, is_writable, used, members: described });
        for (at, member) in members.iter().enumerate().filter(|_| class == Some(StorageClass::PushConstant)) {
            let Kind::Pointer { pointee: Some(pointee), .. } = self.shapes[member.shape].kind else { continue };
            let (place, instance) =
                (Place::PushReference { offset: member.offset as u32 }, self.index.member_name(*id, at));
            let resources = &self.program.interface.resources[..resource];
            if let Some(resource) = resources.iter().rposition(|resource| resource.place == place) {
                let (name, members) = self.block_members(self.shapes.of(pointee)?, instance.as_deref(), describer)?;
                blocks.push(Block {
                    resource,
                    name,
                    instance,
                    is_uniform: false,
                    is_writable: true,
                    used: false,
                    members,
                });
            }
        }
        Ok(())
    }

    /// naga wraps a variable in a struct that has no names, and that the user never wrote.
    fn block_members(
        &self,
        shape: ShapeId,
        instance: Option<&str>,
        describer: &mut Describer,
    ) -> Result<(String, Vec<Member>)> {
        let instance = instance.unwrap_or_default();
        let Kind::Struct { id, members } = &self.shapes[shape].kind else {
            return Ok((instance.to_owned(), vec![describer.member(instance, shape, 0, None)?]));
        };
        match (self.index.name(*id), &members[..]) {
            (None, [only]) if !instance.is_empty() && only.offset == 0 && self.index.member_name(*id, 0).is_none() => {
                self.block_members(only.shape, Some(instance), describer)
            }
            (name, _) => Ok((name.unwrap_or_else(|| instance.to_owned()), describer.members(shape, 0)?)),
        }
    }

    fn argument_blocks(&self, entry: &Entry, named: &FxHashSet<u32>, describer: &mut Describer) -> Result<Vec<Block>> {
        let params = &self.reach.functions[self.reach.function_ids[&entry.function]].params;
        let resources = self.program.interface.resources.iter().enumerate();
        let arguments = resources.filter(|(_, resource)| resource.place.passing().is_some());
        let (spellings, mut blocks) = (self.index.conventions.parameter_spellings(entry), Vec::new());
        for (at, (param, (resource, declared))) in params.iter().zip(arguments).enumerate() {
            let (instance, used) = (declared.names.first().cloned(), named.contains(&param.id));
            if declared.holds != Holds::Bytes || declared.place.is_optional() && instance.is_none() && !used {
                continue;
            }
            let name = instance.clone().unwrap_or_else(|| format!("argument {at}"));
            let (passing, shape) = self.passing(param.id, param.ty)?;
            let spelling = spellings.get(at).copied().unwrap_or("*");
            let leaf = Some(spelling.trim_end_matches(['*', '&'])).filter(|leaf| !leaf.is_empty());
            let member = match shape {
                Some(shape) if matches!(passing, Passing::Value { .. }) || spelling.ends_with('&') => {
                    Some(describer.member(&name, shape, 0, leaf)?)
                }
                Some(shape) => Some(describer.open_array(&name, shape, leaf)?),
                None => None,
            };
            let is_uniform = matches!(
                self.shapes[self.shapes.of(param.ty)?].kind,
                Kind::Pointer { class: Some(StorageClass::UniformConstant), .. }
            );
            let is_writable = !is_uniform && !matches!(passing, Passing::Value { .. });
            blocks.push(Block {
                resource,
                name,
                instance,
                is_uniform,
                is_writable,
                used,
                members: Vec::from_iter(member),
            });
        }
        Ok(blocks)
    }

    /// The images and samplers among a kernel's arguments, and all that its argument buffers hold.
    fn add_handles(&self, entry: &Entry, named: &FxHashSet<u32>, reflection: &mut Reflection) {
        let params = &self.reach.functions[self.reach.function_ids[&entry.function]].params;
        let mut in_use = vec![false; reflection.interface.resources.len()];
        for (resource, &Resource { place, holds, ref names, element, .. }) in
            self.program.interface.resources.iter().enumerate()
        {
            let used = match place {
                Place::Argument { index, .. } | Place::MetalBuffer { index } | Place::MetalHandle { index } => {
                    named.contains(&params[index as usize].id)
                }
                Place::Member { holder, .. } => in_use[holder as usize],
                _ => continue,
            };
            in_use[resource] = used;
            let name = names.first().cloned().unwrap_or_default();
            if holds != Holds::Bytes {
                let kind = if holds == Holds::Sampler { "sampler" } else { "image" };
                reflection.opaques.push(Opaque {
                    resource: Some(resource),
                    place,
                    name,
                    kind,
                    is_writable: holds != Holds::Sampler,
                    used,
                });
            } else if matches!(place, Place::Member { .. }) {
                let members = Vec::from_iter(element.map(|number| open_numbers(&name, number)));
                let instance = Some(name.clone());
                reflection.blocks.push(Block {
                    resource,
                    name,
                    instance,
                    is_uniform: false,
                    is_writable: true,
                    used,
                    members,
                });
            }
        }
    }

    fn opaque(&self, inst: &Inst, used: bool) -> Option<Opaque> {
        let (set, binding) = self.binding(inst)?;
        let (mut ty, mut count) =
            (self.module.definition(*self.module.definition(inst.ty)?.operands().get(1)?)?, Count::One);
        if let (Some(Spv::TypeArray | Spv::TypeRuntimeArray), &[element, ref length @ ..]) = (ty.op(), ty.operands()) {
            let length = length.first().and_then(|&length| self.scope_numbers(length).ok()?.pop());
            (ty, count) = (self.module.definition(element)?, length.map_or(Count::Unsized, |n| Count::Array(n as u32)));
        }
        let kind = match ty.op() {
            Some(Spv::TypeImage) => "image",
            Some(Spv::TypeSampler) => "sampler",
            Some(Spv::TypeSampledImage) => "sampled image",
            _ => "descriptor",
        };
        let name = self.index.name(inst.id).unwrap_or_default();
        let (resource, place) = (self.resource_of(inst.id), Place::Binding { set, binding, count });
        let image = resource.and_then(|index| self.program.interface.resources[index].holds.image());
        let is_writable = image.is_some_and(|ty| ty.is_storage) && !self.index.has(inst.id, Decoration::NonWritable);
        Some(Opaque { resource, place, name, kind, is_writable, used })
    }

    fn constant(&self, constant: &SpecConstant, describer: &Describer) -> Constant {
        let definition = self.module.definition(constant.result).filter(|_| !self.index.is_metal);
        let default = definition.map(|definition| match *definition.operands() {
            [low, high] => u64::from(high) << 32 | u64::from(low),
            [bits] => bits.into(),
            _ => (definition.op() == Some(Spv::SpecConstantTrue)).into(),
        });
        let spelled = self.index.conventions.constant_spelling(constant.id).map(str::to_owned);
        let type_name = spelled.unwrap_or_else(|| describer.scalar_name(constant.number).to_owned());
        Constant { constant: constant.clone(), type_name, default }
    }
}
