//! The entry point: which one, at what sizes, and the function of our own that starts it.

use lanescope_spirv::spec::{ExecutionMode, Op as Spv, StorageClass};

use super::index::{Entry, Index};
use super::shapes::{Kind, ShapeId};
use super::{Lowerer, Result};
use crate::function::{Exit, Values};
use crate::image::Property;
use crate::interface::{Holds, Interface, Passing, Place, Resource, Specialization, Target};
use crate::op::{Access, Space};
use crate::program::{GlobalId, Storage, Variable};
use crate::{Error, Op, Type, limits};

const DEFAULT_SUBGROUP_SIZE: u32 = 32;
const MOST_KERNELS_LISTED: usize = 40;

pub(super) fn choose<'a>(index: &'a Index, choices: &Specialization) -> Result<&'a Entry> {
    if let Some(entry) = choices.entry.as_deref().and_then(|name| index.kernel(name)) {
        return Ok(entry);
    }
    let kernels: Vec<_> = index.entries.iter().filter(|entry| entry.is_compute).collect();
    let names = || {
        let shown: Vec<_> = kernels.iter().take(MOST_KERNELS_LISTED).map(|entry| format!("`{}`", entry.name)).collect();
        match kernels.len() - shown.len() {
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    };
    match (&choices.entry, &kernels[..]) {
        (_, []) => Err(Error::new("the module has no compute entry point, and other stages cannot be run")),
        (None, [only]) => Ok(only),
        (None, _) => {
            Err(Error::new(format!("the module has several kernels, so choose one with --entry: {}", names())))
        }
        (Some(name), _) => Err(Error::new(format!("the module has no kernel `{name}`; it has {}", names()))),
    }
}

/// Those that would change what the kernel computes.
pub(super) fn refuse_modes(index: &Index, entry: &Entry) -> Result<()> {
    for inst in index.modes_of(entry) {
        if let Some(
            mode @ (ExecutionMode::RoundingModeRTZ
            | ExecutionMode::RoundingModeRTPINTEL
            | ExecutionMode::RoundingModeRTNINTEL
            | ExecutionMode::DenormFlushToZero
            | ExecutionMode::DerivativeGroupQuadsKHR),
        ) = ExecutionMode::from_u32(inst.word(1)?)
        {
            return Err(Error::unsupported(format!("the execution mode {mode:?}")).or_at(inst.offset));
        }
    }
    Ok(())
}

fn spell([x, y, z]: [u32; 3]) -> String {
    format!("{x},{y},{z}")
}

