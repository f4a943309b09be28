//! The numbers that a compiler gives to lines.

/// The lines of a text that count as part of `file`, each with its number. `#line` directives change both, so a number
/// may come more than once, and then the last line with it is meant.
pub fn numbered_lines<'t>(text: &'t str, file: &str) -> impl Iterator<Item = (u32, &'t str)> {
    let (mut number, mut in_file) = (1u32, true);
    text.lines().flat_map(|line| line.split('\r')).filter_map(move |line| {
        let directive = line
            .trim_start()
            .strip_prefix("#line")
            .and_then(|rest| Some((rest.split_whitespace().next()?.parse().ok()?, rest.split('"').nth(1))));
        if let Some((next, name)) = directive {
            (number, in_file) = (next, name.map_or(in_file, |name| name == file));
            return None;
        }
        let numbered = in_file.then_some((number, line));
        number = number.saturating_add(1);
        numbered
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_directives_renumber_the_text() {
        let text = "prelude\n#line 1\nfirst\n#line 2 \"other.h\"\nincluded\n#line 40 \"main.comp\"\nfortieth\r\n";
        let lines: Vec<_> = numbered_lines(text, "main.comp").collect();
        assert_eq!(lines, [(1, "prelude"), (1, "first"), (40, "fortieth")]);
    }
}
