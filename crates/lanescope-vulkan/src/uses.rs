//! How a module uses each image and sampler. Vulkan must be told of that, and the engine need not be.

use std::collections::HashMap;

use lanescope_spirv::spec::{Decoration, Op};
use lanescope_spirv::{Instruction, Module};

/// A set of the ways below.
pub(crate) type Ways = u8;

pub(crate) const COMPARES: Ways = 1;
pub(crate) const SAMPLES_FLOATS: Ways = 2;
pub(crate) const SAMPLES_INTEGERS: Ways = 4;
pub(crate) const READS: Ways = 8;
pub(crate) const WRITES: Ways = 16;
pub(crate) const ATOMIC: Ways = 32;
/// Variables of one binding are used as images that no single view can be.
pub(crate) const MIXED: Ways = 64;

/// By set and binding.
pub(crate) fn of(module: &Module) -> HashMap<(u32, u32), Ways> {
    let (mut waiting, mut places) = (Vec::new(), Vec::new());
    let (mut sets, mut arguments) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    let (mut parameters, mut next_parameter) = (HashMap::new(), (0, 0));
    for instruction in module.instructions() {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::Decorate), &[id, kind, binding]) if kind == Decoration::Binding as u32 => {
                places.push((id, binding));
            }
            (Some(Op::Decorate), &[id, kind, set]) if kind == Decoration::DescriptorSet as u32 => {
                sets.insert(id, set);
            }
            (Some(Op::Function), _) => next_parameter = (instruction.result().unwrap_or(0), 0),
            (Some(Op::FunctionParameter), _) => {
                parameters.insert(instruction.result().unwrap_or(0), next_parameter);
                next_parameter.1 += 1;
            }
            (Some(Op::FunctionCall), [function, given @ ..]) => {
                given
                    .iter()
                    .zip(0..)
                    .for_each(|(&id, index)| arguments.entry((*function, index)).or_default().push(id));
            }
            (_, &[operand, ..]) => waiting.extend(way(module, instruction).map(|way| (operand, way))),
            _ => {}
        }
    }
    // Each way flows back from its instruction to the variables that the operand may come from.
    let mut ways: HashMap<u32, Ways> = HashMap::new();
    while let Some((id, way)) = waiting.pop() {
        let known = ways.entry(id).or_default();
        let Some(definition) = module.definition(id).filter(|_| *known & way == 0) else { continue };
        *known |= way;
        let sources: Vec<u32> = match definition.op() {
            Some(Op::FunctionParameter) => arguments.get(&parameters[&id]).cloned().unwrap_or_default(),
            Some(Op::SampledImage | Op::Phi | Op::Select) => definition.used_ids().collect(),
            Some(Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Image) => {
                definition.used_ids().take(1).collect()
            }
            _ => continue,
        };
        waiting.extend(sources.into_iter().map(|source| (source, way)));
    }
    let (mut uses, mut views) = (HashMap::new(), HashMap::new());
    for (id, binding) in places {
        let (place, Some(&own)) = ((sets.get(&id).copied().unwrap_or(0), binding), ways.get(&id)) else { continue };
        let is_mixed = view(module, id).is_some_and(|view| *views.entry(place).or_insert(view) != view);
        *uses.entry(place).or_default() |= own | if is_mixed { MIXED } else { 0 };
    }
    uses
}

fn way(module: &Module, instruction: Instruction) -> Option<Ways> {
    Some(match instruction.op()? {
        Op::ImageSampleDrefExplicitLod | Op::ImageSampleProjDrefExplicitLod | Op::ImageDrefGather => COMPARES,
        Op::ImageSampleExplicitLod | Op::ImageSampleProjExplicitLod | Op::ImageGather => {
            let component = *module.definition(instruction.result_type()?)?.operands().first()?;
            if module.definition(component)?.is(Op::TypeInt) { SAMPLES_INTEGERS } else { SAMPLES_FLOATS }
        }
        Op::ImageRead | Op::ImageFetch => READS,
        Op::ImageWrite => WRITES,
        Op::ImageTexelPointer => ATOMIC,
        _ => return None,
    })
}

/// The dimension of a variable's images, and whether they have layers and are sampled.
fn view(module: &Module, variable: u32) -> Option<[u32; 3]> {
    let mut ty = module.definition(module.definition(variable)?.result_type()?)?;
    // A pointer, an array and a sampled image may lie between.
    for _ in 0..3 {
        ty = module.definition(ty.used_ids().next()?)?;
        if let (Some(Op::TypeImage), &[_, dimension, _, arrayed, _, sampled, ..]) = (ty.op(), ty.operands()) {
            return Some([dimension, arrayed, sampled]);
        }
    }
    None
}
