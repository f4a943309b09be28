//! A device has cooperative matrices of only a few shapes, and a driver may crash on any other.

use ash::vk::{self, ComponentTypeKHR as Component};
use lanescope_spirv::spec::{Decoration, Op};
use lanescope_spirv::{Instruction, Module};

use crate::{Adapter, Error, Kernel, failed};

/// What a matrix is for, by the number in its type.
const ROLES: [&str; 3] = ["A", "B", "accumulator"];

#[rustfmt::skip]
const COMPONENTS: [(Component, &str); 12] = [
    (Component::FLOAT16, "f16"), (Component::FLOAT32, "f32"), (Component::FLOAT64, "f64"),
    (Component::SINT8, "i8"), (Component::SINT16, "i16"), (Component::SINT32, "i32"), (Component::SINT64, "i64"),
    (Component::UINT8, "u8"), (Component::UINT16, "u16"), (Component::UINT32, "u32"), (Component::UINT64, "u64"),
    (Component::from_raw(1_000_141_000), "bf16"),
];

pub(crate) fn types(module: &Module) -> impl Iterator<Item = Instruction<'_>> {
    module.instructions().take_while(|it| !it.is(Op::Function)).filter(|it| it.is(Op::TypeCooperativeMatrixKHR))
}

/// The device must have the extension. A side that a formula of specialization constants gives is not checked.
pub(crate) fn check(adapter: &Adapter, kernel: &Kernel) -> Result<(), Error> {
    let functions = ash::khr::cooperative_matrix::Instance::new(adapter.entry, adapter.instance);
    // SAFETY: The device has the extension.
    let products = unsafe { functions.get_physical_device_cooperative_matrix_properties(adapter.handle) };
    let products = products.map_err(failed("list its cooperative matrices"))?;
    for ty in types(kernel.module) {
        let &[component, _, rows, columns, role] = ty.operands() else { continue };
        let [Some(rows), Some(columns), Some(role @ 0..3)] = [rows, columns, role].map(|id| number(kernel, id)) else {
            continue;
        };
        let Some(component) = kernel.module.definition(component).and_then(component_name) else { continue };
        let mut offered: Vec<_> = products.iter().flat_map(|product| shapes(product, role)).flatten().collect();
        // The sign of integers belongs to the product, not to the type.
        let signless = |shape: &str| shape.replace(" u", " i");
        let wanted = format!("{rows}x{columns} {component}");
        if !offered.iter().any(|shape| signless(shape) == signless(&wanted)) {
            offered.sort();
            offered.dedup();
            let error = adapter.refusal(&format!("lacks the cooperative {} matrix {wanted}", ROLES[role as usize]));
            return Err(error.with_help(format!("it has {}", offered.join(", "))));
        }
    }
    Ok(())
}

/// Such as `16x8 f16`.
fn shapes(product: &vk::CooperativeMatrixPropertiesKHR, role: u32) -> [Option<String>; 2] {
    let (rows, columns, components) = match role {
        0 => (product.m_size, product.k_size, [product.a_type; 2]),
        1 => (product.k_size, product.n_size, [product.b_type; 2]),
        _ => (product.m_size, product.n_size, [product.c_type, product.result_type]),
    };
    components.map(|component| {
        COMPONENTS.iter().find(|row| row.0 == component).map(|row| format!("{rows}x{columns} {}", row.1))
    })
}

fn component_name(ty: Instruction) -> Option<String> {
    match (ty.op()?, ty.operands()) {
        (Op::TypeFloat, [bits]) => Some(format!("f{bits}")),
        (Op::TypeFloat, [16, _]) => Some("bf16".to_owned()),
        (Op::TypeInt, [bits, signed]) => Some(format!("{}{bits}", if *signed == 0 { 'u' } else { 'i' })),
        _ => None,
    }
}

/// The value of a constant in this launch.
fn number(kernel: &Kernel, id: u32) -> Option<u32> {
    let constant = kernel.module.definition(id).filter(|it| it.is(Op::Constant) || it.is(Op::SpecConstant))?;
    let mut decorations =
        kernel.module.instructions().take_while(|it| !it.is(Op::Function)).filter(|it| it.is(Op::Decorate));
    let given =
        decorations.find(|it| it.operands().starts_with(&[id, Decoration::SpecId as u32])).and_then(|decoration| {
            let (_, bytes) =
                kernel.constants.iter().find(|constant| Some(&constant.0) == decoration.operands().get(2))?;
            Some(u32::from_le_bytes(*bytes.first_chunk()?))
        });
    given.or(constant.operands().first().copied())
}
