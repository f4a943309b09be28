//! What each instruction does. A line of a file has keys with ` | ` between them, a tab, and the text.

use serde_json::{Map, Value};

const FILES: [(&str, &str); 6] = [
    ("spirv", include_str!("../glossary/spirv.txt")),
    ("extended", include_str!("../glossary/extended.txt")),
    ("mlir", include_str!("../glossary/mlir.txt")),
    ("ir", include_str!("../glossary/ir.txt")),
    ("agx", include_str!("../glossary/agx.txt")),
    ("ast", include_str!("../glossary/ast.txt")),
];

/// An object for each file, with the text of each key.
pub(crate) fn all() -> Value {
    let object = |file| entries(file).map(|(key, text)| (key.to_owned(), text.into())).collect::<Map<_, _>>();
    FILES.into_iter().map(|(name, file)| (name, object(file))).collect()
}

fn entries(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'));
    lines.flat_map(|(keys, text)| keys.split(" | ").map(move |key| (key, text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_an_entry_and_no_key_comes_twice() {
        for (name, file) in FILES {
            let is_sound = |line: &str| line.is_empty() || line.starts_with('#') || line.matches('\t').count() == 1;
            assert_eq!(file.lines().find(|line| !is_sound(line)), None, "{name}");
            assert_eq!(entries(file).count(), all()[name].as_object().unwrap().len(), "{name}");
        }
    }

    #[test]
    fn every_instruction_of_the_apple_gpu_is_explained() {
        let all = all();
        let is_known = |mnemonic: &str| {
            [mnemonic, mnemonic.split('.').next().unwrap()].iter().any(|key| all["agx"][key].is_string())
        };
        assert_eq!(lanescope_agx::isa::Form::all().iter().map(|form| form.mnemonic).find(|it| !is_known(it)), None);
    }
}
