//! Capabilities, extensions and versions: what a module declares, and what its instructions need.

use foldhash::HashSet;
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::{Checked, require};
use crate::grammar::{self, Entry, Scope};
use crate::module::{Instruction, Module, Role, Version};
use crate::section::Section;
use crate::{Environment, literal_string};

pub(super) struct Features {
    /// By number, those that are declared or implied.
    capabilities: Vec<bool>,
    extensions: HashSet<String>,
    version: Version,
    environment: Option<Environment>,
}

impl Features {
    pub(super) fn of(module: &Module, environment: Option<Environment>) -> Self {
        let count = Scope::Capability.entries().last().map_or(0, |last| last.number as usize + 1);
        let mut features = Self {
            capabilities: vec![false; count],
            extensions: HashSet::default(),
            version: module.version(),
            environment,
        };
        let mut declared = Vec::new();
        for instruction in module
            .instructions()
            .take_while(|&next| Section::of(next).is_some_and(|section| section <= Section::Extensions))
        {
            match instruction.parts().last() {
                Some(name) if name.role == Role::String => features.extensions.extend([literal_string(name.words).0]),
                capability => declared.extend(capability.map(|capability| capability.words[0])),
            }
        }
        while let Some(number) = declared.pop() {
            if !std::mem::replace(&mut features.capabilities[number as usize], true) {
                let implied = Scope::Capability.by_number(number).map_or(&[][..], Entry::capabilities);
                declared.extend(implied.iter().map(|&number| u32::from(number)));
            }
        }
        features
    }

    pub(super) fn has(&self, capability: Capability) -> bool {
        self.capabilities[capability as usize]
    }

    pub(super) fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    /// DPC++ declares the extension, but not always its capability.
    pub(super) fn has_function_pointers(&self) -> bool {
        self.has(Capability::FunctionPointersINTEL) || self.has_extension("SPV_INTEL_function_pointers")
    }

    pub(super) fn check(&self, instruction: Instruction<'_>) -> Checked {
        if instruction.is(Op::Capability) {
            return self.check_declaration(instruction.operands()[0]);
        }
        self.check_entry(Scope::Op, instruction.entry())?;
        for (word, role) in instruction.words_with_roles() {
            match role {
                Role::Enum(Scope::Capability) => {}
                Role::Enum(scope) => scope.by_number(word).map_or(Ok(()), |entry| self.check_entry(scope, entry))?,
                Role::Mask(scope) => {
                    grammar::bits(word)
                        .filter_map(|bit| scope.by_number(bit))
                        .try_for_each(|bit| self.check_entry(scope, bit))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check_entry(&self, scope: Scope, entry: &Entry) -> Checked {
        if entry.capabilities().is_empty() && core_since(scope, entry.number).is_none() {
            return Ok(());
        }
        self.check_needs(scope, entry)
    }

    #[inline(never)]
    fn check_needs(&self, scope: Scope, entry: &Entry) -> Checked {
        let needed = entry.capabilities();
        let enabled = needed.is_empty() || needed.iter().any(|&number| self.capabilities[usize::from(number)]);
        require(enabled || self.is_exempt(scope, entry.number), || {
            let names: Vec<_> = needed
                .iter()
                .filter_map(|&number| Scope::Capability.by_number(number.into()))
                .map(Entry::name)
                .collect();
            format!("{} needs the capability {}", entry.name(), names.join(" or "))
        })?;
        core_since(scope, entry.number).map_or(Ok(()), |since| self.check_availability(entry, Some(since)))
    }

    /// Compilers rely on these, so `spirv-val` lets them pass.
    #[cold]
    fn is_exempt(&self, scope: Scope, number: u32) -> bool {
        let amd_groups = self.has_extension("SPV_AMD_shader_ballot");
        match scope {
            Scope::BuiltIn => matches!(
                BuiltIn::from_u32(number),
                Some(BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
            ),
            Scope::Decoration => number == Decoration::FPRoundingMode as u32,
            Scope::GroupOperation => amd_groups,
            Scope::Op => {
                amd_groups && (Op::GroupIAddNonUniformAMD as u32..=Op::GroupSMaxNonUniformAMD as u32).contains(&number)
            }
            _ => scope == Scope::FPRoundingMode || scope.is_instruction_set(),
        }
    }

    fn check_declaration(&self, number: u32) -> Checked {
        let Some(entry) = Scope::Capability.by_number(number) else { return Ok(()) };
        if let Some(environment) = self.environment {
            let foreign = match Capability::from_u32(number) {
                Some(Capability::Kernel | Capability::Addresses) => environment.is_vulkan(),
                Some(Capability::Shader) => environment.is_opencl(),
                _ => false,
            };
            require(!foreign, || format!("{environment} does not take the capability {}", entry.name()))?;
        }
        self.check_availability(entry, core_since(Scope::Capability, number))
    }

    fn check_availability(&self, entry: &Entry, since: Option<Version>) -> Checked {
        let provided =
            since.is_some_and(|since| since <= self.version) || entry.extensions().any(|name| self.has_extension(name));
        require(provided || (since.is_none() && entry.extensions().next().is_none()), || {
            let ways = since.map(|since| format!("SPIR-V {since}")).into_iter();
            let ways: Vec<_> = ways.chain(entry.extensions().map(|name| format!("the extension {name}"))).collect();
            format!("{} needs {}", entry.name(), ways.join(" or "))
        })
    }
}

/// The version that made an instruction, a capability or a storage class part of the core.
///
/// None for what only extensions provide, and for most of what 1.0 has.
#[inline(always)]
fn core_since(scope: Scope, number: u32) -> Option<Version> {
    const STORAGE_BUFFER: u32 = StorageClass::StorageBuffer as u32;
    let minor = match (scope, number) {
        (Scope::Capability, ..58) => 0,
        (Scope::Op, 321..=330) | (Scope::Capability, 58..=60) => 1,
        (Scope::Op, 331) => 2,
        (Scope::Op, 333..=366)
        | (Scope::Capability, 61..=68 | 4427 | 4433..=4437 | 4439 | 4441 | 4442)
        | (Scope::StorageClass, STORAGE_BUFFER) => 3,
        (Scope::Op, 400..=403) | (Scope::Capability, 4464..=4468) => 4,
        (Scope::Capability, 69 | 70 | 4448..=4450 | 5301..=5312 | 5345..=5347) => 5,
        (Scope::Capability, 71 | 5379 | 6016..=6019) => 6,
        _ => return None,
    };
    Some(Version::new(1, minor))
}
