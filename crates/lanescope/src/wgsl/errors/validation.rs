//! The errors of naga's validator, which sees only its IR.
//!
//! It points at the expression that has a wrong type. For a name that is its declaration, so the statement that uses it
//! has to be looked for.

use std::collections::HashSet;

use lanescope_source::Span;
use naga::common::wgsl::TypeContext;
use naga::front::Typifier;
use naga::proc::{LayoutErrorInner, ResolveContext};
use naga::valid::{
    CallError, EntryPointError, ExpressionError, FunctionError, GlobalVariableError, SubgroupError, ValidationError,
    VaryingError,
};
use naga::{Expression, Function, Handle, Module, Statement, SwitchValue};

use super::{Invalid, root_cause};
use crate::Diagnostic;
use crate::wgsl::source::Source;
use crate::wgsl::{kernels, walk};

/// Whether the program is right, and naga lacks what it uses.
pub(in crate::wgsl) fn is_unsupported(error: &ValidationError) -> bool {
    matches!(error, ValidationError::Function { source: FunctionError::InvalidArgumentPointerSpace { .. }, .. })
}

pub(in crate::wgsl) fn invalid(source: &Source, module: &Module, error: &Invalid) -> Diagnostic {
    let (place, message) = match error.as_inner() {
        ValidationError::Function { handle, name, source: cause } => {
            Culprit { source, module, function: &module.functions[*handle], name }.explain(cause, error)
        }
        ValidationError::EntryPoint { name, source: cause, .. } => {
            let entry =
                module.entry_points.iter().find(|entry| entry.name == *name).expect("the error names an entry point");
            Culprit { source, module, function: &entry.function, name: kernels::source_name(name) }
                .explain_entry(cause, error)
        }
        ValidationError::GlobalVariable { name, source: cause, .. } => {
            (innermost(source, None, error), global_variable(module, name, cause))
        }
        ValidationError::Layouter(cause) if cause.inner == LayoutErrorInner::TooLarge => {
            (first_use(source, module, cause.ty), Some("the type is too large: it needs 2 GiB or more".to_owned()))
        }
        ValidationError::Type { handle, .. } => {
            (innermost(source, None, error).or_else(|| first_use(source, module, *handle)), None)
        }
        _ => (innermost(source, None, error), None),
    };
    source.error_at(place, message.unwrap_or_else(|| root_cause(error)))
}

/// The spans come from the outside in. One that is not within the last belongs to something that is only mentioned.
pub(in crate::wgsl) fn innermost(source: &Source, outermost: Option<Span>, error: &Invalid) -> Option<Span> {
    let spans = outermost.into_iter().chain(error.spans().filter_map(|&(span, _)| source.own(span)));
    spans.reduce(|outer, span| if outer.start <= span.start && span.end <= outer.end { span } else { outer })
}

/// Types without a name have no span.
fn first_use(source: &Source, module: &Module, ty: Handle<naga::Type>) -> Option<Span> {
    let mut holders = HashSet::from([ty]);
    for (handle, other) in module.types.iter() {
        match &other.inner {
            naga::TypeInner::Struct { members, .. } if members.iter().any(|member| holders.contains(&member.ty)) => {
                return source.own(module.types.get_span(handle));
            }
            naga::TypeInner::Array { base, .. } | naga::TypeInner::Pointer { base, .. } if holders.contains(base) => {
                holders.insert(handle);
            }
            _ => {}
        }
    }
    let parameters = module.functions.iter().flat_map(|(handle, function)| {
        function.arguments.iter().map(move |argument| (argument.ty, module.functions.get_span(handle)))
    });
    let mut uses = walk::variables(module).chain(parameters);
    uses.find(|(ty, _)| holders.contains(ty)).and_then(|(_, span)| source.own(span))
}

fn global_variable(module: &Module, name: &str, cause: &GlobalVariableError) -> Option<String> {
    let (_, variable) = module.global_variables.iter().find(|(_, variable)| variable.name.as_deref() == Some(name))?;
    let (ty, space) =
        (module.to_ctx().type_to_string(variable.ty), naga::common::wgsl::address_space_str(variable.space).0?);
    Some(match cause {
        GlobalVariableError::MissingTypeFlags { .. } | GlobalVariableError::InvalidType(_) => {
            format!("`{name}` has the type `{ty}`, which `{space}` memory cannot hold")
        }
        GlobalVariableError::Alignment(..) => {
            format!("`{name}` is not laid out as `{space}` memory demands: {}", root_cause(cause))
        }
        GlobalVariableError::InvalidBinding if variable.binding.is_none() => {
            format!("`{name}` needs `@group` and `@binding`")
        }
        GlobalVariableError::InvalidBinding => format!("`{name}` is in `{space}` memory, which takes no `@binding`"),
        _ => return None,
    })
}

