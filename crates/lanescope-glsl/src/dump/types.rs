//! Types with their qualifiers, such as `layout( std430) buffer highp 4-component vector of float`.

use std::fmt::{self, Write};

use super::Dump;
use crate::tree::{
    Annotation, ArraySize, BuiltInVariable, CooperativeMatrix, ExprKind, Flags, Format, Layout, LongVector,
    MatrixOrder, OpaqueKind, Operand, Packing, Precision, Qualifier, Storage, StructId, Type, TypeId,
    addressing_keyword,
};

/// In the order of printing.
const FLAGS: [(Flags, &str); 17] = [
    (Flags::PRECISE, " noContraction"),
    (Flags::COHERENT, " coherent"),
    (Flags::DEVICE_COHERENT, " devicecoherent"),
    (Flags::QUEUE_FAMILY_COHERENT, " queuefamilycoherent"),
    (Flags::WORKGROUP_COHERENT, " workgroupcoherent"),
    (Flags::SUBGROUP_COHERENT, " subgroupcoherent"),
    (Flags::NON_PRIVATE, " nonprivate"),
    (Flags::VOLATILE, " volatile"),
    (Flags::NON_TEMPORAL, " nontemporal"),
    (Flags::RESTRICT, " restrict"),
    (Flags::READ_ONLY, " readonly"),
    (Flags::WRITE_ONLY, " writeonly"),
    (Flags::SPECIALIZED, " specialization-constant"),
    (Flags::NON_UNIFORM, " nonuniform"),
    (Flags::ZEROED, " null-init"),
    (Flags::BY_REFERENCE, " spirv_by_reference"),
    (Flags::LITERAL, " spirv_literal"),
];

