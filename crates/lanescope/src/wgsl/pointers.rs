//! Lets a call take a pointer to a member or an element, which SPIR-V for Vulkan forbids and naga cannot write.
//!
//! The part is copied to a variable before the call, and back after it. Nothing can tell, since the memory is the
//! invocation's own, and WGSL forbids reaching it by another way while either way writes.

use naga::{
    AddressSpace, Arena, Block, Expression, Function, GlobalVariable, Handle, LocalVariable, MemoryDecorations, Module,
    Span, Statement, Type, TypeInner,
};

use super::walk::inner_blocks;

/// Returns whether anything has changed.
pub(super) fn pass_parts_by_copy(module: &mut Module) -> bool {
    let pointee =
        |ty| if let TypeInner::Pointer { base, space } = module.types[ty].inner { Some((base, space)) } else { None };
    let pointees = module
        .functions
        .iter()
        .map(|(_, function)| function.arguments.iter().map(|argument| pointee(argument.ty)).collect());
    let mut copier = Copier { pointees: pointees.collect(), globals: &mut module.global_variables, has_copied: false };
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    for function in functions.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function)) {
        let mut body = std::mem::take(&mut function.body);
        copier.rewrite(function, &mut body);
        function.body = body;
    }
    copier.has_copied
}

type Pointee = (Handle<Type>, AddressSpace);

struct Copier<'m> {
    /// For each parameter of each function.
    pointees: Vec<Vec<Option<Pointee>>>,
    globals: &'m mut Arena<GlobalVariable>,
    has_copied: bool,
}

impl Copier<'_> {
    fn rewrite(&mut self, function: &mut Function, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            for inner in inner_blocks(&mut statement) {
                self.rewrite(function, inner);
            }
            let mut copies = Vec::new();
            if let Statement::Call { function: callee, arguments, .. } = &mut statement {
                for (index, argument) in arguments.iter_mut().enumerate() {
                    let is_part = matches!(
                        function.expressions[*argument],
                        Expression::Access { .. } | Expression::AccessIndex { .. }
                    );
                    if let Some(pointee) = self.pointees[callee.index()][index].filter(|_| is_part) {
                        let variable = self.variable(function, *argument, pointee);
                        copy(function, block, span, *argument, variable);
                        copies.push((variable, std::mem::replace(argument, variable)));
                    }
                }
            }
            block.push(statement, span);
            for (variable, part) in copies {
                copy(function, block, span, variable, part);
                self.has_copied = true;
            }
        }
    }

    /// A pointer to a new variable. WGSL has no recursion, so one for each call in the source is enough.
    fn variable(
        &mut self,
        function: &mut Function,
        part: Handle<Expression>,
        (ty, space): Pointee,
    ) -> Handle<Expression> {
        let name = self.name_of_whole(function, part).map(|whole| format!("part of {whole}"));
        let pointer = if space == AddressSpace::Function {
            Expression::LocalVariable(
                function.local_variables.append(LocalVariable { name, ty, init: None }, Span::UNDEFINED),
            )
        } else {
            let variable = GlobalVariable {
                name,
                space,
                binding: None,
                ty,
                init: None,
                memory_decorations: MemoryDecorations::empty(),
            };
            Expression::GlobalVariable(self.globals.append(variable, Span::UNDEFINED))
        };
        function.expressions.append(pointer, Span::UNDEFINED)
    }

    fn name_of_whole(&self, function: &Function, mut pointer: Handle<Expression>) -> Option<String> {
        loop {
            match function.expressions[pointer] {
                Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => pointer = base,
                Expression::LocalVariable(local) => return function.local_variables[local].name.clone(),
                Expression::GlobalVariable(global) => return self.globals[global].name.clone(),
                Expression::FunctionArgument(index) => return function.arguments[index as usize].name.clone(),
                _ => return None,
            }
        }
    }
}

fn copy(function: &mut Function, block: &mut Block, span: Span, from: Handle<Expression>, to: Handle<Expression>) {
    let value = function.expressions.append(Expression::Load { pointer: from }, span);
    block.push(Statement::Emit(naga::Range::new_from_bounds(value, value)), span);
    block.push(Statement::Store { pointer: to, value }, span);
}
