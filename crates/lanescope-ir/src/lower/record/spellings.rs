//! What Metal's source says and SPIR-V's types and names do not: signs, references, and the names of positions.

use lanescope_spirv::spec::{BuiltIn, Op as Spv};
use rustc_hash::FxHashMap;

use crate::Type;
use crate::interface::Number;
use crate::lower::index::{Entry, SpirvFunction};
use crate::lower::shapes::Kind;
use crate::lower::{Lowerer, Result, metal};
use crate::probe::{Event, Leaf};

/// The most instructions that are asked for the sign of one value.
const MOST_ASKED: usize = 32;

const SIGNED_RESULTS: [Spv; 7] =
    [Spv::SNegate, Spv::SDiv, Spv::SRem, Spv::SMod, Spv::SConvert, Spv::ConvertFToS, Spv::ShiftRightArithmetic];

#[rustfmt::skip]
const POSITIONS: [(BuiltIn, &[&str]); 11] = [
    (BuiltIn::GlobalInvocationId,        &["thread_position_in_grid"]),
    (BuiltIn::LocalInvocationId,         &["thread_position_in_threadgroup"]),
    (BuiltIn::WorkgroupId,               &["threadgroup_position_in_grid"]),
    (BuiltIn::GlobalSize,                &["threads_per_grid", "grid_size"]),
    (BuiltIn::WorkgroupSize,             &["threads_per_threadgroup", "dispatch_threads_per_threadgroup"]),
    (BuiltIn::NumWorkgroups,             &["threadgroups_per_grid"]),
    (BuiltIn::LocalInvocationIndex,      &["thread_index_in_threadgroup"]),
    (BuiltIn::SubgroupLocalInvocationId, &["thread_index_in_simdgroup"]),
    (BuiltIn::SubgroupId,                &["simdgroup_index_in_threadgroup"]),
    (BuiltIn::NumSubgroups,              &["simdgroups_per_threadgroup", "dispatch_simdgroups_per_threadgroup"]),
    (BuiltIn::SubgroupMaxSize,           &["threads_per_simdgroup", "thread_execution_width"]),
];

