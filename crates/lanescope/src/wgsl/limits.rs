//! The limits on a file, which keep naga's recursion and copying in bounds.

use std::collections::HashMap;
use std::ops::Range;

use super::source::Source;
use crate::Diagnostic;

pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
pub(super) const MAX_TOKENS: usize = 1 << 20;
/// naga's time grows by the square of a function's length.
const MAX_DECLARATION_TOKENS: usize = 1 << 17;
/// The values outside functions are like one more function to it.
const MAX_VALUE_TOKENS: usize = 1 << 18;
/// These two keep an instruction within the 65 535 words that SPIR-V allows. naga panics beyond them.
const MAX_TOKEN_BYTES: usize = 4096;
const MAX_ITEMS: usize = 16_383;
/// Both WGSL and SPIR-V allow this many.
const MAX_PARAMETERS: usize = 255;
/// naga copies the matrices in a `uniform` variable one by one.
pub(super) const MAX_UNIFORM_BYTES: u32 = 1 << 19;
/// Brackets and braces in each other.
const MAX_NESTING: usize = 127;
/// The signs on a path through an expression. A chain such as `a + b + c` is as deep as it is long.
const MAX_EXPRESSION_DEPTH: usize = 5000;
/// The `else` branches around a statement. With the brackets, they stay within the 1023 levels that SPIR-V allows.
const MAX_ELSE_DEPTH: usize = 768;
/// Declarations outside functions.
const MAX_DECLARATIONS: usize = 10_000;
/// Structs, aliases and constant arrays that are each made of the next.
const MAX_TYPE_DEPTH: usize = 64;
/// The tokens that all uses of structs, aliases and constants would have if they were written out.
const MAX_EXPANDED_TOKENS: usize = 1 << 24;
/// The members and elements that are moved one by one, where SPIR-V before 1.4 cannot copy a value whole.
pub(super) const MAX_COPIED_PARTS: usize = 1 << 16;

pub(super) fn check(source: &Source) -> Result<(), Diagnostic> {
    check_nesting(source)?;
    Expansion::new(source).check()
}

/// What has been counted on the way to a token.
#[derive(Clone, Copy, Default)]
struct Counts {
    signs: usize,
    elses: usize,
    /// Within the innermost brackets alone.
    items: usize,
}

fn check_nesting(source: &Source) -> Result<(), Diagnostic> {
    let (mut counts, mut outer) = (Counts::default(), Vec::new());
    let (mut declarations, mut declaration_start) = (0, 0);
    let (mut parameters, mut value_tokens) = (0, 0);
    for (index, word) in source.words() {
        let base: Counts = outer.last().copied().unwrap_or_default();
        match word {
            "(" | "[" | "{" => {
                counts.signs = if word == "{" { 0 } else { counts.signs + 1 };
                outer.push(counts);
                counts.items = 0;
            }
            ")" | "]" | "}" => {
                counts = outer.pop().unwrap_or_default();
                if word == "}" && source.token(index + 1) != "else" {
                    counts.elses = outer.last().map_or(0, |base| base.elses);
                }
            }
            "," | "case" => counts = Counts { signs: base.signs, items: counts.items + 1, ..counts },
            ";" => counts = Counts { signs: base.signs, items: 0, ..counts },
            "else" => counts.elses += 1,
            "fn" | "var" | "const" | "override" | "struct" | "alias" if outer.is_empty() => {
                (declarations, declaration_start, parameters) = (declarations + 1, index, 0);
            }
            _ if word != "_" && word.len() == 1 && word.as_bytes()[0].is_ascii_punctuation() => counts.signs += 1,
            _ => {}
        }
        match source.token(declaration_start) {
            "const" | "override" | "var" => value_tokens += 1,
            // In a body, a name with a type follows a keyword.
            "fn" if word == ":" && outer.len() == 1 && index > 1 => {
                parameters += usize::from(matches!(source.token(index - 2), "(" | "," | ")"));
            }
            _ => {}
        }
        let limits = [
            (word.len(), MAX_TOKEN_BYTES, "bytes are in this token"),
            (outer.len(), MAX_NESTING, "brackets and braces are open here"),
            (counts.signs, MAX_EXPRESSION_DEPTH, "operators are chained in this expression"),
            (counts.elses, MAX_ELSE_DEPTH, "`else` branches lead here"),
            (counts.items, MAX_ITEMS, "members or cases are in this list"),
            (parameters, MAX_PARAMETERS, "parameters are in this list"),
            (value_tokens, MAX_VALUE_TOKENS, "tokens are in the constants, overrides and variables outside functions"),
            (declarations, MAX_DECLARATIONS, "declarations stand outside functions"),
            (index - declaration_start, MAX_DECLARATION_TOKENS, "tokens are in this function or declaration"),
        ];
        if let Some((_, most, what)) = limits.into_iter().find(|&(count, most, _)| count > most) {
            return Err(source.error_at(source.tokens[index], format!("more than {most} {what}")));
        }
    }
    Ok(())
}

