//! The rules of `GL_EXT_spirv_intrinsics`.

use lanescope_source::preprocess::Location;

use super::{Checked, Checker, Name, Qualifiers, Site, Specifier};
use crate::builtins::Overload;
use crate::tree::{
    Annotation, Expr, ExprId, ExprKind, Flags, Form, FunctionId, Operand, Precision, Spelling, Storage, Type, TypeId,
};

/// The types that fit one word of an instruction.
pub(super) const WORD_TYPES: [TypeId; 4] = [TypeId::BOOL, TypeId::INT, TypeId::UINT, TypeId::FLOAT];

impl Checker<'_> {
    pub(crate) fn add_decoration(
        &mut self,
        qualifiers: &mut Qualifiers,
        decoration: Annotation,
        at: Location,
    ) -> Checked<()> {
        let all = &mut self.tree.spirv.decorations;
        let id = *qualifiers.layout.decorations.get_or_insert_with(|| all.push(Vec::new()));
        match all[id].binary_search_by_key(&(decoration.form, decoration.number), |it| (it.form, it.number)) {
            Ok(_) => return Err(self.error(at, format!("the decoration {} is written twice", decoration.number))),
            Err(index) => all[id].insert(index, decoration),
        }
        Ok(())
    }

    pub(crate) fn add_storage_class(&mut self, qualifiers: &mut Qualifiers, class: u32, word: Name) -> Checked<()> {
        let is_known = lanescope_spirv::spec::StorageClass::from_u32(class).is_some();
        self.refuse_if(!is_known, word.at, &format!("SPIR-V has no storage class {class}"))?;
        qualifiers.layout.storage_class = Some(class);
        self.add_storage(qualifiers, Storage::Spirv, word)
    }

    pub(crate) fn annotation_operand(&self, form: Form, value: ExprId) -> Checked<Operand> {
        let Expr { kind, ty, qualifier, at, .. } = self.tree[value];
        match (form, kind) {
            (Form::Literals | Form::Strings, ExprKind::String(text)) => Ok(Operand::Text(text)),
            (Form::Literals, ExprKind::Constant(values, Spelling::Literal)) if WORD_TYPES.contains(&ty) => {
                Ok(Operand::Literal(self.tree[values][0]))
            }
            (Form::Ids, ExprKind::Constant(values, _)) if WORD_TYPES.contains(&ty) => {
                Ok(Operand::Constant(self.tree[values][0]))
            }
            (Form::Ids, ExprKind::Variable(_)) if self.is_global() => Ok(Operand::Node(value)),
            (Form::Ids, _) if qualifier.is_specialized() => Ok(Operand::Node(value)),
            (Form::Literals, _) => Err(self.error(at, "expected a plain number, `true`, `false` or a text in quotes")),
            (Form::Ids, _) => Err(self.error(at, "expected a constant or the name of a global")),
            (Form::Strings, _) => Err(self.error(at, "expected a text in quotes")),
        }
    }

    /// A number as it stands is a word of the type's instruction, and any other constant is an id.
    pub(crate) fn constant_operand(&self, value: ExprId) -> Checked<Operand> {
        self.refuse_if(
            !self.tree[value].qualifier.is_known(),
            self.tree[value].at,
            "expected a type or a plain constant",
        )?;
        let is_computed = matches!(self.tree[value].kind, ExprKind::Constant(_, Spelling::Computed));
        self.annotation_operand(if is_computed { Form::Ids } else { Form::Literals }, value)
    }

    pub(crate) fn type_as_operand(&self, specifier: &Specifier) -> Checked<Operand> {
        // Through a struct, types could nest without bound.
        let is_plain = specifier.dimensions.is_empty() && !matches!(self.tree[specifier.element], Type::Reference(_));
        let is_nested = self.tree.contains(specifier.element, &|ty| matches!(ty, Type::Spirv(_)));
        let is_struct = matches!(self.tree[specifier.element], Type::Struct(_));
        self.refuse_if(
            !is_plain || is_nested && is_struct,
            specifier.at,
            "this type cannot be part of a `spirv_type`",
        )?;
        Ok(Operand::Type(specifier.element))
    }

    /// The arguments take over the marks that say how they are passed.
    pub(super) fn call_instruction(
        &mut self,
        function: FunctionId,
        overload: &Overload,
        values: &[ExprId],
        site: Site,
    ) -> Checked<ExprId> {
        for (&value, parameter) in values.iter().zip(&overload.parameters) {
            let is_missing = parameter.flags.contains(Flags::LITERAL) && self.tree.constant(value).is_none();
            self.refuse_if(is_missing, site, "a `spirv_literal` must be known while compiling")?;
            self.tree[value].qualifier.flags |= parameter.flags & (Flags::BY_REFERENCE | Flags::LITERAL);
        }
        let at = if let &[only] = values { self.tree[only].at } else { site.at };
        let kind = ExprKind::Instruction(function, self.tree.operands.add(values.iter().copied()), Precision::None);
        let call = self.add(kind, overload.result, self.tree[function].result_qualifier, at);
        self.settle_built_in_precision(call, overload);
        Ok(call)
    }
}
