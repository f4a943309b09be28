//! Module-scope variables: buffers, shared and private memory, static data and built-ins.

use cranelift_entity::EntitySet;
use lanescope_spirv::spec::{Decoration, Op as Spv, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Inst;
use super::operand::Operand;
use super::shapes::{Kind, Role, ShapeId};
use super::{Lowerer, Result};
use crate::interface::{Count, Place, Resource};
use crate::program::{Global, GlobalId, Image, Storage, Symbol, Variable};
use crate::scalar::ScalarOp;
use crate::{Error, Op, Type, Value, limits};

#[derive(Default)]
pub(super) struct Variables {
    /// The `BuiltIn` of each variable that has one.
    pub builtins: FxHashMap<u32, u32>,
    /// Null constants may be too large to have a value, yet serve as initializers.
    pub nulls: FxHashSet<u32>,
    pub undefined: FxHashSet<u32>,
    /// The private variables in use that the entry must still initialize: address, layout and initializer.
    pub uninitialized: Vec<(GlobalId, ShapeId, u32)>,
    /// Variables that others may change unannounced.
    pub volatile: EntitySet<GlobalId>,
    /// Whether an image is among them. Nothing tells which one a handle names.
    pub has_volatile_image: bool,
    /// The resources that the launch binds to another's buffer.
    aliases: FxHashMap<GlobalId, GlobalId>,
    /// Applied when the variable is first used.
    initializers: FxHashMap<GlobalId, (ShapeId, u32)>,
    pub bindings: FxHashMap<(u32, u32), GlobalId>,
    /// Shared variables that are blocks all lie over one another.
    shared_blocks: Option<GlobalId>,
}

/// That of an array of descriptors.
pub(super) fn array_count(length: Option<u64>) -> Count {
    length.map_or(Count::Unsized, |length| Count::Array(length.min(u32::MAX.into()) as u32))
}

impl Lowerer<'_> {
    /// The storage class, type and initializer of either kind of variable.
    pub(super) fn variable_parts(&self, inst: &Inst) -> Result<(Option<StorageClass>, ShapeId, Option<u32>)> {
        let class = StorageClass::from_u32(inst.word(0)?);
        if inst.op == Spv::UntypedVariableKHR {
            let ty = inst.word(1).map_err(|_| Error::unsupported("an untyped variable with no data type"))?;
            return Ok((class, self.shapes.of(ty)?, inst.word(2).ok()));
        }
        let Kind::Pointer { pointee: Some(pointee), .. } = self.shapes[self.shapes.of(inst.ty)?].kind else {
            return Err(inst.invalid("needs a pointer type"));
        };
        Ok((class, self.shapes.of(pointee)?, inst.word(1).ok()))
    }

    pub(super) fn sized_variable(&self, id: u32, shape: ShapeId) -> Result<Variable> {
        let variable = self.describe(id, shape);
        if variable.size > limits::VARIABLE_BYTES {
            return Err(Error::new(format!("`{}` is larger than {} bytes", variable.name, limits::VARIABLE_BYTES)));
        }
        Ok(variable)
    }

    fn describe(&self, id: u32, shape: ShapeId) -> Variable {
        let mut variable = Variable { name: format!("%{id}"), size: self.shapes[shape].size, members: Vec::new() };
        match (self.index.name(id), &self.shapes[shape].kind) {
            (Some(name), _) => variable.name = name,
            (None, Kind::Struct { id: block, members }) if self.is_block(shape) => {
                variable.name = self.index.name(*block).unwrap_or(variable.name);
                let named = members
                    .iter()
                    .enumerate()
                    .filter_map(|(n, member)| Some((member.offset, self.index.member_name(*block, n)?)));
                variable.members = named.collect();
            }
            _ => {}
        }
        variable
    }

    pub(super) fn is_block(&self, shape: ShapeId) -> bool {
        matches!(self.shapes[shape].kind, Kind::Struct { id, .. }
            if self.index.has(id, Decoration::Block) || self.index.has(id, Decoration::BufferBlock))
    }

    /// The block and the length of an array of buffers.
    pub(super) fn buffer_array(&self, shape: ShapeId) -> Option<(ShapeId, Option<u64>)> {
        match self.shapes[shape].kind {
            Kind::Sequence { role: Role::Array, element, count, .. } if self.is_block(element) => {
                Some((element, count))
            }
            _ => None,
        }
    }

    pub(super) fn global_variable(&mut self, inst: &Inst) -> Result<()> {
        let (class, shape, initializer) = self.variable_parts(inst)?;
        let address = if let Some(builtin) = self.index.decoration(inst.id, Decoration::BuiltIn) {
            // Each function that reads it makes a variable of its own, so this address is never used.
            self.variables.builtins.insert(inst.id, builtin);
            self.b.constant(Op::Unset, Type::Ptr)
        } else {
            let global = match class {
                Some(StorageClass::Uniform | StorageClass::StorageBuffer) => self.buffer(inst, shape)?,
                Some(StorageClass::PushConstant) => self.push_constants(inst, shape)?,
                Some(StorageClass::UniformConstant) if !self.index.is_kernel => self.descriptor(inst, shape)?,
                _ => self.own_memory(inst, class, shape, initializer)?,
            };
            self.b.constant(Op::Global(global), Type::Ptr)
        };
        self.define_operand(
            inst,
            Operand { shape: self.shapes.of(inst.ty)?, scalars: [address].into(), pointee: Some(shape) },
        )
    }

    fn own_memory(
        &mut self,
        inst: &Inst,
        class: Option<StorageClass>,
        shape: ShapeId,
        initializer: Option<u32>,
    ) -> Result<GlobalId> {
        let variable = self.sized_variable(inst.id, shape)?;
        if self.index.is_import(inst.id) {
            return Err(Error::new(format!(
                "the variable `{}` is imported: link the module that defines it",
                variable.name
            )));
        }
        let storage = match class {
            Some(StorageClass::Workgroup) => match initializer.filter(|id| !self.variables.undefined.contains(id)) {
                Some(id) if !self.variables.nulls.contains(&id) => {
                    return Err(Error::unsupported("workgroup memory that starts as anything but null"));
                }
                start => Storage::Shared { zeroed: start.is_some() },
            },
            Some(StorageClass::Private) => Storage::Private,
            Some(StorageClass::CrossWorkgroup) => Storage::Static(Image::default()),
            Some(StorageClass::UniformConstant) => Storage::Static(Image { constant: true, ..Image::default() }),
            Some(class) => return Err(Error::unsupported(format!("the {class:?} variable `{}`", variable.name))),
            None => return Err(inst.invalid("has an unknown storage class")),
        };
        let overlaid = class == Some(StorageClass::Workgroup) && self.is_block(shape);
        if let Some(global) = self.variables.shared_blocks.filter(|_| overlaid) {
            let whole = &mut self.program.globals[global];
            whole.variable.size = whole.variable.size.max(variable.size);
            if storage == (Storage::Shared { zeroed: true }) {
                whole.storage = storage;
            }
            return Ok(global);
        }
        let global = self.program.globals.push(Global { variable, storage });
        self.variables.initializers.extend(initializer.map(|initializer| (global, (shape, initializer))));
        if overlaid {
            self.variables.shared_blocks = Some(global);
        }
        Ok(global)
    }

    /// The instance name, the block's name, and the name of an only member.
    fn names(&self, id: u32, block: ShapeId) -> Vec<String> {
        let mut names = Vec::from_iter(self.index.name(id));
        if let Kind::Struct { id, members } = &self.shapes[block].kind {
            names.extend(self.index.name(*id));
            names.extend(self.index.member_name(*id, 0).filter(|_| members.len() == 1));
        }
        names.dedup();
        names
    }

    pub(super) fn add_resource(&mut self, resource: Resource, variable: Variable) -> GlobalId {
        let resources = &mut self.program.interface.resources;
        resources.push(resource);
        self.program.globals.push(Global { variable, storage: Storage::Resource(resources.len() - 1) })
    }

    /// The set and the binding of a variable.
    pub(super) fn binding(&self, inst: &Inst) -> Option<(u32, u32)> {
        let set = self.index.decoration(inst.id, Decoration::DescriptorSet).unwrap_or(0);
        Some((set, self.index.decoration(inst.id, Decoration::Binding)?))
    }

    /// Gives a resource the names of a further variable with its binding.
    pub(super) fn add_names(&mut self, global: GlobalId, names: Vec<String>) {
        if let Storage::Resource(index) = self.program.globals[global].storage {
            let known = &mut self.program.interface.resources[index].names;
            known.extend(names.into_iter().filter(|name| !known.contains(name)).collect::<Vec<_>>());
        }
    }

    fn buffer(&mut self, inst: &Inst, shape: ShapeId) -> Result<GlobalId> {
        let (set, binding) = self.binding(inst).ok_or_else(|| inst.invalid("is a buffer without a Binding"))?;
        let (block, count) = match self.buffer_array(shape) {
            Some((block, length)) => (block, array_count(length)),
            None if matches!(self.shapes[shape].kind, Kind::Struct { .. }) => (shape, Count::One),
            None => {
                return Err(Error::unsupported(
                    "a buffer that is neither a block nor a one-dimensional array of blocks",
                ));
            }
        };
        let names = self.names(inst.id, block);
        let global = if let Some(&global) = self.variables.bindings.get(&(set, binding)) {
            self.add_names(global, names);
            global
        } else {
            let mut variable = self.describe(inst.id, block);
            if names.is_empty() {
                variable.name = format!("binding {set}.{binding}");
            }
            let place = Place::Binding { set, binding, count };
            self.add_resource(Resource::new(place, names, self.shapes.element_number(block)), variable)
        };
        self.program.may_alias |= self.index.has(inst.id, Decoration::Aliased);
        let is_first = self.variables.bindings.insert((set, binding), global).is_none();
        if let Kind::Struct { id, members } = &self.shapes[block].kind {
            if inst.word(0)? != StorageClass::Uniform as u32 || self.index.has(*id, Decoration::BufferBlock) {
                self.program.constant_resources.remove(global);
            } else if is_first {
                self.program.constant_resources.insert(global);
            }
            let marks =
                |mark| self.index.has(inst.id, mark) || (0..members.len()).any(|n| self.index.member_has(*id, n, mark));
            if marks(Decoration::Volatile) || marks(Decoration::Coherent) {
                self.variables.volatile.insert(global);
            }
        }
        Ok(global)
    }

    fn push_constants(&mut self, inst: &Inst, shape: ShapeId) -> Result<GlobalId> {
        let variable = self.sized_variable(inst.id, shape)?;
        let mut references = Vec::new();
        if let Kind::Struct { id, members } = &self.shapes[shape].kind {
            for (number, member) in members.iter().enumerate() {
                if let Kind::Pointer { pointee, .. } = self.shapes[member.shape].kind {
                    references.push(Resource::new(
                        Place::PushReference { offset: member.offset as u32 },
                        Vec::from_iter(self.index.member_name(*id, number)),
                        pointee.and_then(|pointee| self.shapes.element_number(self.shapes.of(pointee).ok()?)),
                    ));
                }
            }
        }
        for reference in references {
            let name = reference.names.first().cloned().unwrap_or_else(|| "a push constant's buffer".to_owned());
            self.add_resource(reference, Variable { name, ..Variable::default() });
        }
        let place = Place::PushConstants { size: self.shapes.data_end(shape)? as u32 };
        let resource = Resource::new(place, self.names(inst.id, shape), self.shapes.element_number(shape));
        Ok(self.add_resource(resource, variable))
    }

    pub(super) fn alias_resources(&mut self, pairs: &[(usize, usize)]) {
        let globals = &self.program.globals;
        let global = |index| globals.keys().find(|&global| globals[global].storage == Storage::Resource(index));
        self.variables.aliases = pairs.iter().filter_map(|&(alias, other)| global(alias).zip(global(other))).collect();
    }

    /// The address of a global that the kernel reaches.
    pub(super) fn reach_global(&mut self, global: GlobalId) -> Result<Value> {
        let actual = self.variables.aliases.get(&global).copied().unwrap_or(global);
        if self.variables.volatile.contains(global) {
            self.variables.volatile.insert(actual);
        }
        self.use_global(actual)?;
        Ok(self.b.constant(Op::Global(actual), Type::Ptr))
    }

    /// Notes that the kernel reaches a global, and through its initializer perhaps others.
    fn use_global(&mut self, global: GlobalId) -> Result<()> {
        let mut pending = vec![global];
        while let Some(global) = pending.pop() {
            match (&self.program.globals[global].storage, self.variables.initializers.remove(&global)) {
                (&Storage::Resource(index), _) => self.program.interface.resources[index].used = true,
                (Storage::Private, Some((shape, initializer))) => {
                    self.variables.uninitialized.push((global, shape, initializer));
                }
                (Storage::Static(image), Some((shape, initializer)))
                    if !self.variables.nulls.contains(&initializer) =>
                {
                    let image = Image { constant: image.constant, ..self.image(shape, initializer)? };
                    for &(_, symbol) in &image.addresses {
                        match symbol {
                            Symbol::Global(global) => pending.push(global),
                            Symbol::Function(function) => self.mention(function)?,
                        }
                    }
                    self.program.globals[global].storage = Storage::Static(image);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn image(&self, shape: ShapeId, initializer: u32) -> Result<Image> {
        let wrong = || Error::new(format!("the initializer %{initializer} does not fit its variable"));
        let (leaves, scalars) =
            (self.shapes.leaves(shape)?, self.scope_operands.get(&initializer).ok_or_else(wrong)?.clone()?.scalars);
        if !leaves.iter().map(|&(ty, _)| ty).eq(scalars.iter().map(|&value| self.scope.ty(value))) {
            return Err(wrong());
        }
        let mut image = Image { bytes: vec![0; self.shapes[shape].size as usize], ..Image::default() };
        for (&(ty, offset), &value) in leaves.iter().zip(scalars.iter()) {
            let (symbol, bits) = self
                .link_time_value(value)
                .filter(|(symbol, _)| symbol.is_none() || ty.bits() == 64)
                .ok_or_else(wrong)?;
            let width = ty.bytes().max(1) as usize;
            let place =
                image.bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..width)).ok_or_else(wrong)?;
            place.copy_from_slice(&bits.to_le_bytes()[..width]);
            image.addresses.extend(symbol.map(|symbol| (offset as usize, symbol)));
        }
        Ok(image)
    }

    /// A module-scope value as a number, or as a symbol and a distance from it.
    fn link_time_value(&self, mut value: Value) -> Option<(Option<Symbol>, u64)> {
        let mut distance = 0u64;
        loop {
            let node = &self.scope.nodes[value];
            match (node.op, &node.args[..]) {
                (Op::Const(bits), _) => return Some((None, bits.wrapping_add(distance))),
                (Op::Global(global), _) => return Some((Some(Symbol::Global(global)), distance)),
                (Op::Function(function), _) => return Some((Some(Symbol::Function(function)), distance)),
                (Op::Scalar(ScalarOp::Bitcast), &[source]) => value = source,
                (Op::Scalar(ScalarOp::Advance), &[base, index, scale]) => {
                    (value, distance) = (base, distance.wrapping_add(self.scope.distance(index, scale)? as u64));
                }
                _ => return None,
            }
        }
    }
}