impl Dump<'_> {
    pub(super) fn end_with_type(&mut self, ty: TypeId, qualifier: Qualifier) -> fmt::Result {
        self.write_str(" (")?;
        self.qualified_type(ty, qualifier)?;
        self.write_str(")\n")
    }

    pub(super) fn qualified_type(&mut self, mut ty: TypeId, qualifier: Qualifier) -> fmt::Result {
        let tree = self.tree;
        tree[qualifier.layout].decorations.map_or(Ok(()), |id| self.decorations(&tree.spirv.decorations[id]))?;
        self.layout(&tree[qualifier.layout].proper())?;
        FLAGS.iter().filter(|(flag, _)| qualifier.has(*flag)).try_for_each(|(_, text)| self.write_str(text))?;
        self.write_str(storage(if qualifier.has(Flags::SEEMS_CONSTANT) { Storage::Const } else { qualifier.storage }))?;
        while let Type::Array(element, size) = tree[ty] {
            match (size, tree.extent(size)) {
                (ArraySize::Open(open), None) if tree[open].is_variably_indexed => {
                    write!(self, " runtime-sized array of")?;
                }
                (ArraySize::Open(open), None) => {
                    write!(self, " unsized {}-element array of", tree[open].reached.max(1))?;
                }
                (_, extent) => write!(self, " {}-element array of", extent.map_or(0, |extent| extent.value))?,
            }
            ty = element;
        }
        self.type_parameters(tree[ty])?;
        self.write_str(qualifier.precision.text())?;
        self.element(tree[ty])?;
        qualifier.built_in.map_or(Ok(()), |variable| write!(self, " {}", built_in(variable)))?;
        if let Type::Struct(id) = tree[ty] { self.members(id) } else { Ok(()) }
    }

    fn type_parameters(&mut self, ty: Type) -> fmt::Result {
        let (keyword, values): (_, Vec<u32>) = match ty {
            Type::CooperativeMatrix(matrix) => {
                let [scope, rows, columns] = matrix.extents().map(|extent| extent.value);
                match matrix.usage {
                    Some(usage) => ("coopmat", vec![scope, rows, columns, usage]),
                    None => ("", vec![matrix.scalar.bits(), scope, rows, columns]),
                }
            }
            Type::LongVector(vector) => (vector.keyword(), vec![vector.length.value]),
            Type::Tensor(_, rank) => ("", vec![rank.value]),
            Type::Addressing { is_view, parameters } => {
                (addressing_keyword(is_view), self.tree[parameters].iter().map(|extent| extent.value).collect())
            }
            _ => return Ok(()),
        };
        let values: Vec<_> = values.iter().map(u32::to_string).collect();
        write!(self, "{}{keyword}<{}>", if keyword.is_empty() { "" } else { " " }, values.join(", "))
    }

    fn decorations(&mut self, decorations: &[Annotation]) -> fmt::Result {
        let tree = self.tree;
        for decoration in decorations {
            write!(self, "spirv_decorate{}({}", ["", "_id", "_string"][decoration.form as usize], decoration.number)?;
            for &operand in &decoration.operands {
                match operand {
                    Operand::Literal(value) | Operand::Constant(value) if value.scalar.is_float() => {
                        write!(self, ", {:.6}", value.as_f64() as f32)?;
                    }
                    Operand::Literal(value) | Operand::Constant(value) => write!(self, ", {}", value.as_i64())?,
                    Operand::Text(text) => write!(self, ", {}", tree.names.text(text))?,
                    Operand::Node(node) if let ExprKind::Variable(variable) = tree[node].kind => {
                        write!(self, ", {}", tree.names.text(tree[variable].name))?;
                    }
                    Operand::Node(_) | Operand::Type(_) => {}
                }
            }
            self.write_str(") ")?;
        }
        Ok(())
    }

    fn element(&mut self, ty: Type) -> fmt::Result {
        match ty {
            Type::Void => write!(self, " void"),
            Type::String => write!(self, " string"),
            Type::Scalar(scalar) => write!(self, " {}", scalar.name()),
            Type::Vector(scalar, size) => write!(self, " {size}-component vector of {}", scalar.name()),
            Type::Matrix { scalar, columns, rows } => write!(self, " {columns}X{rows} matrix of {}", scalar.name()),
            Type::Struct(id) if self.tree[id].block.is_some() => write!(self, " block"),
            Type::Struct(_) => write!(self, " structure"),
            Type::Reference(_) => write!(self, " reference"),
            Type::Opaque(opaque) if opaque.kind == OpaqueKind::Sampler => write!(self, " sampler"),
            Type::Opaque(opaque) => write!(self, " {opaque}"),
            Type::CooperativeMatrix(CooperativeMatrix { scalar, .. })
            | Type::LongVector(LongVector { scalar, .. })
            | Type::Tensor(scalar, _) => {
                write!(self, " {}", scalar.name())
            }
            Type::Addressing { is_view, .. } => write!(self, " {}", addressing_keyword(is_view)),
            Type::RayQuery => write!(self, " rayQueryEXT"),
            Type::AccelerationStructure => write!(self, " accelerationStructureNV"),
            Type::Function => write!(self, " unknown type"),
            Type::Spirv(_) => write!(self, " spirv_type"),
            Type::Array(..) => unreachable!("the dimensions have been printed"),
        }
    }

    fn members(&mut self, id: StructId) -> fmt::Result {
        let tree = self.tree;
        for (index, member) in tree[id].members.iter().enumerate() {
            self.write_str(if index == 0 { "{" } else { ", " })?;
            self.qualified_type(member.ty, member.qualifier)?;
            write!(self, " {}", tree.names.text(member.name))?;
        }
        self.write_str("}")
    }

    fn layout(&mut self, layout: &Layout) -> fmt::Result {
        // These are printed only along with something else.
        let mut rest = Layout { constant_id: None, buffer_reference_align: None, descriptor_stride: None, ..*layout };
        (rest.is_in_heap, rest.is_tile_attachment) = (false, false);
        if rest == Layout::default() {
            return Ok(());
        }
        let number = |name, value: Option<u32>| value.map(|value| format!("{name}={value}"));
        let word = |name: Option<&str>| name.map(str::to_owned);
        let parts = [
            number("location", layout.location),
            number("set", layout.set),
            number("binding", layout.binding),
            word(
                layout
                    .matrix_order
                    .map(|order| if order == MatrixOrder::RowMajor { "row_major" } else { "column_major" }),
            ),
            word(layout.packing.map(packing)),
            number("offset", layout.offset),
            number("align", layout.align),
            word(layout.format.map(Format::name)),
            number("constant_id", layout.constant_id),
            word(layout.is_push_constant.then_some("push_constant")),
            word(layout.is_buffer_reference.then_some("buffer_reference")),
            number("buffer_reference_align", layout.buffer_reference_align),
            word(layout.is_in_heap.then_some("descriptor_heap")),
            number("descriptor_stride", layout.descriptor_stride),
        ];
        self.write_str("layout(")?;
        parts.into_iter().flatten().try_for_each(|part| write!(self, " {part}"))?;
        self.write_str(")")
    }
}

impl Precision {
    pub(super) fn text(self) -> &'static str {
        ["", " lowp", " mediump", " highp"][self as usize]
    }
}

fn packing(packing: Packing) -> &'static str {
    match packing {
        Packing::Std140 => "std140",
        Packing::Std430 => "std430",
        Packing::Scalar => "scalar",
    }
}

fn storage(storage: Storage) -> &'static str {
    match storage {
        Storage::Temporary => " temp",
        Storage::Global => " global",
        Storage::Const => " const",
        Storage::Input | Storage::In => " in",
        Storage::Out => " out",
        Storage::Uniform => " uniform",
        Storage::Buffer => " buffer",
        Storage::Shared => " shared",
        Storage::InOut => " inout",
        Storage::ReadOnly => " const (read only)",
        Storage::Spirv => " spirv_storage_class",
    }
}

fn built_in(variable: BuiltInVariable) -> String {
    match variable {
        BuiltInVariable::SubgroupLocalInvocationId => "SubgroupInvocationID".to_owned(),
        BuiltInVariable::Arb(variable) => format!("SubGroup{variable:?}"),
        BuiltInVariable::Nv(variable) => {
            ["WarpsPerSMNV", "SMCountNV", "WarpIDNV", "SMIDNV"][variable as usize].to_owned()
        }
        BuiltInVariable::Arm(_) | BuiltInVariable::Tile(_) | BuiltInVariable::Heap(_) => {
            "unknown built-in variable".to_owned()
        }
        _ => format!("{variable:?}").replace("Id", "ID"),
    }
}
