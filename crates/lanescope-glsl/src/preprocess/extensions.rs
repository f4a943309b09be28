//! `#extension`.

use std::collections::BTreeSet;

use lanescope_source::preprocess::{Context, Failure, Location, Punct, Token, TokenKind};

use crate::extension::{Extension, ExtensionSet, Predefinition};

#[derive(Default)]
pub(super) struct Extensions {
    pub(super) enabled: ExtensionSet,
    pub(super) warned: ExtensionSet,
    /// All that were ever turned on by name, even if they are off again.
    pub(super) requested: BTreeSet<String>,
}

impl Extensions {
    /// The tokens of the name and the behaviour.
    pub(super) fn parse(context: &Context<'_>, operands: &[Token]) -> Result<(Token, Token), Failure> {
        let wanted = [TokenKind::Identifier, TokenKind::Punct(Punct::Colon), TokenKind::Identifier, TokenKind::End];
        let words =
            ["the name of an extension", "`:`", "`enable`, `require`, `warn` or `disable`", "the end of the line"];
        match operands.iter().zip(wanted).position(|(token, kind)| token.kind != kind) {
            Some(index) => {
                let failure = context.error(operands[index].at, format!("`#extension` needs {} here", words[index]));
                Err(failure.with_note("the form is `#extension NAME : enable`"))
            }
            None => Ok((operands[0], operands[2])),
        }
    }

    pub(super) fn obey(&mut self, context: &mut Context<'_>, name: Token, behaviour: Token) -> Result<(), Failure> {
        let (text, word) = (context.text(name), context.text(behaviour));
        if !matches!(word, "enable" | "require" | "warn" | "disable") {
            return Err(
                context.error(behaviour.at, format!("`{word}` is none of `enable`, `require`, `warn` and `disable`"))
            );
        }
        if text == "all" {
            if matches!(word, "enable" | "require") {
                return Err(context.error(behaviour.at, "`all` goes only with `warn` and `disable`"));
            }
            self.enabled = if word == "warn" { ExtensionSet::of(Extension::ALL) } else { ExtensionSet::default() };
            self.warned = self.enabled;
        } else if let Some(extension) = Extension::named(text) {
            self.set(extension, word);
        } else if Predefinition::of(text).is_none() {
            let message = || format!("unknown extension `{text}`{}", suggestion(text).unwrap_or_default());
            if word == "require" {
                return Err(context.error(name.at, message()));
            }
            if context.takes_warnings() {
                context.warn(name.at, message());
            }
        } else if word != "disable" {
            self.requested.insert(text.to_owned());
            return Err(context.error(name.at, format!("the extension `{text}` is not supported")));
        }
        Ok(())
    }

    pub(super) fn set(&mut self, extension: Extension, behaviour: &str) {
        for extension in std::iter::successors(Some(extension), |extension| extension.implied()) {
            self.enabled.set(extension, behaviour != "disable");
            self.warned.set(extension, behaviour == "warn");
            if behaviour != "disable" {
                self.requested.insert(extension.name().to_owned());
            }
        }
    }

    /// Checks that one of the extensions is on. The first is the one to suggest.
    pub(super) fn require(
        &self,
        context: &mut Context<'_>,
        at: Location,
        what: &str,
        any: &[Extension],
    ) -> Result<(), Failure> {
        match any.iter().filter(|&&one| self.enabled.contains(one)).min_by_key(|&&one| self.warned.contains(one)) {
            Some(&one) if self.warned.contains(one) => {
                context.warn(at, format!("{what} uses the extension `{}`", one.name()));
            }
            Some(_) => {}
            None => {
                let failure = context.error(at, format!("{what} needs an extension"));
                return Err(failure.with_note(format!("add `#extension {} : enable`", any[0].name())));
            }
        }
        Ok(())
    }
}

fn suggestion(name: &str) -> Option<String> {
    const MOST_EDITS: usize = 3;
    let known: BTreeSet<_> = Extension::ALL.iter().map(|known| known.name()).collect();
    lanescope_source::nearest_within(MOST_EDITS, name, known).map(|known| format!("; did you mean `{known}`?"))
}
