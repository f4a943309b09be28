//! The parts of standard WGSL that naga has under no name, or that can be built from what it has.

use lanescope_source::Span;

use super::source::Source;

/// naga refuses these in a directive. It accepts what they stand for without one, or refuses it where it is used.
const UNSPOKEN: [(&str, &str); 4] = [
    ("enable", "subgroups"),
    ("requires", "subgroup_id"),
    ("requires", "subgroup_uniformity"),
    ("requires", "unrestricted_pointer_parameters"),
];

/// The sum is over the active lanes below one's own, so it is zero in the lowest alone.
const SUBGROUP_ELECT: &str = "\n@must_use fn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }\n";

/// The text for naga to parse. All of the user's keeps its offsets.
pub(super) fn for_naga(source: &Source) -> String {
    let mut text = source.text.clone();
    let mut start = 0;
    while matches!(source.token(start), "enable" | "requires" | "diagnostic") {
        let Some(end) = (start..source.tokens.len()).find(|&index| source.token(index) == ";") else { break };
        for index in unspoken_tokens(source, start, end) {
            blank(&mut text, source.tokens[index]);
        }
        start = end + 1;
    }
    let mentions = || source.words().filter(|&(index, word)| index > 0 && word == "subgroupElect");
    let is_declared = mentions().any(|(index, _)| source.token(index - 1) == "fn" || source.token(index + 1) != "(");
    if mentions().next().is_some() && !is_declared {
        text.push_str(SUBGROUP_ELECT);
    }
    text
}

/// What to leave out of the directive that has these first and last tokens.
fn unspoken_tokens(source: &Source, start: usize, end: usize) -> Vec<usize> {
    let mut tokens = Vec::new();
    for index in
        (start + 1..end).step_by(2).filter(|&index| UNSPOKEN.contains(&(source.token(start), source.token(index))))
    {
        match source.token(index + 1) {
            "," => tokens.extend([index, index + 1]),
            ";" => tokens.push(index),
            _ => {}
        }
    }
    if !tokens.is_empty() && tokens.len() == end - start - 1 {
        tokens.extend([start, end]);
    }
    tokens
}

pub(super) fn blank(text: &mut String, span: Span) {
    text.replace_range(span.start..span.end, &" ".repeat(span.end - span.start));
}
