//! Declarations and definitions of functions.

use lanescope_source::preprocess::{Location, Symbol};
use lanescope_spirv::spec::FunctionControl;
use smallvec::SmallVec;

use super::scopes::Meaning;
use super::spirv::WORD_TYPES;
use super::summary::Holds;
use super::{Checked, Checker, Declared, Name, Qualifiers, Site, Specifier};
use crate::builtins::Overload;
use crate::features;
use crate::limits::MAX_SIGNATURE_BYTES;
use crate::tree::{
    Definition, ExprId, Extent, Flags, Function, FunctionId, Instruction, Item, Layout, Precision, Qualifier, StmtId,
    Storage, TypeId, Variable, VariableId,
};

/// A function's declaration, up to its closing parenthesis.
pub(crate) struct Header {
    name: Name,
    result: TypeId,
    result_qualifier: Qualifier,
    pub parameters: Vec<VariableId>,
    pub close: Location,
    pub instruction: Option<Instruction>,
}

/// What is known of the function that is being read.
pub(super) struct Body {
    pub function: FunctionId,
    pub result_precision: Precision,
    pub calls: Vec<ExprId>,
    pub returns_value: bool,
    /// How many of each are open.
    pub loops: u32,
    pub switches: u32,
    faults_before: usize,
}

impl Checker<'_> {
    pub(crate) fn start_header(&mut self, result: &Declared, mut name: Name) -> Checked<Header> {
        let is_plain = matches!(result.qualifier.storage, Storage::Global | Storage::Temporary);
        self.refuse_if(!is_plain, name.at, "the result of a function cannot be `const` or have a storage")?;
        let ty = self.array_type(&result.specifier, &[])?;
        self.expect_sized(ty, result.specifier.at)?;
        if self.text(name.symbol) == self.options.source_entry {
            name.symbol = self.tree.names.foreseen(&self.options.entry);
        }
        Ok(Header {
            name,
            result: ty,
            result_qualifier: result.qualifier,
            parameters: Vec::new(),
            close: name.at,
            instruction: None,
        })
    }

    pub(crate) fn parameter(
        &mut self,
        qualifiers: &Qualifiers,
        specifier: &Specifier,
        name: Option<Name>,
        dimensions: &[Option<Extent>],
    ) -> Checked<VariableId> {
        let ty = self.array_type(specifier, dimensions)?;
        let name = name.unwrap_or(Name { symbol: Symbol::default(), at: specifier.at });
        self.refuse_if(specifier.element == TypeId::VOID, name.at, "a parameter cannot be `void`")?;
        self.expect_sized(ty, name.at)?;
        self.check_not_reserved(name)?;
        let storage = match qualifiers.storage {
            None => Storage::In,
            Some(Storage::Const) => Storage::ReadOnly,
            Some(storage @ (Storage::In | Storage::Out | Storage::InOut | Storage::ReadOnly)) => storage,
            Some(_) => return Err(self.error(qualifiers.at, "a parameter can only be `in`, `out`, `inout` or `const`")),
        };
        let is_misfit = qualifiers.flags.contains(Flags::LITERAL) && !WORD_TYPES.contains(&ty);
        self.refuse_if(is_misfit, name.at, "a `spirv_literal` must be a `bool`, `int`, `uint` or `float`")?;
        let has_layout = qualifiers.layout.proper() != Layout::default()
            || qualifiers.has_local_size()
            || !qualifiers.modes.is_empty();
        self.refuse_if(has_layout, qualifiers.at, "a parameter cannot have a layout")?;
        let is_output = matches!(storage, Storage::Out | Storage::InOut);
        self.refuse_if(
            is_output && self.holds(ty, Holds::OPAQUE),
            specifier.at,
            "an image or a sampler cannot be an output",
        )?;
        self.require_arithmetic(ty, specifier.at, "a parameter")?;
        let mut flags = qualifiers.flags;
        if flags.contains(Flags::PRECISE) && !is_output {
            flags -= Flags::PRECISE;
            self.warn(qualifiers.at, "`precise` has no effect on a parameter that is no output");
        }
        let precision = self.declared_precision(qualifiers.precision, specifier)?;
        let qualifier = Qualifier { precision, flags, ..Qualifier::new(storage) };
        let parameter =
            Variable { name: name.symbol, ty, qualifier, value: None, is_anonymous_block: false, at: name.at };
        Ok(self.tree.variables.push(parameter))
    }

    pub(crate) fn declare_function(&mut self, header: &Header) -> Checked<FunctionId> {
        let (name, at) = (header.name, header.close);
        if !self.is_global() {
            self.require(&features::DESKTOP, at, "a declaration of a function inside another")?;
        }
        let has_literal = header.parameters.iter().any(|&it| self.tree[it].qualifier.has(Flags::LITERAL));
        self.refuse_if(
            has_literal && header.instruction.is_none(),
            at,
            "only a `spirv_instruction` takes a `spirv_literal`",
        )?;
        let types: SmallVec<[TypeId; 4]> = header.parameters.iter().map(|&parameter| self.tree[parameter].ty).collect();
        let signature = self.signature(name.symbol, types.iter().copied());
        self.signature_bytes += signature.len();
        if self.signature_bytes > MAX_SIGNATURE_BYTES {
            let most = MAX_SIGNATURE_BYTES >> 20;
            let message =
                format!("the names of the functions, which spell out their structs, have more than {most} MiB");
            return Err(self.give_up(at, message));
        }
        let signature = self.tree.names.make(&signature);
        self.declare(Name { at, ..name }, Meaning::Function)?;
        if let Some(&earlier) = self.signatures.get(&signature) {
            let is_other = header.instruction != self.tree[earlier].instruction;
            return match self.disagreement(header, &self.overload_of(earlier)).or(is_other.then_some("its instruction"))
            {
                Some(what) => {
                    let fault = self.error(at, format!("this declaration differs from an earlier one in {what}"));
                    Err(self.pointing_at(fault, self.tree[earlier].at, "first declared here"))
                }
                None => Ok(earlier),
            };
        }
        if header.instruction.is_none() {
            self.check_against_built_ins(header, &types)?;
        }
        let function = self.tree.functions.push(Function {
            name: name.symbol,
            signature,
            result: header.result,
            result_qualifier: header.result_qualifier,
            parameters: header.parameters.clone(),
            definition: None,
            instruction: header.instruction,
            control: FunctionControl::NONE,
            at: name.at,
        });
        self.signatures.insert(signature, function);
        self.add_overload(name.symbol, function);
        Ok(function)
    }

    /// A built-in function counts as an earlier declaration, and its parameters have no precision to agree with.
    fn check_against_built_ins(&mut self, header: &Header, types: &[TypeId]) -> Checked<()> {
        let name = Name { at: header.close, ..header.name };
        self.check_hides_no_built_in(name)?;
        let Some((row, overloads)) = self.built_in_overloads(name.symbol, types) else { return Ok(()) };
        let exists = self.has(row.feature) || row.has_extension();
        let same = overloads.iter().find(|overload| overload.takes_exactly(types));
        if exists && same.is_some_and(|same| self.disagreement(header, same).is_some()) {
            return Err(self.built_in_is_taken(name.symbol, name.at));
        }
        Ok(())
    }

    fn disagreement(&self, header: &Header, earlier: &Overload) -> Option<&'static str> {
        let pairs =
            || header.parameters.iter().map(|&parameter| self.tree[parameter].qualifier).zip(&earlier.parameters);
        if !self.tree.same_type(header.result, earlier.result) {
            Some("its result")
        } else if pairs().any(|(own, earlier)| own.storage != earlier.direction) {
            Some("the direction of a parameter")
        } else {
            pairs().any(|(own, earlier)| own.precision != earlier.precision).then_some("the precision of a parameter")
        }
    }

    /// The initializers of globals run in it too.
    pub(super) fn is_in_entry_point(&self) -> bool {
        self.body.as_ref().is_none_or(|body| self.text(self.tree[body.function].name) == self.options.entry)
    }

    /// Opens the scope of the body, and gives the nodes of the parameters.
    pub(crate) fn start_function(&mut self, function: FunctionId, header: &Header) -> Checked<Vec<ExprId>> {
        let (name, at) = (self.text(header.name.symbol), header.close);
        if let Some(earlier) = &self.tree[function].definition {
            return Err(self.pointing_at(
                self.error(at, format!("`{name}` has a body already")),
                earlier.at,
                "first defined here",
            ));
        }
        if name == self.options.entry && (header.result != TypeId::VOID || !header.parameters.is_empty()) {
            return Err(self.error(at, format!("the entry point must be `void {name}()`")));
        }
        self.open_scope();
        let faults_before = self.log.faults();
        self.body = Some(Body {
            function,
            result_precision: header.result_qualifier.precision,
            calls: Vec::new(),
            returns_value: false,
            loops: 0,
            switches: 0,
            faults_before,
        });
        let nodes = header.parameters.iter().map(|&parameter| {
            let symbol = self.tree[parameter].name;
            if !self.text(symbol).is_empty() {
                self.declare(Name { symbol, at }, Meaning::Variable(parameter))
                    .unwrap_or_else(|fault| self.report(fault));
            }
            self.variable_node(parameter, at)
        });
        Ok(nodes.collect())
    }

    pub(crate) fn end_function(
        &mut self,
        header: &Header,
        parameters: Vec<ExprId>,
        body: Checked<Option<StmtId>>,
        end: Location,
    ) {
        self.close_scope();
        let Body { function, calls, returns_value, faults_before, .. } = self.body.take().expect("a function is open");
        let body = body.unwrap_or_else(|fault| {
            self.report(fault);
            None
        });
        if header.result != TypeId::VOID && !returns_value && self.log.faults() == faults_before {
            let (name, result) = (self.text(header.name.symbol), self.tree.spell(header.result));
            let site = Site { first: header.name.at, at: header.close, last: header.close };
            self.report(self.error(site, format!("`{name}` must return a `{result}`, but has no `return`")));
        }
        self.tree[function].definition = Some(Definition { parameters, body, calls, at: header.close, end });
        self.unit.items.push(Item::Function(function));
        if header.result_qualifier != self.tree[function].result_qualifier {
            self.redefined_results.push((function, header.result_qualifier));
        }
    }
}
