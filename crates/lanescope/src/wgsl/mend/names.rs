//! To index a constant or a `let`, naga stores it in a variable. That needs a name for findings to call it by.

use std::collections::{BTreeMap, HashMap};

use lanescope_spirv::spec::{Op, StorageClass};
use lanescope_spirv::{Module, encode_string};

use super::{Words, definition};

/// The module has names for constants, but not for `let`s.
const NAMELESS: &str = "indexed value";

pub(super) fn name_temporaries(module: &Module) -> Words {
    let with = |op| module.instructions().filter(move |instruction| instruction.op() == Some(op));
    let names: HashMap<_, _> = with(Op::Name).filter_map(|name| name.operands().split_first()).collect();
    let mut nameless = Vec::new();
    encode_string(NAMELESS.as_bytes(), &mut nameless);
    let mut temporaries = BTreeMap::new();
    for store in with(Op::Store) {
        let (variable, value) = (store.operands()[0], store.operands()[1]);
        if !names.contains_key(&variable)
            && definition(module, variable) == Some((Op::Variable, &[StorageClass::Function as u32]))
        {
            temporaries.insert(variable, names.get(&value).copied().unwrap_or(&nameless));
        }
    }
    let mut out = Words::like(module);
    for instruction in module.instructions() {
        // A module with a function has a name, so these are written before the first.
        while instruction.op() == Some(Op::Name)
            && let Some((variable, name)) = temporaries.pop_first()
        {
            out.push(Op::Name, &[&[variable], name].concat());
        }
        out.keep(instruction);
    }
    out
}
