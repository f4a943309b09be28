//! Built-in variables, in terms of the few that the IR has.

use lanescope_spirv::spec::BuiltIn;

use super::operand::Operand;
use super::{Lowerer, Result};
use crate::interface::{Interface, Target};
use crate::op::{Access, Builtin, Space};
use crate::scalar::ScalarOp;
use crate::{Error, Op, Type, Value};

impl Lowerer<'_> {
    /// Makes a variable of this function that holds a built-in, and returns its address.
    pub(super) fn builtin_variable(&mut self, id: u32, builtin: u32, pointer: &Operand) -> Result<Value> {
        let shape = self.pointee(pointer)?;
        let ty = self.shapes.component(shape)?;
        let builtin =
            BuiltIn::from_u32(builtin).ok_or_else(|| Error::unsupported(format!("the built-in {builtin}")))?;
        let values: Vec<_> = self.builtin(builtin, ty)?.into_iter().map(|value| self.b.resize(value, ty)).collect();
        let address = self.new_slot(self.sized_variable(id, shape)?);
        self.store(address, shape, &values, Access::plain(Space::Private))?;
        Ok(address)
    }

    pub(super) fn builtin(&self, builtin: BuiltIn, ty: Type) -> Result<Vec<Value>> {
        let b = &self.b;
        let subgroup = self.program.interface.subgroup_size;
        let word = |number: u32| b.int(Type::I32, number.into());
        let each = |component: &dyn Fn(u8) -> Value| (0..3).map(component).collect();
        let size = |dimension| self.workgroup_size(dimension);
        let group = |dimension| self.read(Builtin::WorkgroupId(dimension));
        let groups = |dimension| self.read(Builtin::WorkgroupCount(dimension));
        // Runners refuse a grid that is wider than 32 bits in any one dimension.
        let global = |dimension| match self.target {
            Target::Engine => b.add(b.mul(group(dimension), size(dimension)), self.local_id(dimension)),
            Target::Gpu => self.read(Builtin::GlobalId(dimension)),
        };
        let extent = |dimension| b.mul(groups(dimension), size(dimension));
        let below = |lane: Value| self.lanes_below(lane);
        let between = |low: Value, high: Value| {
            below(low).into_iter().zip(below(high)).map(|(low, high)| b.xor(low, high)).collect()
        };
        Ok(match builtin {
            BuiltIn::LocalInvocationId => each(&|dimension| self.local_id(dimension)),
            BuiltIn::WorkgroupId => each(&group),
            BuiltIn::NumWorkgroups => each(&groups),
            BuiltIn::GlobalInvocationId => each(&global),
            BuiltIn::GlobalSize => each(&extent),
            BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => each(&size),
            BuiltIn::GlobalOffset => vec![word(0); 3],
            BuiltIn::DeviceIndex => vec![word(0)],
            BuiltIn::LocalInvocationIndex => vec![self.local_index()],
            BuiltIn::GlobalLinearId => {
                let step = |outer, dimension| {
                    b.add(b.mul(outer, b.resize(extent(dimension), ty)), b.resize(global(dimension), ty))
                };
                vec![step(step(b.resize(global(2), ty), 1), 0)]
            }
            BuiltIn::WorkDim => vec![b.select(b.ne(extent(2), 1), word(3), b.select(b.ne(extent(1), 1), word(2), 1))],
            BuiltIn::SubgroupId => vec![self.subgroup_id()],
            BuiltIn::SubgroupLocalInvocationId => vec![self.lane()],
            BuiltIn::NumSubgroups | BuiltIn::NumEnqueuedSubgroups => vec![self.subgroups()],
            // OpenCL counts the lanes that the last subgroup really has.
            BuiltIn::SubgroupSize
                if self.index.is_kernel
                    && self.program.filled_lanes == subgroup
                    && b.bits(self.invocations()).is_none_or(|count| count % u64::from(subgroup) != 0) =>
            {
                vec![b.binary(ScalarOp::UMin, b.sub(self.invocations(), b.mul(self.subgroup_id(), subgroup)), subgroup)]
            }
            BuiltIn::SubgroupSize | BuiltIn::SubgroupMaxSize => vec![word(subgroup)],
            BuiltIn::SubgroupEqMask => between(self.lane(), b.add(self.lane(), 1)),
            BuiltIn::SubgroupGeMask => between(self.lane(), word(subgroup)),
            BuiltIn::SubgroupGtMask => between(b.add(self.lane(), 1), word(subgroup)),
            BuiltIn::SubgroupLeMask => below(b.add(self.lane(), 1)).into(),
            BuiltIn::SubgroupLtMask => below(self.lane()).into(),
            _ => return Err(Error::unsupported(format!("the built-in {builtin:?}"))),
        })
    }

    fn read(&self, builtin: Builtin) -> Value {
        self.b.emit(Op::Builtin(builtin), Type::I32, &[])
    }

    pub(super) fn workgroup_size(&self, dimension: u8) -> Value {
        match self.program.interface.workgroup_size {
            Interface::OPEN_SIZE => self.read(Builtin::WorkgroupSize(dimension)),
            sizes => self.b.int(Type::I32, sizes[usize::from(dimension)].into()),
        }
    }

    pub(super) fn invocations(&self) -> Value {
        self.b.mul(self.b.mul(self.workgroup_size(0), self.workgroup_size(1)), self.workgroup_size(2))
    }

    pub(super) fn subgroups(&self) -> Value {
        self.whole_subgroups_in(self.b.add(self.invocations(), self.program.filled_lanes - 1))
    }

    fn whole_subgroups_in(&self, invocations: Value) -> Value {
        match self.program.filled_lanes {
            lanes if lanes.is_power_of_two() => self.b.lshr(invocations, lanes.ilog2()),
            lanes => self.b.binary(ScalarOp::UDiv, invocations, lanes),
        }
    }

    pub(super) fn local_index(&self) -> Value {
        self.read(Builtin::LocalIndex)
    }

    fn local_id(&self, dimension: u8) -> Value {
        let sizes = self.program.interface.workgroup_size;
        match sizes[usize::from(dimension)] {
            1 => self.b.int(Type::I32, 0),
            size @ 2.. if size == sizes.iter().product() => self.local_index(),
            _ => self.read(Builtin::LocalId(dimension)),
        }
    }

    pub(super) fn lane(&self) -> Value {
        let lanes = self.program.filled_lanes;
        match self.target {
            Target::Engine if lanes.is_power_of_two() => self.b.and(self.local_index(), lanes - 1),
            Target::Engine => self.b.binary(ScalarOp::URem, self.local_index(), lanes),
            Target::Gpu => self.read(Builtin::Lane),
        }
    }

    pub(super) fn subgroup_id(&self) -> Value {
        match self.target {
            Target::Engine => self.whole_subgroups_in(self.local_index()),
            Target::Gpu => self.read(Builtin::SubgroupId),
        }
    }

    /// The set of lanes below `end`, which is at most the subgroup size, as four words.
    pub(super) fn lanes_below(&self, end: Value) -> [Value; 4] {
        let b = &self.b;
        [0, 32, 64, 96].map(|first: u32| {
            if first >= self.program.interface.subgroup_size {
                return b.int(Type::I32, 0);
            }
            let count = b.binary(ScalarOp::SMax, b.sub(end, first), 0);
            b.select(b.ult(count, 32), b.sub(b.shl(b.like(end, 1), count), 1), -1)
        })
    }
}
