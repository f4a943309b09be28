//! The hints that attributes give to branches, loops and functions. One that makes no sense is only warned of.

use lanescope_source::preprocess::Location;
use lanescope_spirv::spec::FunctionControl;

use super::{Checked, Checker, Name};
use crate::features;
use crate::tree::{BranchHint, Dependency, ExprId, FunctionId, LoopHints, LoopHintsId, Modes, TypeId};

pub(crate) struct Attribute {
    pub name: Name,
    pub value: Option<ExprId>,
}

impl Checker<'_> {
    pub(crate) fn branch_hint(&mut self, attributes: &[Attribute]) -> Option<BranchHint> {
        let mut hint = None;
        for attribute in attributes {
            match (self.text(attribute.name.symbol), attribute.value) {
                ("flatten", None) => hint = Some(BranchHint::Flatten),
                ("dont_flatten" | "branch", None) => hint = hint.or(Some(BranchHint::DontFlatten)),
                _ => self.warn_of_attribute(attribute, "a branch"),
            }
        }
        hint
    }

    pub(crate) fn loop_hints(&mut self, attributes: &[Attribute]) -> Checked<Option<LoopHintsId>> {
        let mut hints = LoopHints::default();
        for attribute in attributes {
            let at = attribute.name.at;
            let number = attribute.value.filter(|&value| self.tree[value].ty == TypeId::INT);
            let number = number.and_then(|value| self.known_scalar(value)).map(|value| value.as_i64() as u32);
            match (self.text(attribute.name.symbol), attribute.value, number) {
                ("unroll", None, _) => hints.unroll = true,
                ("dont_unroll" | "loop", None, _) => hints.dont_unroll = true,
                ("dependency_infinite", None, _) => hints.dependency = Some(Dependency::Infinite),
                ("dependency_length" | "iteration_multiple" | "multiple_wait_queuesQCOM", _, Some(number))
                    if number as i32 <= 0 =>
                {
                    return Err(self.error(at, "this attribute takes a number above 0"));
                }
                ("dependency_length", _, Some(length)) => hints.dependency = Some(Dependency::Length(length)),
                ("min_iterations", _, Some(_)) => hints.min_iterations = number,
                ("max_iterations", _, Some(_)) => hints.max_iterations = number,
                ("iteration_multiple", _, Some(_)) => hints.iteration_multiple = number,
                ("peel_count", _, Some(_)) => hints.peel_count = number,
                ("partial_count", _, Some(_)) => hints.partial_count = number,
                ("multiple_wait_queuesQCOM", None, _) => hints.wait_queues = Some(0),
                ("multiple_wait_queuesQCOM", _, Some(_)) => hints.wait_queues = number,
                _ => self.warn_of_attribute(attribute, "a loop"),
            }
        }
        Ok((!attributes.is_empty()).then(|| self.tree.loop_hints.push(hints)))
    }

    /// As in glslang, the modes hold for the entry point whichever function has them. `at` ends its parameters.
    pub(crate) fn function_attributes(
        &mut self,
        function: FunctionId,
        attributes: &[Attribute],
        at: Location,
    ) -> Checked<()> {
        for attribute in attributes {
            let name = self.text(attribute.name.symbol);
            let (feature, mode) = match (name, attribute.value) {
                ("subgroup_uniform_control_flow", None) => {
                    (&features::UNIFORM_CONTROL_FLOW, Modes::UNIFORM_CONTROL_FLOW)
                }
                ("maximally_reconverges", None) => (&features::MAXIMAL_RECONVERGENCE, Modes::MAXIMAL_RECONVERGENCE),
                ("inline" | "noinline", None) => {
                    let control = if name == "inline" { FunctionControl::INLINE } else { FunctionControl::DONT_INLINE };
                    self.require(&features::INLINING, at, &format!("`{name}`"))?;
                    self.tree[function].control |= control;
                    let is_both = self.tree[function].control != control;
                    self.refuse_if(is_both, at, "a function cannot be both `inline` and `noinline`")?;
                    continue;
                }
                _ => {
                    self.require(&features::FUNCTION_ATTRIBUTES, at, "an attribute of a function")?;
                    self.warn_of_attribute(attribute, "a function");
                    continue;
                }
            };
            self.require(feature, at, &format!("`{name}`"))?;
            self.unit.modes |= mode;
        }
        Ok(())
    }

    fn warn_of_attribute(&mut self, attribute: &Attribute, place: &str) {
        let name = self.text(attribute.name.symbol);
        self.warn(
            attribute.name.at,
            format!("`{name}` has no effect: written like this, it is no attribute of {place}"),
        );
    }
}
