//! `RUN`, `EXPECT`, `COPY` and `REPEAT`.

use lanescope_launch::number::Number;

use super::buffer::value;
use super::cursor::Word;
use super::{Parser, Result};
use crate::amber::syntax::{Action, Command, Expectation, Patch, Relation, Wanted};
use crate::amber::types::Literal;

/// The most commands that a script runs, with every repeat counted.
const MAX_COMMANDS: u64 = 1 << 20;

/// How far Amber lets a channel be from the one that is wanted, which is half a step of a byte.
const TEXEL_TOLERANCE: Relation = Relation::Within(0.002);

#[rustfmt::skip]
const RELATIONS: [(&str, Relation); 6] = [
    ("EQ", Relation::Equal), ("NE", Relation::NotEqual),
    ("LT", Relation::Less), ("LE", Relation::AtMost), ("GT", Relation::Greater), ("GE", Relation::AtLeast),
];

impl Parser<'_> {
    pub(super) fn repeat(&mut self, opener: Word) -> Result<()> {
        let (count, mut body) = (u64::from(self.cursor.count("the number of times")?), Vec::new());
        let span = self.cursor.since(opener);
        self.cursor.end_statement()?;
        while let Some(word) = self.cursor.next_in_block(opener)? {
            body.push(self.command(word, count)?);
            self.cursor.end_statement()?;
        }
        if count == 0 || body.is_empty() {
            return Err(self.cursor.error(span, "this repeats nothing"));
        }
        self.declared.commands.push(Command { span, action: Action::Repeat { count, body } });
        Ok(())
    }

    pub(super) fn command(&mut self, word: Word, times: u64) -> Result<Command> {
        self.commands_run += times;
        if self.commands_run > MAX_COMMANDS {
            return Err(self.cursor.error(word.span, format!("a script runs at most {MAX_COMMANDS} commands")));
        }
        let action = match word.text {
            "RUN" => {
                self.cursor.eat("TIMED_EXECUTION");
                let pipeline = self.pipelines.used(&mut self.cursor)?;
                Action::Run { pipeline, groups: self.three_counts("the number of workgroups")? }
            }
            "COPY" => {
                let from = self.buffers.used(&mut self.cursor)?;
                self.cursor.keyword("TO")?;
                Action::Copy { from, to: self.buffers.used(&mut self.cursor)? }
            }
            "EXPECT" => Action::Expect(self.expectation()?),
            _ => return Err(self.cursor.unexpected(word, "`RUN`, `EXPECT`, `COPY` or `END`")),
        };
        Ok(Command { span: self.cursor.since(word), action })
    }

    fn expectation(&mut self) -> Result<Expectation> {
        let buffer = self.buffers.used(&mut self.cursor)?;
        let kind = self.cursor.one_of(&["IDX", "EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER"])?;
        if kind.text == "IDX" {
            let mut ahead = self.cursor.clone();
            let has_row = ahead.next().and(ahead.next()).is_some_and(|word| Literal::parse(word.text).is_some());
            return if has_row { self.patch(buffer).map(Expectation::Patch) } else { self.values_at(buffer) };
        }
        let pair = [buffer, self.buffers.used(&mut self.cursor)?];
        if kind.text == "EQ_BUFFER" {
            return Ok(Expectation::Same(pair));
        }
        self.cursor.keyword("TOLERANCE")?;
        let tolerance = self.cursor.word("the tolerance").and_then(|word| self.tolerance(word))?;
        match (kind.text, &self.declared.buffers[buffer].element.numbers[..]) {
            ("RMSE_BUFFER", _) => Ok(Expectation::Near(pair, tolerance)),
            (_, [(_, Number::U8), _, _, (3, _)]) => Ok(Expectation::Alike(pair, tolerance)),
            _ => Err(self.cursor.error(kind.span, "histograms need four channels of one unsigned byte each")),
        }
    }

    /// `X Y SIZE WIDTH HEIGHT EQ_RGB R G B`, or the same with alpha.
    fn patch(&mut self, buffer: usize) -> Result<Patch> {
        let corner = [self.cursor.count("the column")?, self.cursor.count("the row")?];
        self.cursor.keyword("SIZE")?;
        let size = [self.positive("the width")?, self.positive("the height")?];
        let mut channels = Vec::new();
        for _ in 0..self.cursor.choice(&[("EQ_RGB", 3), ("EQ_RGBA", 4)])? {
            let word = self.cursor.word("a channel")?;
            let value = word.text.parse().map_err(|_| self.cursor.unexpected(word, "a whole number from 0 to 255"))?;
            channels.push((value, TEXEL_TOLERANCE));
        }
        if self.cursor.eat("TOLERANCE") {
            let first = self.allowance()?;
            let has_more = self.cursor.peek().is_some();
            for (index, (_, relation)) in channels.iter_mut().enumerate() {
                if index == 0 || !has_more {
                    *relation = first;
                } else if self.cursor.peek().is_some() {
                    *relation = self.allowance()?;
                }
            }
        }
        Ok(Patch { buffer, corner, size, channels })
    }

    /// A tolerance, which may be a percentage.
    fn allowance(&mut self) -> Result<Relation> {
        let word = self.cursor.word("the tolerance")?;
        let number = word.text.strip_suffix('%');
        let tolerance = self.tolerance(Word { text: number.unwrap_or(word.text), ..word })?;
        let is_percent = number.is_some() || self.cursor.eat("%");
        Ok(if is_percent { Relation::WithinPercent(tolerance) } else { Relation::Within(tolerance) })
    }

    fn tolerance(&self, word: Word) -> Result<f64> {
        let tolerance = Some(self.cursor.literal(word)?.to_f64()).filter(|&tolerance| tolerance >= 0.0);
        tolerance.ok_or_else(|| self.cursor.unexpected(word, "a tolerance of 0 or more"))
    }

    fn values_at(&mut self, buffer: usize) -> Result<Expectation> {
        let (index, start) = (self.cursor.peek(), u64::from(self.cursor.count("the offset in bytes")?));
        let relation = self.relation()?;
        let (element, mut values) = (&self.declared.buffers[buffer].element, Vec::new());
        if let Some(index) = index.filter(|_| element.places_from(start).next().is_none_or(|first| first.0 != start)) {
            let error = self.cursor.error(index.span, format!("no value starts at offset {start}"));
            return Err(error.with_note(format!("`IDX` counts bytes, and an element has {}", element.size)));
        }
        for (offset, stored_as) in element.places_from(start) {
            let next =
                if values.is_empty() { Some(self.cursor.word("the expected value")?) } else { self.cursor.next() };
            let Some(word) = next else { break };
            let value = value(&self.cursor, word, if stored_as == Number::F16 { Number::F32 } else { stored_as })?;
            values.push((offset, Wanted { stored_as, value }, word.span));
        }
        Ok(Expectation::Values { buffer, relation, values })
    }

    /// Up to four tolerances are for the channels of an image. As in Amber, a buffer gets the first.
    fn relation(&mut self) -> Result<Relation> {
        if !self.cursor.eat("TOLERANCE") {
            return self.cursor.choice(&RELATIONS);
        }
        let relation = self.allowance()?;
        while self
            .cursor
            .peek()
            .is_some_and(|it| it.text == "%" || Literal::parse(it.text.trim_end_matches('%')).is_some())
        {
            self.cursor.next();
        }
        self.cursor.keyword("EQ")?;
        Ok(relation)
    }
}
