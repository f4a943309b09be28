//! The text of `glslc -E`, which is glslang's with another start.

/// glslc reads this line before each file.
pub(super) const INCLUDE_EXTENSION: &str = "#extension GL_GOOGLE_include_directive : enable";

/// With includes, the text names the extension and the file right after its version, so that it compiles by itself.
pub(super) fn tidy(text: &str, name: &str, has_includes: bool) -> String {
    let body = text.split_once(INCLUDE_EXTENSION).map_or(text, |(_, body)| body);
    let body = body.strip_prefix('\n').unwrap_or(body);
    let body = body.strip_suffix('\n').unwrap_or(body);
    if !has_includes {
        return body.to_owned();
    }
    let version = body.lines().find(|line| line.starts_with("#version"));
    let mut tidied = version.map_or(String::new(), |version| format!("{version}\n"));
    tidied.extend([INCLUDE_EXTENSION, "\n#line 1 \"", name, "\"\n"]);
    for line in body.lines() {
        match line.strip_suffix(" 0").filter(|start| start.starts_with("#line ")) {
            Some(start) => tidied.extend([start, " \"", name, "\""]),
            None if Some(line) == version => {}
            None => tidied.push_str(line),
        }
        tidied.push('\n');
    }
    tidied
}
