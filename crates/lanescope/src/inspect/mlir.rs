//! The listing in MLIR's dialect.

use std::collections::HashMap;

use lanescope_spirv::Module;

use super::listing::{Listing, Place};
use crate::Diagnostic;
use crate::run::plain_name;

/// `places` has one entry for each instruction.
pub(super) fn listing(module: &Module, places: &[Option<Place>]) -> Result<Listing, Diagnostic> {
    let (text, origins) = lanescope_mlir::print_with_origins(module)?;
    let by_offset: HashMap<_, _> = module.instructions().map(|it| it.offset() as u32).zip(places).collect();
    let mut origins = origins.into_iter().peekable();
    let (mut listing, mut starts, mut calls, mut end) = (Listing::default(), HashMap::new(), Vec::new(), 0);
    for line in text.lines() {
        end += line.len() + 1;
        let mut place = None;
        while let Some((_, offset)) = origins.next_if(|&(start, _)| start < end) {
            place = by_offset.get(&offset).copied().cloned().flatten();
        }
        if let Some(name) = line.strip_prefix("  spirv.func ").and_then(symbol) {
            starts.insert(name, listing.rows());
            listing.open(plain_name(name.trim_matches('"')));
        } else if let Some(callee) = line.split_once("spirv.FunctionCall ").and_then(|(_, rest)| symbol(rest)) {
            calls.push((listing.rows(), callee));
        }
        listing.push(line, place);
        if line.starts_with("  }") || line.starts_with("  spirv.func ") {
            listing.close();
        }
    }
    listing.resolve(calls, &starts);
    Ok(listing)
}

/// The name of the symbol that a text starts with, in its quotes if it has any.
fn symbol(text: &str) -> Option<&str> {
    let name = text.strip_prefix('@')?;
    let end = match name.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => name.find('(')?,
    };
    Some(&name[..end])
}
