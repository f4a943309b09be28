//! glslang's `--shift-*-binding` flags.

use std::collections::BTreeMap;

use lanescope_glsl::{BindingShift, Options, Resource, Stage};

use super::command_line::Rest;

/// The word in the long flag, the short flag, and what they shift. No compute shader of ours has the kinds without a
/// resource. `-g` lists the shifts in this order.
const KINDS: [(&str, &str, Option<Resource>); 8] = [
    ("sampler", "--ssb", Some(Resource::Sampler)),
    ("texture", "--stb", Some(Resource::Texture)),
    ("image", "--sib", Some(Resource::Image)),
    ("ubo", "--sub", Some(Resource::UniformBlock)),
    ("ssbo", "--sbb", Some(Resource::Buffer)),
    ("uav", "--suavb", None),
    ("combined-sampler", "--scsb", Some(Resource::CombinedSampler)),
    ("as", "--sab", None),
];

/// The amounts, by the index of the kind and by set.
#[derive(Default)]
pub(super) struct Shifts(BTreeMap<(usize, Option<u32>), u32>);

/// The index of the kind that a flag shifts.
pub(super) fn kind(flag: &str) -> Option<usize> {
    let long =
        flag.strip_prefix("--shift-").and_then(|it| it.strip_suffix("-binding").or(it.strip_suffix("-bindings")));
    let long = if flag == "--scb" || long == Some("cbuffer") { Some("ubo") } else { long };
    KINDS.iter().position(|&(word, short, _)| long == Some(word) || flag == short)
}

impl Shifts {
    /// Reads `[STAGE] NUMBER` or `[STAGE] NUMBER SET [NUMBER SET]...`. None if the values are neither.
    pub(super) fn read(&mut self, kind: usize, rest: &mut Rest<'_>) -> Option<()> {
        let peek = |rest: &Rest<'_>| Some(rest.as_slice().first()?.to_str()?.to_owned());
        let stage = Stage::named(&peek(rest)?);
        if stage.is_some() {
            rest.next();
        }
        let mut numbers = Vec::new();
        while let Some(number) = peek(rest).and_then(|text| text.parse::<u32>().ok()) {
            numbers.push(number);
            rest.next();
        }
        let shifts: Vec<_> = match numbers.as_chunks() {
            ([], &[amount]) => vec![(None, amount)],
            (pairs @ [_, ..], []) => pairs.iter().map(|&[amount, set]| (Some(set), amount)).collect(),
            _ => return None,
        };
        // A shift for another stage is for no shader that we compile.
        if !matches!(stage, Some(Err(_))) {
            self.0.extend(shifts.into_iter().map(|(set, amount)| ((kind, set), amount)));
        }
        Some(())
    }

    pub(super) fn add_to(&self, options: &mut Options) {
        for (&(kind, set), &amount) in self.0.iter().filter(|&(_, &amount)| amount > 0) {
            let (word, _, resource) = KINDS[kind];
            options.binding_shifts.extend(resource.map(|resource| BindingShift { resource, set, amount }));
            let set = set.map_or(String::new(), |set| format!(" {set}"));
            options.processes.push(format!("shift-{word}-binding {amount}{set}"));
        }
    }
}
