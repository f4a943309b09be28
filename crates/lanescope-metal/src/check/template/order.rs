//! Which of two function templates is the more specialized.

use super::matching::{Bindings, Strictness};
use super::{Pattern, Shape};
use crate::check::Checker;
use crate::check::declare::Receiver;
use crate::fault::Result;
use crate::program::FunctionId;

impl Checker<'_> {
    /// Of two instances that fit a call with this many arguments, whether the first comes from the narrower template.
    pub(in crate::check) fn is_more_specialized(&mut self, a: FunctionId, b: FunctionId, count: usize) -> Result<bool> {
        Ok(self.accepts_all_of(b, a, count)? && !self.accepts_all_of(a, b, count)?)
    }

    fn accepts_all_of(&mut self, general: FunctionId, special: FunctionId, count: usize) -> Result<bool> {
        let is_method = |function: FunctionId| matches!(self.functions[function].receiver, Receiver::Method(..));
        // Of an operator, a method's object lines up with a free function's first parameter.
        let skips =
            [is_method(special) && !is_method(general), is_method(general) && !is_method(special)].map(usize::from);
        let mut lists = Vec::new();
        for (function, skipped) in [general, special].into_iter().zip(skips) {
            let Some(origin) = &self.functions[function].origin else { return Ok(false) };
            let version = self.templates[origin.template].declared.clone();
            let patterns = self.patterns(&version)?;
            let parameters = &patterns[..patterns.len() - usize::from(!self.functions[function].is_conversion())];
            let is_used = |&(index, pattern): &(usize, &Pattern)| {
                index < count.max(1) || matches!(pattern.shape, Shape::Expansion(_))
            };
            let used = parameters.iter().enumerate().filter(is_used).skip(skipped).map(|(_, pattern)| pattern.clone());
            lists.push((version.parameters.len(), used.collect::<Vec<_>>()));
        }
        let [(holes, general), (_, special)] = &mut lists[..] else { return Ok(false) };
        let is_expansion = |pattern: &Pattern| matches!(pattern.shape, Shape::Expansion(_));
        let referee = |pattern: &Pattern| {
            if let Shape::Reference { to, .. } = &pattern.shape { Some(Pattern::clone(to)) } else { None }
        };
        for (general, special) in general.iter_mut().zip(special.iter_mut()) {
            (*general, *special) = match (referee(general), referee(special)) {
                (Some(general), Some(special)) => (general, special),
                (to, special_to) => {
                    (to.as_ref().unwrap_or(general).unqualified(), special_to.as_ref().unwrap_or(special).unqualified())
                }
            };
        }
        if general.len() > special.len() && !general.last().is_some_and(is_expansion) {
            general.truncate(special.len());
        }
        Ok(self.match_lists(general, special, &mut Bindings::new(*holes, Strictness::Exact))
            && (general.len() >= special.len()
                || !special.last().is_some_and(is_expansion)
                || general.last().is_some_and(is_expansion)))
    }
}
