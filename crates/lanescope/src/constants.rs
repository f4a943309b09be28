//! Fixes the specialization constants of a module.

use std::collections::HashMap;

use lanescope_spirv::Instruction;
use lanescope_spirv::spec::{Decoration, Op};

use crate::{Diagnostic, Module, ir};

impl Module {
    /// The module with these specialization constants made plain ones. Each is an id or a name, with its value as text.
    pub fn with_constants(&self, values: &[(String, String)]) -> Result<Self, Diagnostic> {
        let module = &self.0;
        lanescope_spirv::check_structure(module)?;
        let catalog = ir::catalog(module)?;
        let values = ir::specialize(module, &catalog, values)?;
        let record = self.1.iter().cloned().chain(ir::fixed_constants(&catalog, &values)).collect();
        let fixed: HashMap<_, _> =
            values.into_iter().map(|(index, bits)| (catalog.spec_constants[index].result, bits)).collect();
        let header = module.instructions().next().map_or(0, |first| first.offset() / size_of::<u32>());
        let mut words = module.words()[..header].to_vec();
        for instruction in module.instructions() {
            match (instruction.op(), instruction.operands(), instruction.result().and_then(|id| fixed.get(&id))) {
                (Some(Op::Decorate), &[id, decoration, _], _)
                    if decoration == Decoration::SpecId as u32 && fixed.contains_key(&id) => {}
                (_, _, Some(&bits)) => words.extend(self.plain_constant(instruction, bits)),
                _ => words.extend(instruction.words()),
            }
        }
        lanescope_spirv::Module::from_words(module.name(), words).map(|module| Self(module, record))
    }

    fn plain_constant(&self, constant: Instruction, mut bits: u64) -> Vec<u32> {
        let op = match (constant.op(), bits) {
            (Some(Op::SpecConstant), _) => Op::Constant,
            (_, 0) => Op::ConstantFalse,
            _ => Op::ConstantTrue,
        };
        // A narrow signed number fills its word with its sign.
        let ty = constant.result_type().and_then(|ty| self.0.definition(ty)).filter(|ty| ty.op() == Some(Op::TypeInt));
        if let Some(&[width @ 1..32, 1]) = ty.map(Instruction::operands) {
            bits = ((bits << (64 - width)) as i64 >> (64 - width)) as u64;
        }
        let mut words = constant.words().to_vec();
        words[0] = words[0] & !0xffff | op as u32;
        words[3..].iter_mut().zip([bits as u32, (bits >> 32) as u32]).for_each(|(word, value)| *word = value);
        words
    }
}