impl Lowerer<'_> {
    pub(super) fn execution_modes(&mut self, entry: &Entry, choices: &Specialization) -> Result<()> {
        let (mut workgroup, mut subgroup) = (None, None);
        let narrow =
            |numbers: Vec<u64>| numbers.into_iter().map(|n| u32::try_from(n).unwrap_or(u32::MAX)).collect::<Vec<_>>();
        for inst in self.index.modes_of(entry) {
            let operands = inst.from(2).words;
            match ExecutionMode::from_u32(inst.word(1)?) {
                Some(ExecutionMode::LocalSize) => workgroup = Some(operands.to_vec()),
                Some(ExecutionMode::LocalSizeId) => {
                    let sizes = operands.iter().map(|&id| self.scope_numbers(id)).collect::<Result<Vec<_>>>();
                    workgroup = Some(narrow(sizes.map_err(|error| error.or_at(inst.offset))?.concat()));
                }
                Some(ExecutionMode::ContractionOff) => self.may_contract = false,
                Some(ExecutionMode::SubgroupSize) => subgroup = operands.first().copied(),
                _ => {}
            }
        }
        if let Some(inst) = self.reach.declarations.iter().find(|inst| self.index.is_workgroup_size(inst)) {
            workgroup = Some(narrow(self.scope_numbers(inst.id).map_err(|error| error.or_at(inst.offset))?));
        }
        let workgroup = workgroup.map(<[u32; 3]>::try_from).transpose();
        let workgroup =
            workgroup.map_err(|_| Error::at(entry.offset, "the workgroup size must have three components"))?;
        let asked = choices.workgroup_size.or(choices.assumed_workgroup_size.filter(|_| workgroup.is_none()));
        self.program.interface.workgroup_size = match (workgroup.or(asked), self.target) {
            (None, Target::Gpu) => Interface::OPEN_SIZE,
            _ => workgroup_size(workgroup, asked)?,
        };
        let lanes = subgroup_size(subgroup, choices.subgroup_size)?;
        (self.program.interface.subgroup_size, self.program.filled_lanes) =
            (lanes, choices.filled_lanes.unwrap_or(lanes));
        if !(1..=lanes).contains(&self.program.filled_lanes) {
            return Err(Error::new(format!("a subgroup has {lanes} lanes, so --fill must be 1 to {lanes}")));
        }
        Ok(())
    }

    /// Makes a resource of each of an OpenCL or Metal kernel's parameters.
    pub(super) fn declare_arguments(&mut self, entry: &Entry) -> Result<()> {
        let (index, reach) = (self.index, self.reach);
        let id = reach
            .function_ids
            .get(&entry.function)
            .ok_or_else(|| Error::at(entry.offset, "the entry point is no function"))?;
        let function = reach.functions[*id];
        // Newer translators wrap the kernel in a function whose parameters have no names.
        let wrapped = function.blocks.first().and_then(|block| block.get(1)).filter(|call| {
            call.op == Spv::FunctionCall
                && call.from(1).words.iter().copied().eq(function.params.iter().map(|param| param.id))
        });
        let wrapped =
            wrapped.and_then(|call| reach.function_ids.get(call.words.first()?)).map(|&id| reach.functions[id]);
        let numbers = if index.is_metal { index.conventions.parameter_numbers(entry) } else { Vec::new() };
        let mut parameters = Vec::new();
        for (number, param) in function.params.iter().enumerate() {
            let (passing, shape) = self.passing(param.id, param.ty).map_err(|error| error.or_at(param.offset))?;
            let name = index.name(param.id).or_else(|| index.name(wrapped?.params.get(number)?.id));
            let size = if let Passing::Value { size, .. } = passing { size.into() } else { 0 };
            let variable =
                Variable { name: name.clone().unwrap_or(format!("argument {number}")), size, members: Vec::new() };
            let place = match passing {
                Passing::Buffer if index.is_metal => Place::MetalBuffer { index: number as u32 },
                Passing::Local if index.is_metal => Place::Threadgroup { index: number as u32 },
                _ => Place::Argument { index: number as u32, passing },
            };
            let element = numbers.get(number).copied().flatten().or_else(|| self.shapes.element_number(shape?));
            let mut resource = Resource::new(place, Vec::from_iter(name), element);
            if let Kind::Opaque(holds) = self.shapes[self.shapes.of(param.ty)?].kind {
                resource.holds = holds;
            }
            let global = self.add_resource(resource, variable);
            let class = if let Kind::Pointer { class, .. } = self.shapes[self.shapes.of(param.ty)?].kind {
                class
            } else {
                None
            };
            if class == Some(StorageClass::UniformConstant) {
                self.program.constant_resources.insert(global);
            }
            parameters.push(global);
        }
        self.declare_metal_resources(entry, &parameters)
    }

    /// How a parameter is passed, and the type of the data if that is known.
    pub(super) fn passing(&self, param: u32, ty: u32) -> Result<(Passing, Option<ShapeId>)> {
        let mut shape = self.shapes.of(ty)?;
        if let Kind::Pointer { class, pointee, .. } = self.shapes[shape].kind {
            let pointee = pointee.map(|pointee| self.shapes.of(pointee));
            match pointee {
                Some(pointee) if self.index.is_by_value(param) => shape = pointee?,
                _ if class == Some(StorageClass::Workgroup) => {
                    return Ok((Passing::Local, pointee.and_then(Result::ok)));
                }
                _ => return Ok((Passing::Buffer, pointee.and_then(Result::ok))),
            }
        }
        if matches!(self.shapes[shape].kind, Kind::Opaque(_)) {
            return Ok((Passing::Handle, None));
        }
        let size = self.sized_variable(param, shape)?.size;
        let padding = size.saturating_sub(self.shapes.data_end(shape)?);
        Ok((Passing::Value { size: size as u32, padding: padding as u32 }, Some(shape)))
    }

    fn holds(&self, global: GlobalId) -> Holds {
        match self.program.globals[global].storage {
            Storage::Resource(index) => self.program.interface.resources[index].holds,
            _ => Holds::Bytes,
        }
    }

    /// Builds the program's entry, which initializes private variables and calls the kernel with its arguments.
    pub(super) fn entry_wrapper(&mut self, entry: &Entry) -> Result<()> {
        let kernel = self.function_id(entry.function)?;
        let declared = self.reach.functions[kernel];
        self.start_function(self.program.entry, &declared.head);
        self.record_entry(None);
        let is_argument = |global: &GlobalId| match self.program.globals[*global].storage {
            Storage::Resource(index) => self.program.interface.resources[index].place.passing().is_some(),
            _ => false,
        };
        let globals: Vec<_> = self.program.globals.keys().filter(is_argument).collect();
        let mut used = cranelift_entity::EntitySet::new();
        used.extend(self.program.functions[kernel].uses());
        let mut args = Vec::new();
        for (param, &global) in declared.params.iter().zip(&globals) {
            let shape = self.shapes.of(param.ty)?;
            let receivers =
                &self.program.functions[kernel].params()[args.len()..][..self.shapes[shape].scalars as usize];
            if !receivers.iter().any(|&receiver| used.contains(receiver)) {
                args.extend(self.zeros(shape)?);
                continue;
            }
            let address = self.reach_global(global)?;
            match (&self.shapes[shape].kind, self.holds(global)) {
                (_, Holds::Sampler) => args.push(self.describe_handle(address, Property::Sampler)),
                (Kind::Pointer { .. } | Kind::Opaque(_), _) => args.push(address),
                (_, Holds::Image(_)) => args.push(self.b.as_int(address)),
                _ => args.extend(self.load(address, shape, Access::plain(Space::Device))?),
            }
        }
        self.use_members();
        while let Some((global, shape, initializer)) = self.variables.uninitialized.pop() {
            let values = self.operand(initializer)?.scalars;
            self.store(self.b.constant(Op::Global(global), Type::Ptr), shape, &values, Access::plain(Space::Private))?;
        }
        self.record_globals(declared, &globals)?;
        self.b.emit(Op::Call(kernel), Type::Void, &args);
        self.b.exit(Exit::Return(Values::new()));
        self.program.functions[self.program.entry] = std::mem::take(&mut self.b).finish();
        Ok(())
    }
}

