//! What a module from Metal source says by convention. `docs/run.md` has the conventions.

use lanescope_spirv::literal_string;
use lanescope_spirv::spec::Op as Spv;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowerer;
use super::index::Entry;
use crate::interface::{Number, SpecConstant, Specialization};

/// The `OpSourceExtension` that marks such a module.
pub(super) const MARK: &str = "Metal";

/// The constant with this id plus n is the boolean that tells whether function constant n is set.
pub(super) const FIRST_DEFINED_ID: u32 = 1 << 16;

#[derive(Default)]
pub(super) struct Conventions {
    /// By the name of a kernel, with commas between them.
    parameter_types: FxHashMap<String, String>,
    parameter_spellings: FxHashMap<String, String>,
    /// By the name of a kernel: the words that describe each of its textures, samplers and members of argument buffers.
    resources: FxHashMap<String, Vec<[String; 5]>>,
    /// By the id of a function constant.
    constant_spellings: FxHashMap<u32, String>,
    /// By result id, the function constants that no kernel asks about, as indices of specialization constants.
    unasked: FxHashMap<u32, usize>,
}

impl Conventions {
    pub(super) fn observe_string(&mut self, words: &[u32]) {
        // This spares a copy of the other strings, which may be whole sources.
        if !words.first().is_some_and(|start| [b"kern", b"meta"].contains(&&start.to_le_bytes())) {
            return;
        }
        let text = literal_string(words).0;
        if let ["metal_resource", holder, offset, kind, element, names, kernel] =
            text.splitn(7, ' ').collect::<Vec<_>>()[..]
        {
            let words = [holder, offset, kind, element, names].map(str::to_owned);
            return self.resources.entry(kernel.to_owned()).or_default().push(words);
        }
        let Some((subject, (key, types))) = text.split_once('.').and_then(|it| Some((it.0, it.1.rsplit_once('.')?)))
        else {
            return;
        };
        let by_kernel = match subject {
            "kernel_arg_type" => &mut self.parameter_types,
            "metal_arg_type" => &mut self.parameter_spellings,
            "metal_constant_type" => {
                return self.constant_spellings.extend(key.parse().map(|id| (id, types.to_owned())));
            }
            _ => return,
        };
        by_kernel.entry(key.to_owned()).or_insert_with(|| types.to_owned());
    }

    /// For each parameter of a kernel, what [`super::index::Index::metal_type`] would be, and then `*` or `&`.
    pub(super) fn parameter_spellings(&self, kernel: &Entry) -> Vec<&str> {
        self.parameter_spellings.get(&kernel.name).map_or(Vec::new(), |types| types.split(',').collect())
    }

    pub(super) fn resources(&self, kernel: &Entry) -> &[[String; 5]] {
        self.resources.get(&kernel.name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn constant_spelling(&self, id: u32) -> Option<&str> {
        self.constant_spellings.get(&id).map(String::as_str)
    }

    pub(super) fn observe_constants(&mut self, constants: &[SpecConstant]) {
        let asked: FxHashSet<_> = constants.iter().filter_map(|constant| constant.tells_of).collect();
        let unasked = constants.iter().enumerate().filter(|(_, it)| it.tells_of.is_none() && !asked.contains(&it.id));
        self.unasked = unasked.map(|(number, constant)| (constant.result, number)).collect();
    }

    /// For each parameter of a kernel, whether its numbers have a sign.
    pub(super) fn signed_parameters(&self, kernel: &Entry) -> Vec<bool> {
        self.parameter_types.get(&kernel.name).map_or(Vec::new(), |types| types.split(',').map(is_signed).collect())
    }

    /// For each parameter of a kernel, the type of its numbers. SPIR-V's would not tell a sign or a `bfloat`.
    pub(super) fn parameter_numbers(&self, kernel: &Entry) -> Vec<Option<Number>> {
        self.parameter_types.get(&kernel.name).map_or(Vec::new(), |types| types.split(',').map(number_in).collect())
    }
}

/// The numbers of a type, or of what it points to.
#[rustfmt::skip]
pub(super) fn number_in(spelling: &str) -> Option<Number> {
    let scalar = spelling.trim_start_matches("packed_").trim_start_matches("atomic_");
    Some(match scalar.trim_end_matches(|last: char| last == '*' || last.is_ascii_digit()) {
        "char" => Number::I8, "short" => Number::I16, "int" => Number::I32, "long" => Number::I64,
        "uchar" => Number::U8, "ushort" => Number::U16, "uint" => Number::U32, "ulong" => Number::U64,
        "half" => Number::F16, "bfloat" => Number::BF16, "float" => Number::F32,
        _ => return None,
    })
}

pub(super) fn is_signed(spelling: &str) -> bool {
    matches!(number_in(spelling), Some(Number::I8 | Number::I16 | Number::I32 | Number::I64))
}

/// A packed vector is an array of its components, and a matrix one of its columns.
pub(super) fn is_array_in_spirv(spelling: &str) -> bool {
    spelling.starts_with("packed_") || spelling.contains('x')
}

impl Lowerer<'_> {
    /// The function constants that are not set, although the kernel uses them without asking whether they are.
    pub(super) fn unset_constants(&self, kernel: &Entry, choices: &Specialization) -> Vec<SpecConstant> {
        let (all, unasked) = (&self.index.spec_constants, &self.index.conventions.unasked);
        let set: FxHashSet<_> = choices.constants.iter().map(|&(number, _)| all[number].id).collect();
        let candidates = self.reach.declarations.iter().filter_map(|inst| Some(&all[*unasked.get(&inst.id)?]));
        let mut unset: Vec<_> = candidates.filter(|constant| !set.contains(&constant.id)).cloned().collect();
        if !unset.is_empty() {
            let reached = self.reached_ids(kernel.function);
            unset.retain(|constant| reached.contains(&constant.result));
        }
        unset
    }

    /// All ids that a function leads to, but not through a branch that constants have decided against.
    fn reached_ids(&self, function: u32) -> FxHashSet<u32> {
        let functions = self.reach.functions.values();
        let blocks: FxHashMap<_, _> =
            functions.flat_map(|function| &function.blocks).map(|block| (block[0].id, block)).collect();
        let (mut reached, mut pending) = (FxHashSet::default(), vec![function]);
        // By a block that is not reached yet: the values that phis take from it.
        let mut waiting: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        while let Some(id) = pending.pop() {
            if !reached.insert(id) {
                continue;
            }
            if let Some(&function) = self.reach.function_ids.get(&id) {
                pending.extend(self.reach.functions[function].blocks.first().map(|block| block[0].id));
            } else if let Some(block) = blocks.get(&id) {
                pending.extend(waiting.remove(&id).unwrap_or_default());
                for inst in *block {
                    match (inst.op, self.decided.get(&id)) {
                        (Spv::BranchConditional, Some(&taken)) => pending.extend([inst.words[0], taken]),
                        // These name blocks without going there.
                        (Spv::SelectionMerge | Spv::LoopMerge, _) => {}
                        (Spv::Phi, _) => {
                            for pair in inst.words.chunks_exact(2) {
                                if reached.contains(&pair[1]) {
                                    pending.push(pair[0]);
                                } else {
                                    waiting.entry(pair[1]).or_default().push(pair[0]);
                                }
                            }
                        }
                        _ => pending.extend(self.used_ids(inst)),
                    }
                }
            } else if let Some(definition) = self.module.definition(id).filter(|found| found.op() != Some(Spv::Phi)) {
                pending.extend(definition.used_ids());
            }
        }
        reached
    }
}