fn is_cause(statement: &Statement, cause: &FunctionError, is_blamed: impl Fn(Handle<Expression>) -> bool) -> bool {
    use {FunctionError as E, Statement as S};
    match (cause, statement) {
        (E::InvalidIfType(wrong), S::If { condition: used, .. } | S::Loop { break_if: Some(used), .. })
        | (
            E::InvalidStorePointer(wrong) | E::InvalidStoreTypes { pointer: wrong, .. },
            S::Store { pointer: used, .. },
        )
        | (
            E::InvalidSubgroup(SubgroupError::InvalidOperand(wrong)),
            S::SubgroupCollectiveOperation { argument: used, .. }
            | S::SubgroupGather { argument: used, .. }
            | S::SubgroupBallot { predicate: Some(used), .. },
        ) => used == wrong,
        (E::InvalidAtomic(_), S::Atomic { pointer, value, .. }) => is_blamed(*pointer) || is_blamed(*value),
        (E::InvalidReturnType { expression, .. }, S::Return { value }) => value == expression,
        (E::MissingDefaultCase, S::Switch { cases, .. }) => cases.iter().all(|case| case.value != SwitchValue::Default),
        (E::ConflictingSwitchCase(_) | E::MultipleDefaultCases, S::Switch { cases, .. }) => {
            let mut seen = HashSet::new();
            !cases.iter().all(|case| seen.insert(case.value))
        }
        _ => false,
    }
}

/// The function that holds a mistake.
struct Culprit<'a> {
    source: &'a Source,
    module: &'a Module,
    function: &'a Function,
    name: &'a str,
}

/// The place, and our own words if we have better ones.
type Explanation = (Option<Span>, Option<String>);

