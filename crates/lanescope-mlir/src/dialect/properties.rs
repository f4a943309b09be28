//! What each property holds, and how the custom form writes it. A name means the same in every operation.

use lanescope_spirv::spec::Decoration;

use super::Vocabulary as V;
use crate::tree::Key;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Enum(V, Dress),
    /// `["Aligned", 4]`: the mask, then the properties with these names.
    Access {
        alignment: &'static str,
        ids: &'static str,
    },
    /// An integer without its type.
    Word,
    /// Such integers, with commas.
    Words,
    /// A list attribute of integers.
    Indices,
    /// Any attributes, with commas.
    Attributes,
    /// `@name`, for a string.
    Definition,
    Symbol,
    /// A type, which is an attribute as well.
    Type,
    Any,
}

/// What stands around an enumerant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dress {
    Bare,
    Angles,
    Quotes,
}

pub(crate) fn style(property: &str) -> Style {
    use Dress::{Angles, Bare, Quotes};
    match property {
        "execution_scope" | "memory_scope" => Style::Enum(V::Scope, Angles),
        "semantics" | "memory_semantics" | "equal_semantics" | "unequal_semantics" => Style::Enum(V::Semantics, Angles),
        "group_operation" => Style::Enum(V::GroupOperation, Angles),
        "format" => Style::Enum(V::PackedFormat, Angles),
        "matrix_layout" => Style::Enum(V::MatrixLayout, Angles),
        "matrix_operands" => Style::Enum(V::MatrixOperands, Angles),
        "memory_operand" => Style::Enum(V::MemoryAccess, Angles),
        "image_operands" => Style::Enum(V::ImageOperands, Quotes),
        "execution_model" => Style::Enum(V::ExecutionModel, Quotes),
        "execution_mode" => Style::Enum(V::ExecutionMode, Quotes),
        "function_control" => Style::Enum(V::FunctionControl, Quotes),
        "storage_class" => Style::Enum(V::StorageClass, Quotes),
        "addressing_model" => Style::Enum(V::AddressingModel, Bare),
        "memory_model" => Style::Enum(V::MemoryModel, Bare),
        "selection_control" => Style::Enum(V::SelectionControl, Bare),
        "loop_control" => Style::Enum(V::LoopControl, Bare),
        "memory_access" => Style::Access { alignment: "alignment", ids: "memory_ids" },
        "source_memory_access" => Style::Access { alignment: "source_alignment", ids: "source_memory_ids" },
        "alignment" | "source_alignment" | "size" | "descriptor_set" | "binding" | "spec_id" => Style::Word,
        "values" | "branch_weights" | "loop_parameters" => Style::Words,
        "indices" | "components" => Style::Indices,
        "interface" | "constituents" | "ids" | "memory_ids" | "source_memory_ids" => Style::Attributes,
        "sym_name" => Style::Definition,
        "fn" | "callee" | "variable" | "spec_const" => Style::Symbol,
        "type" | "function_type" | "cooperative_matrix_type" => Style::Type,
        _ => Style::Any,
    }
}

/// A few decorations have a place of their own in a custom form.
pub(crate) fn key(property: &'static str) -> Key {
    Key::Decoration(match property {
        "descriptor_set" => Decoration::DescriptorSet,
        "binding" => Decoration::Binding,
        "built_in" => Decoration::BuiltIn,
        "spec_id" => Decoration::SpecId,
        _ => return Key::Property(property),
    } as u32)
}