/// naga walks a struct, and copies a constant, at each use. A few lines that each double the last would never end.
struct Expansion<'s> {
    source: &'s Source,
    /// The tokens of each declaration, from its keyword on. Scopes are ignored, so a name may have several.
    declarations: HashMap<&'s str, Vec<Range<usize>>>,
    sizes: HashMap<&'s str, Size>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    tokens: usize,
    depth: usize,
    is_type: bool,
}

impl<'s> Expansion<'s> {
    fn new(source: &'s Source) -> Self {
        let mut declarations: HashMap<_, Vec<_>> = HashMap::new();
        let mut open = None;
        for (index, word) in source.words() {
            match (word, open) {
                ("struct" | "alias" | "const", _) => open = Some(index),
                (";" | "}", Some(start)) => {
                    declarations.entry(source.token(start + 1)).or_default().push(start..index);
                    open = None;
                }
                _ => {}
            }
        }
        Self { source, declarations, sizes: HashMap::new() }
    }

    fn check(mut self) -> Result<(), Diagnostic> {
        let (source, mut total) = (self.source, 0usize);
        for (index, name) in source.words() {
            let size = self.size_of_use(index, 0);
            total = total.saturating_add(size.tokens);
            let message = if size.depth > MAX_TYPE_DEPTH {
                format!("the types in `{name}` nest more than {MAX_TYPE_DEPTH} deep")
            } else if total > MAX_EXPANDED_TOKENS {
                format!(
                    "written out, the types and constants up to `{name}` have more than {MAX_EXPANDED_TOKENS} tokens"
                )
            } else {
                continue;
            };
            return Err(source.error_at(source.tokens[index], message));
        }
        Ok(())
    }

    /// `level` counts the declarations that led here. Only local constants, which are met in order, can be more.
    fn size_of_use(&mut self, index: usize, level: usize) -> Size {
        let name = self.source.token(index);
        let is_member = index > 0 && self.source.token(index - 1) == ".";
        if is_member || level > MAX_DECLARATIONS {
            return Size::default();
        }
        // Taking the declarations out ends a cycle too, which naga then reports.
        if let Some(declarations) = self.declarations.remove(name) {
            for tokens in declarations {
                let size = self.size_of_declaration(tokens, level);
                let largest = self.sizes.entry(name).or_insert(size);
                *largest = std::cmp::max_by_key(*largest, size, |size| size.tokens);
            }
        }
        self.sizes.get(name).copied().unwrap_or_default()
    }

    fn size_of_declaration(&mut self, tokens: Range<usize>, level: usize) -> Size {
        let source = self.source;
        let is_type = source.token(tokens.start) != "const";
        let is_use = |&index: &usize| source.token(index + 1) != ":";
        let parts: Vec<_> =
            tokens.clone().skip(2).filter(is_use).map(|index| self.size_of_use(index, level + 1)).collect();
        let depth = parts.iter().map(|part| part.depth).max().unwrap_or(0);
        let builds =
            source.token(tokens.start) == "struct" || tokens.clone().any(|index| source.token(index) == "array");
        if builds || !is_type && parts.iter().any(|part| part.is_type && part.depth > 0) {
            let tokens = parts.iter().fold(tokens.len(), |sum, part| sum.saturating_add(part.tokens));
            return Size { tokens, depth: depth + 1, is_type };
        }
        // Arithmetic is folded, so its result is no larger than its largest operand.
        Size { tokens: parts.iter().map(|part| part.tokens).max().unwrap_or(0), depth, is_type }
    }
}
