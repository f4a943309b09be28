//! The trees of GLSL and Metal. Each of their rows starts with its line.

use std::collections::HashMap;
use std::sync::Arc;

use super::detect::Language;
use super::listing::{Listing, Place};
use super::project::{Detail, Project};
use crate::Diagnostic;
use crate::front::{Code, DebugInfo, Goal, Request};
use crate::run::plain_name;

pub(super) fn glsl(project: &Project) -> Result<Listing, Diagnostic> {
    let compilation = request(project, Language::Glsl).glsl_steps()?;
    let (mut listing, mut starts, mut calls) = (Listing::default(), HashMap::new(), Vec::new());
    for step in compilation.steps() {
        if let Some(error) = step.diagnostics.last().filter(|_| step.has_error()) {
            return Err(error.clone());
        }
        step.title.split('\n').for_each(|line| listing.push(line, None));
        let (mut files, mut file, mut end) = (step.ast_files.iter().peekable(), Arc::<str>::from(""), 0);
        for line in step.ast.split('\n') {
            end += line.len() + 1;
            while let Some(next) = files.next_if(|next| next.offset < end) {
                file = next.file.as_str().into();
            }
            let (position, node) = line.split_once(' ').unwrap_or_default();
            let number = position.split_once(':').and_then(|(_, number)| number.parse().ok());
            let signature = |label| node.trim_start().strip_prefix(label)?.split(' ').next();
            if let Some(name) = signature("Function Definition: ") {
                // A unit's own definition comes before the linked one, and is the one that its calls mean.
                starts.entry(name).or_insert(listing.rows());
                listing.open(plain_name(name));
            }
            calls.extend(signature("Function Call: ").map(|callee| (listing.rows(), callee)));
            listing.push(line, number.map(|line| Place { file: Arc::clone(&file), line }));
            if number.is_some() {
                listing.close();
            }
        }
    }
    listing.resolve(calls, &starts);
    Ok(listing)
}

pub(super) fn metal(project: &Project) -> Result<Listing, Diagnostic> {
    let Some(Code::Tree(tree)) = request(project, Language::Metal).compile().code else {
        return Err(Diagnostic::error("the source has changed while it was compiled"));
    };
    let (mut listing, mut starts, mut calls) = (Listing::default(), HashMap::new(), Vec::new());
    let (mut file, mut follows_call) = (Arc::<str>::from(""), false);
    for line in tree.lines() {
        let numbered = line.split_once("  ").and_then(|(number, node)| Some((number.parse().ok()?, node.trim_start())));
        let Some((number, node)) = numbered else {
            file = line.strip_suffix(':').unwrap_or(line).into();
            listing.push(line, None);
            continue;
        };
        let declared = node.split_once("declare ").and_then(|(_, rest)| rest.split_once(": function"));
        if let Some((name, _)) = declared {
            starts.insert(name, listing.rows());
            listing.open(name.to_owned());
        }
        if std::mem::replace(&mut follows_call, node == "call") {
            let callee = node.split('<').next().unwrap_or(node);
            calls.extend([(listing.rows() - 1, callee), (listing.rows(), callee)]);
        }
        listing.push(line, Some(Place { file: Arc::clone(&file), line: number }));
        listing.close();
    }
    listing.resolve(calls, &starts);
    Ok(listing)
}

fn request<'p>(project: &'p Project, language: Language) -> Request<'p> {
    Request { goal: Goal::Tree, debug: DebugInfo::Names, ..project.request(language, Detail::AsAsked) }
}
