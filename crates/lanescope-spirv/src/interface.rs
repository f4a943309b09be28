//! The global variables that an entry point has to list.

use foldhash::HashMap;
use spirv::{Op, StorageClass};

use crate::id_map::IdMap;
use crate::module::{Instruction, Module, Version};
use crate::string;

/// Each entry point takes a walk of its own. Together they may follow this many calls and uses of variables.
const MOST_STEPS: usize = 1 << 26;

/// Works out interfaces, and looks through each function only once.
pub(crate) struct Interfaces<'m> {
    module: &'m Module,
    /// Whether the functions that this instruction names run on behalf of its own.
    calls: fn(Op) -> bool,
    uses: HashMap<u32, Uses>,
    /// The last function that was seen to use each variable or function.
    last_user: IdMap<u32>,
    /// The last walk that came by each variable or function. Walks count from 1.
    last_walk: IdMap<u32>,
    walks: u32,
    steps: usize,
}

#[derive(Default)]
struct Uses {
    variables: Vec<u32>,
    callees: Vec<u32>,
}

/// The ids that an `OpEntryPoint` lists after its name.
pub(crate) fn listed(entry_point: Instruction<'_>) -> &[u32] {
    let rest = &entry_point.operands()[2..];
    &rest[string::word_count(rest).unwrap_or(rest.len())..]
}

impl<'m> Interfaces<'m> {
    pub(crate) fn new(module: &'m Module, calls: fn(Op) -> bool) -> Self {
        let (last_user, last_walk) = (module.id_map(), module.id_map());
        Self { module, calls, uses: HashMap::default(), last_user, last_walk, walks: 0, steps: 0 }
    }

    /// The variables that the function's call tree uses, in the order of their first use, breadth first.
    pub(crate) fn of(&mut self, entry: u32) -> Result<Vec<u32>, String> {
        let (mut variables, mut functions) = (Vec::new(), vec![entry]);
        self.walks += 1;
        self.last_walk.set(entry, self.walks);
        let mut next = 0;
        while let Some(&function) = functions.get(next) {
            if !self.uses.contains_key(&function) {
                let uses = self.look_through(function);
                self.uses.insert(function, uses);
            }
            let uses = &self.uses[&function];
            self.steps += uses.variables.len() + uses.callees.len();
            if self.steps > MOST_STEPS {
                return Err(format!("the entry points together reach more than {MOST_STEPS} calls and variables"));
            }
            let mut is_new = |&&id: &&u32| std::mem::replace(self.last_walk.slot(id), self.walks) != self.walks;
            variables.extend(uses.variables.iter().filter(&mut is_new));
            functions.extend(uses.callees.iter().filter(is_new));
            next += 1;
        }
        Ok(variables)
    }

    fn look_through(&mut self, function: u32) -> Uses {
        let (module, mut uses) = (self.module, Uses::default());
        for instruction in module.function_body(function).into_iter().flatten() {
            let calls = instruction.op().is_some_and(self.calls);
            // The arguments of a call are not called.
            let callees = if instruction.is(Op::FunctionCall) { 1 } else { usize::MAX };
            for (index, id) in instruction.used_ids().enumerate() {
                let list = match module.definition(id) {
                    Some(found) if found.is(Op::Function) && calls && index < callees => &mut uses.callees,
                    Some(found) if self.belongs_in_interface(found) => &mut uses.variables,
                    _ => continue,
                };
                if std::mem::replace(self.last_user.slot(id), function) != function {
                    list.push(id);
                }
            }
        }
        uses
    }

    fn belongs_in_interface(&self, used: Instruction<'_>) -> bool {
        (used.is(Op::Variable) || used.is(Op::UntypedVariableKHR))
            && match StorageClass::from_u32(used.operands()[0]) {
                Some(StorageClass::Function) => false,
                Some(StorageClass::Input | StorageClass::Output) => true,
                _ => self.module.version() >= Version::new(1, 4),
            }
    }
}
