//! The operations that define a symbol or refer to one.

use lanescope_spirv::spec::{Decoration, LinkageType, Op, StorageClass};

use super::{fault, rules};
use crate::dialect::{Kind, Vocabulary};
use crate::error::{Error, Result};
use crate::tree::{Attribute, AttributeId, Key, Operation, Tree, TypeId};

/// The operation has passed its signature.
pub(super) fn check(tree: &Tree, operation: &Operation) -> Result<()> {
    let named = |property| target(tree, operation, operation.property(property).expect("the signature asks for it"));
    let result = || tree.type_of(operation.results[0]);
    match operation.definition.kind {
        Kind::Function => function(tree, operation),
        Kind::GlobalVariable => match tree.symbol_type(operation).and_then(|ty| tree.storage_class(ty)) {
            None => Err(fault(operation, "needs a pointer type")),
            Some(class) if class == StorageClass::Function as u32 || class == StorageClass::Generic as u32 => {
                Err(fault(
                    operation,
                    format_args!(
                        "cannot have the storage class {}",
                        Vocabulary::StorageClass.text(class).unwrap_or_default()
                    ),
                ))
            }
            Some(_) => Ok(()),
        },
        Kind::Variable if tree.storage_class(result()) != Some(StorageClass::Function as u32) => {
            Err(fault(operation, "needs the storage class Function")
                .with_note("`spirv.GlobalVariable` declares the others"))
        }
        Kind::Variable => match operation.operands.first() {
            Some(&start) if !tree.maker(start).is_some_and(is_constant) => {
                Err(fault(operation, "can only start as a constant"))
            }
            Some(_) => rules::match_types(
                tree,
                operation,
                &operation.operands,
                tree.pointee(result()).into_iter(),
                "initializer",
            ),
            None => Ok(()),
        },
        Kind::AddressOf => match named("variable")? {
            function if function.definition.kind == Kind::Function => points_to(tree, operation, function, result()),
            variable => {
                refers_to(tree, operation, variable, &[Kind::GlobalVariable], "a global variable or a function")
            }
        },
        Kind::ReferenceOf => {
            let kinds = [Kind::SpecConstant, Kind::SpecComposite, Kind::SpecReplicate];
            refers_to(tree, operation, named("spec_const")?, &kinds, "a specialization constant")
        }
        Kind::FunctionPointer => points_to(tree, operation, named("fn")?, result()),
        Kind::EntryPoint => {
            type_of_function(tree, operation, named("fn")?)?;
            tree.items(operation.property("interface")).iter().try_for_each(|&variable| {
                let kind = target(tree, operation, variable)?.definition.kind;
                if matches!(kind, Kind::GlobalVariable | Kind::Plain(_)) {
                    Ok(())
                } else {
                    Err(fault(operation, "can list only global variables"))
                }
            })
        }
        Kind::Instruction(_) if operation.definition.is(Op::FunctionCall) => rules::check_call(
            tree,
            operation,
            type_of_function(tree, operation, named("callee")?)?,
            &operation.operands,
        ),
        Kind::Instruction(_) if operation.property("fn").is_some() => {
            type_of_function(tree, operation, named("fn")?).map(drop)
        }
        _ => Ok(()),
    }
}

/// Whether the operation's result is an id from outside the function.
pub(super) fn is_constant(operation: &Operation) -> bool {
    use Kind::{AddressOf, Constant, FunctionPointer, ReferenceOf, Replicate, SpecOperation, Undef};
    matches!(
        operation.definition.kind,
        Constant | Replicate | FunctionPointer | Undef | AddressOf | ReferenceOf | SpecOperation
    )
}

fn target<'t>(tree: &'t Tree, user: &Operation, symbol: AttributeId) -> Result<&'t Operation> {
    let Attribute::Symbol(name) = tree.attributes[symbol] else {
        return Err(fault(user, "needs a symbol such as `@name`"));
    };
    tree.definition(name, user.at)
}

fn type_of_function(tree: &Tree, user: &Operation, target: &Operation) -> Result<TypeId> {
    let ty = tree.symbol_type(target).filter(|_| target.definition.kind == Kind::Function);
    ty.ok_or_else(|| fault(user, format_args!("needs a function, not a `{}`", target.definition)))
}

fn points_to(tree: &Tree, user: &Operation, function: &Operation, pointer: TypeId) -> Result<()> {
    let ty = type_of_function(tree, user, function)?;
    if tree.pointee(pointer) == Some(ty) {
        return Ok(());
    }
    Err(fault(
        user,
        format_args!(
            "names a function of the type {}, so it cannot give a {}",
            tree.describe(ty),
            tree.describe(pointer)
        ),
    ))
}

fn refers_to(tree: &Tree, user: &Operation, target: &Operation, kinds: &[Kind], description: &str) -> Result<()> {
    let (kind, result) = (target.definition.kind, tree.type_of(user.results[0]));
    match tree.symbol_type(target).filter(|_| kinds.contains(&kind) || matches!(kind, Kind::Plain(_))) {
        Some(ty) if ty == result => Ok(()),
        Some(ty) => Err(fault(user, format_args!("gives {}, not {}", tree.describe(ty), tree.describe(result)))),
        None => Err(fault(user, format_args!("needs {description}, not a `{}`", target.definition))),
    }
}

fn function(tree: &Tree, function: &Operation) -> Result<()> {
    let signature = tree.symbol_type(function).and_then(|ty| tree.signature(ty));
    let (parameters, _) = signature.ok_or_else(|| fault(function, "needs a function type for `function_type`"))?;
    let linkage = function.attribute(Key::Decoration(Decoration::LinkageAttributes as u32));
    let is_import = linkage.is_some_and(|linkage| match &tree.attributes[linkage] {
        Attribute::Record(_, fields) => tree.word(fields[1]) == Some(LinkageType::Import as u32),
        _ => false,
    });
    match function.region.first() {
        None if !is_import => {
            Err(fault(function, "has no body, and so needs `linkage_attributes` of the type `<Import>`"))
        }
        None => Ok(()),
        Some(&entry) => {
            rules::match_types(tree, function, &tree.blocks[entry].arguments, parameters.iter().copied(), "parameter")
        }
    }
}

impl Tree {
    /// The operation that defines a symbol. `at` is where the symbol is used.
    pub(crate) fn definition(&self, name: crate::tree::Name, at: u32) -> Result<&Operation> {
        self.symbols.get(&name).map(|&id| &self.operations[id]).ok_or_else(|| {
            let mut known: Vec<_> = self.symbols.keys().map(|&known| self.name_text(known)).collect();
            known.sort_unstable();
            let name = self.name_text(name);
            Error::new(at, format!("`@{name}` is not defined")).with_suggestion(&name, known.iter().map(String::as_str))
        })
    }
}