impl Culprit<'_> {
    fn explain_entry(&self, cause: &EntryPointError, error: &Invalid) -> Explanation {
        let name = self.name;
        match cause {
            EntryPointError::Function(cause) => self.explain(cause, error),
            EntryPointError::OutOfRangeWorkgroupSize => (
                self.before_name("workgroup_size"),
                Some("each dimension of a workgroup must be 1 to 16384".to_owned()),
            ),
            EntryPointError::ForbiddenStageOperations => {
                let is_graphics = |expression: &Expression| match expression {
                    Expression::ImageSample { level, gather: None, .. } => {
                        matches!(level, naga::SampleLevel::Auto | naga::SampleLevel::Bias(_))
                    }
                    other => matches!(other, Expression::Derivative { .. }),
                };
                let expressions = &self.function.expressions;
                let span = walk::find(&self.function.body, &|statement| matches!(statement, Statement::Kill))
                    .or_else(|| expressions.fetch_if(is_graphics).map(|handle| expressions.get_span(handle)));
                let place = span.and_then(|span| self.source.own(span)).or_else(|| self.name_span());
                (place, Some(format!("`{name}` uses what only another stage has, such as `discard` or a derivative")))
            }
            EntryPointError::BindingCollision(handle) => {
                let variables = &self.module.global_variables;
                let variable = variables[*handle].name.as_deref().unwrap_or_default();
                let message = format!("`{name}` uses both `{variable}` and another variable with its binding");
                (self.source.own(variables.get_span(*handle)), Some(message))
            }
            EntryPointError::Argument(index, cause) => {
                let cause = match cause {
                    VaryingError::InvalidBuiltInType(..) => "its built-in value has another type".to_owned(),
                    _ => root_cause(cause),
                };
                let parameter =
                    self.function.arguments.get(*index as usize).and_then(|argument| argument.name.as_deref());
                let message = parameter.map(|parameter| format!("parameter `{parameter}`: {cause}"));
                (parameter.and_then(|parameter| self.after_name(parameter)), message)
            }
            _ => (innermost(self.source, None, error).or_else(|| self.name_span()), None),
        }
    }

    fn explain(&self, cause: &FunctionError, error: &Invalid) -> Explanation {
        let is_blamed = |handle| error.spans().any(|&(span, _)| span == self.function.expressions.get_span(handle));
        let statement = || {
            walk::find(&self.function.body, &|statement| is_cause(statement, cause, is_blamed))
                .and_then(|span| self.source.own(span))
        };
        let within = || innermost(self.source, self.extent(), error).filter(|&span| Some(span) != self.extent());
        let place = match cause {
            FunctionError::InvalidArgumentType { name, .. }
            | FunctionError::InvalidArgumentPointerSpace { name, .. } => self.after_name(name),
            FunctionError::ConflictingSwitchCase(_) | FunctionError::MultipleDefaultCases => {
                within().or_else(statement)
            }
            _ => statement().or_else(within),
        };
        (place.or_else(|| self.name_span()), self.words(cause))
    }

    fn words(&self, cause: &FunctionError) -> Option<String> {
        let types = self.module.to_ctx();
        Some(match cause {
            FunctionError::InvalidIfType(condition) => {
                format!("a condition must be `bool`, not `{}`", self.type_of(*condition)?)
            }
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                let wanted = expected_ty.map_or("nothing".to_owned(), |ty| format!("`{}`", types.type_to_string(ty)));
                match expression {
                    Some(value) => format!("`{}` returns {wanted}, not `{}`", self.name, self.type_of(*value)?),
                    None => format!("`{}` must return {wanted} on every path", self.name),
                }
            }
            FunctionError::ConflictingSwitchCase(_) => "two cases of the `switch` have the same value".to_owned(),
            FunctionError::Expression { source: ExpressionError::InvalidArrayType(_), .. } => {
                "`arrayLength` takes a pointer to an array that has no fixed length".to_owned()
            }
            FunctionError::InvalidStorePointer(_) => {
                "this cannot be written to; a buffer needs `var<storage, read_write>` for that".to_owned()
            }
            FunctionError::InvalidStoreTypes { pointer, value } => {
                format!("`{}` cannot be stored through `{}`", self.type_of(*value)?, self.type_of(*pointer)?)
            }
            FunctionError::InvalidArgumentPointerSpace { name, .. } => {
                format!(
                    "`{name}` points outside `function` and `private` memory, and `unrestricted_pointer_parameters` is not supported"
                )
            }
            FunctionError::InvalidCall {
                function,
                error: CallError::ArgumentType { index, required, seen_expression },
            } => {
                let callee = self.module.functions[*function].name.as_deref()?;
                let (wanted, given) = (types.type_to_string(*required), self.type_of(*seen_expression)?);
                format!("argument {} of `{callee}` must be `{wanted}`, not `{given}`", index + 1)
            }
            FunctionError::Expression {
                source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_expr, rhs_expr, .. },
                ..
            } => {
                let sign = naga::back::binary_operation_str(*op);
                format!("`{sign}` does not take `{}` and `{}`", self.type_of(*lhs_expr)?, self.type_of(*rhs_expr)?)
            }
            _ => return None,
        })
    }

    fn type_of(&self, expression: Handle<Expression>) -> Option<String> {
        let Function { expressions, local_variables, arguments, .. } = self.function;
        let mut typifier = Typifier::new();
        typifier
            .grow(expression, expressions, &ResolveContext::with_locals(self.module, local_variables, arguments))
            .ok()?;
        Some(self.module.to_ctx().type_resolution_to_string(&typifier[expression]))
    }

    fn name_index(&self) -> Option<usize> {
        self.source.functions().find(|&index| self.source.token(index) == self.name)
    }

    fn name_span(&self) -> Option<Span> {
        self.name_index().map(|index| self.source.tokens[index])
    }

    /// From the name to the closing brace.
    fn extent(&self) -> Option<Span> {
        let mut depth = 0;
        let (last, _) = self.source.words().skip(self.name_index()?).find(|&(_, word)| {
            depth += i32::from(word == "{") - i32::from(word == "}");
            word == "}" && depth == 0
        })?;
        Some(Span::new(self.name_span()?.start, self.source.tokens[last].end))
    }

    fn before_name(&self, word: &str) -> Option<Span> {
        (0..self.name_index()?).rfind(|&index| self.source.token(index) == word).map(|index| self.source.tokens[index])
    }

    fn after_name(&self, parameter: &str) -> Option<Span> {
        let is_declared = |&(index, word): &(usize, &str)| word == parameter && self.source.token(index + 1) == ":";
        self.source.words().skip(self.name_index()?).find(is_declared).map(|(index, _)| self.source.tokens[index])
    }
}