impl Lowerer<'_> {
    /// A module without lines knows only the signs.
    pub(super) fn kernel_spellings(&self, entry: &Entry) -> Vec<String> {
        let conventions = &self.index.conventions;
        let spellings = conventions.parameter_spellings(entry);
        if spellings.is_empty() {
            let signs = conventions.signed_parameters(entry).into_iter();
            return signs.map(|signed| if signed { "int*" } else { "*" }.to_owned()).collect();
        }
        spellings.into_iter().map(str::to_owned).collect()
    }

    /// By id, the name of each parameter's numbers and then any `*` or `&`. A C++ function's own name has them.
    pub(super) fn parameter_types(&self, function: &SpirvFunction) -> FxHashMap<u32, String> {
        let ids = function.params.iter().map(|param| param.id);
        if function.head.id == self.recorded.kernel {
            return ids.zip(self.recorded.kernel_spellings.iter().cloned()).collect();
        }
        // `this` and the place of a result come first, and are not in the name.
        ids.rev().zip(parameters_backwards(&self.spelled_name(function.head.id))).collect()
    }

    /// Names for the leading parameters of Metal's own making: the place of an aggregate result, and the object.
    pub(super) fn implicit_parameters(&self, function: &SpirvFunction) -> &'static [&'static str] {
        let signature = self.spelled_name(function.head.id);
        let Some((name, _)) = signature.split_once('(').filter(|_| self.index.is_metal) else { return &[] };
        let is_method = || {
            let mut scopes = name.rsplit("::").filter_map(|scope| words(scope).next());
            let (own, class) = (scopes.next(), scopes.next());
            let is_void =
                words(self.head_text(function).split('(').next().unwrap_or_default()).any(|word| word == "void");
            let has_result = !self.b.function().results.is_empty();
            has_result || is_void || class.is_some() && (own == class || signature.contains("operator"))
        };
        match function.params.len() - self.recorded.parameter_types.len() {
            1 if is_method() => &["this"],
            1 => &["return"],
            2 => &["return", "this"],
            _ => &[],
        }
    }

    /// A function's name lacks its result, so this reads the source. It has none for a type that goes by another name.
    pub(super) fn result_type(&self, function: &SpirvFunction) -> Option<String> {
        let head = self.index.is_metal.then(|| self.head_text(function))?;
        // What is in front of a `>` belongs to a template.
        let front = head.split_once('(')?.0.rsplit('>').next()?;
        let is_integer = |word: &&str| *word == "unsigned" || metal::is_signed(word.strip_prefix('u').unwrap_or(word));
        words(front).find(is_integer).map(str::to_owned)
    }

    /// Metal's name for the numbers in a value. Of a computed one it tells only the sign, from where the value came.
    pub(super) fn spelling_of(&self, value: u32) -> String {
        let declared = |id| {
            let parameter = self.recorded.parameter_types.get(&id).map(|it| it.trim_end_matches(['*', '&']).to_owned());
            parameter.or_else(|| self.index.metal_type(id, None))
        };
        if let Some(spelling) = declared(value).or_else(|| (!self.index.is_kernel).then(String::new)) {
            return spelling;
        }
        let (mut sources, mut is_signed) = (vec![value], false);
        for next in 0..MOST_ASKED {
            let Some(made) = sources.get(next).and_then(|&id| self.module.definition(id)) else { break };
            match (made.op(), made.operands()) {
                (Some(op), _) if SIGNED_RESULTS.contains(&op) => is_signed = true,
                (Some(Spv::IAdd | Spv::ISub | Spv::IMul | Spv::Not), operands)
                | (Some(Spv::Select), [_, operands @ ..]) => sources.extend(operands),
                (Some(Spv::Phi), pairs) => sources.extend(pairs.iter().step_by(2)),
                (Some(Spv::Load | Spv::ShiftLeftLogical | Spv::CompositeExtract), &[first, ..]) => sources.push(first),
                (_, &[base, .., last]) if made.name().ends_with("AccessChain") => match self.member_type(base, last) {
                    Some(spelling) if metal::is_signed(&spelling) => is_signed = true,
                    Some(_) => return String::new(),
                    None => sources.push(base),
                },
                // One unsigned operand makes a sum unsigned.
                (Some(Spv::Variable | Spv::FunctionParameter), _) => match declared(sources[next]) {
                    Some(spelling) if metal::is_signed(&spelling) => is_signed = true,
                    _ => return String::new(),
                },
                _ => {}
            }
        }
        if is_signed { "int" } else { "" }.to_owned()
    }

    /// For an access chain that picks a member of a struct.
    fn member_type(&self, base: u32, index: u32) -> Option<String> {
        let pointee = self.pointee(self.operands.get(&base)?).ok()?;
        let Kind::Struct { id, .. } = self.shapes[pointee].kind else { return None };
        let member = self.module.definition(index).filter(|index| index.op() == Some(Spv::Constant))?;
        Some(self.index.metal_type(id, Some(*member.operands().first()? as usize)).unwrap_or_default())
    }

    /// Shows a kernel's parameters that are positions. The module has them as nameless values, so their names come from its
    /// source, and where a macro hides those, from their attributes.
    pub(super) fn assign_positions(&mut self, kernel: &SpirvFunction) -> Result<()> {
        let head = self.head_text(kernel);
        // What has the place of the kernel's name receives its parameters. Those in a variable are shown as that.
        let prologue = || kernel.blocks[0].iter().filter(|inst| inst.source == kernel.head.source);
        let stores = prologue().filter(|inst| inst.op == Spv::Store);
        let locals: Vec<_> = stores.filter_map(|store| self.index.name(*store.words.first()?)).collect();
        let sources = prologue().filter(|inst| inst.op == Spv::Load).filter_map(|load| load.words.first());
        let mut loaded: Vec<_> = sources.filter_map(|&id| Some((id, *self.variables.builtins.get(&id)?))).collect();
        loaded.sort_unstable();
        loaded.dedup();
        for (id, builtin) in loaded {
            let Some(&(builtin, attributes)) = POSITIONS.iter().find(|row| row.0 as u32 == builtin) else { continue };
            let mut values = self.builtin(builtin, Type::I32)?;
            let declared = attributes.iter().find_map(|attribute| declaration(&head, attribute));
            let (name, length) = declared.unwrap_or((attributes[0], values.len()));
            if locals.iter().any(|local| local == name) {
                continue;
            }
            values.truncate(length);
            let paths = if values.len() == 1 { &[""][..] } else { &[".x", ".y", ".z"][..values.len()] };
            let leaf = Leaf::Number { number: Number::U32, bytes: 4 };
            let scalars = paths.iter().map(|path| (format!("{name}{path}"), leaf)).collect();
            self.event(Event::Assign { id, scalars }, &values);
        }
        Ok(())
    }

    /// The source from a function's first line up to its body.
    fn head_text(&self, function: &SpirvFunction) -> String {
        let text = function.head.source.and_then(|at| {
            let text = self.program.files.get(at.file as usize)?.text.as_ref()?;
            let start: usize = text.split_inclusive('\n').take(at.line as usize - 1).map(str::len).sum();
            text[start..].split('{').next()
        });
        text.unwrap_or_default().to_owned()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// The name and the number of components of the parameter that has an attribute, as in `uint2 id [[attribute]]`.
fn declaration<'t>(head: &'t str, attribute: &str) -> Option<(&'t str, usize)> {
    let parameter = head.split([',', '(']).find(|parameter| words(parameter).any(|word| word == attribute))?;
    let mut rest = words(parameter).filter(|&word| word != attribute && word != "const");
    let (ty, name) = (rest.next()?, rest.next()?);
    match ty.strip_prefix("uint").or(ty.strip_prefix("ushort"))? {
        "2" => Some((name, 2)),
        "3" => Some((name, 3)),
        _ => Some((name, 1)),
    }
}

/// From `f<int>(int const&, Pair<int, float>*)` come `Pair*` and `int&`.
fn parameters_backwards(signature: &str) -> Vec<String> {
    let Some(mut end) = signature.rfind(')') else { return Vec::new() };
    let (mut depth, mut found) = (0, Vec::new());
    for (at, character) in signature[..end].char_indices().rev() {
        match character {
            ')' | '>' => depth += 1,
            '(' | ',' if depth == 0 => {
                let parameter = signature[at + 1..end].trim();
                let numbers = words(parameter).find(|&word| word != "signed");
                let mark = parameter.chars().next_back().filter(|last| ['*', '&'].contains(last));
                found.extend(numbers.map(|numbers| numbers.chars().chain(mark).collect::<String>()));
                end = at;
                if character == '(' {
                    break;
                }
            }
            '(' | '<' => depth -= 1,
            _ => {}
        }
    }
    found
}
