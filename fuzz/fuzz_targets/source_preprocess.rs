//! Any text through the preprocessor in each dialect. `#include` finds the text itself.

#![no_main]

use lanescope_source::Severity;
use lanescope_source::preprocess::{
    Context, Dialect, Failure, FileId, Host, Include, Interner, Line, Location, Predefined, SourceMap, Token,
    TokenKind, preprocess,
};

struct Mirror(FileId);

impl Host for Mirror {
    fn predefined(&self, name: &str) -> Option<Predefined> {
        (name == "__LINE__").then_some(Predefined::Computed)
    }

    fn compute(&mut self, context: &mut Context<'_>, name: Token, place: Location) -> Result<Token, Failure> {
        let line = context.position(place).line.to_string();
        Ok(Token::new(TokenKind::Number, context.names.intern(&line), name.at))
    }

    fn find(&mut self, _: &mut Context<'_>, include: &Include<'_>) -> Result<Option<FileId>, Failure> {
        Ok((include.includers.len() < 3).then_some(self.0))
    }

    fn directive(&mut self, context: &mut Context<'_>, line: &Line<'_>) -> Result<bool, Failure> {
        Ok(context.text(line.name) == "pragma")
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for dialect in [Dialect::Glsl { is_es: bytes.len().is_multiple_of(2) }, Dialect::Cpp] {
        let mut sources = SourceMap::new();
        let file = sources.add_file("input", bytes);
        let output = preprocess(&[file], dialect, &mut Mirror(file), &mut Interner::new(), &mut sources);
        let last = output.tokens[output.tokens.len() - 1];
        assert_eq!(last.kind, if output.error.is_some() { TokenKind::Error } else { TokenKind::End });
        for token in output.tokens.iter().rev().take(20) {
            assert!(!sources.diagnostic(Severity::Error, "message", token.at, last.at).labels.is_empty());
        }
    }
});
