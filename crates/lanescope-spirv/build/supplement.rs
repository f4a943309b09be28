//! Applies `supplement.txt`, whose first lines describe its format.

use std::collections::BTreeMap;

use crate::model::{Category, Entry, Scope};

pub(crate) fn apply(scopes: &mut Vec<Scope>, text: &str) {
    let mut current = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            let mut words = heading.trim_end_matches(']').split(' ');
            let category = match words.next() {
                Some("instructions") => Category::Instructions,
                Some("values") => Category::Values,
                Some("bits") => Category::Bits,
                _ => panic!("no such category: {line}"),
            };
            current = words.map(|name| find_or_add(scopes, name, category)).collect();
            continue;
        }
        for row in line.split(", ") {
            for &scope in &current {
                amend(&mut scopes[scope].entries, row);
            }
        }
    }
}

fn find_or_add(scopes: &mut Vec<Scope>, name: &str, category: Category) -> usize {
    scopes.iter().position(|scope| scope.name == name).unwrap_or_else(|| {
        scopes.push(Scope { name: name.to_owned(), category, entries: BTreeMap::new() });
        scopes.len() - 1
    })
}

fn amend(entries: &mut BTreeMap<u32, Entry>, row: &str) {
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let (row, needs) = row.split_once('|').map_or((row, None), |(head, tail)| (head, Some(words(tail))));
    let (row, operands) = row.split_once(':').map_or((row, None), |(head, tail)| (head, Some(words(tail))));
    let row = words(row);
    let [number, name, aliases @ ..] = &row[..] else { panic!("a row needs a number and a name: {row:?}") };
    let number = number.strip_prefix("0x").map_or_else(|| number.parse(), |digits| u32::from_str_radix(digits, 16));

    let entry = entries.entry(number.expect("a row starts with a number")).or_default();
    entry.name.clone_from(name);
    entry.aliases.extend_from_slice(aliases);
    if let Some(operands) = operands {
        entry.operands = operands;
    }
    if let Some(needs) = needs {
        let (extensions, capabilities): (Vec<_>, Vec<_>) = needs.into_iter().partition(|name| name.starts_with("SPV_"));
        entry.extensions.extend(extensions);
        if !capabilities.is_empty() {
            entry.capabilities = capabilities;
        }
    }
}