fn workgroup_size(stated: Option<[u32; 3]>, asked: Option<[u32; 3]>) -> Result<[u32; 3]> {
    let size = match (stated, asked) {
        (Some(stated), Some(asked)) if stated != asked => {
            return Err(Error::new(format!(
                "the kernel's workgroup size is {}, so --local cannot be {}",
                spell(stated),
                spell(asked)
            )));
        }
        (Some(size), _) | (None, Some(size)) => size,
        (None, None) => return Err(Error::new("the kernel states no workgroup size: give one with --local")),
    };
    let invocations = size.iter().try_fold(1u32, |product, &length| product.checked_mul(length));
    if invocations.is_none_or(|count| !(1..=limits::WORKGROUP_INVOCATIONS).contains(&count)) {
        let most = limits::WORKGROUP_INVOCATIONS;
        return Err(Error::new(format!(
            "the workgroup size is {}, but a workgroup has 1 to {most} invocations",
            spell(size)
        )));
    }
    Ok(size)
}

fn subgroup_size(stated: Option<u32>, asked: Option<u32>) -> Result<u32> {
    match (stated, asked) {
        (Some(stated), Some(asked)) if stated != asked => {
            Err(Error::new(format!("the kernel demands subgroup size {stated}, so --subgroup cannot be {asked}")))
        }
        _ => match stated.or(asked).unwrap_or(DEFAULT_SUBGROUP_SIZE) {
            size if size.is_power_of_two() && size <= limits::SUBGROUP_LANES => Ok(size),
            size => Err(Error::new(format!(
                "the subgroup size is {size}, but must be a power of two up to {}",
                limits::SUBGROUP_LANES
            ))),
        },
    }
}
