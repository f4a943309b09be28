//! `--print`: values in columns, each line led by the index of its first value.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::ops::Range;

use lanescope::run::Buffer;

/// The characters that the values of one line may take.
const LINE_WIDTH: usize = 100;
const GAP: usize = 2;
/// The lines that an abridged table keeps at each end.
const EDGE_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    Whole,
    /// Without the middle of a long table.
    Abridged,
}

pub(super) fn write(out: &mut dyn Write, slot: &str, buffer: &Buffer, length: Length) -> io::Result<()> {
    let mut shape: Vec<usize> = buffer.shape().into_iter().map(|length| length as usize).collect();
    if shape.is_empty() {
        shape.push(1);
    }
    writeln!(out, "{slot}: {}{shape:?}", buffer.type_name())?;
    let count = buffer.values().len();
    if count == 0 {
        return Ok(());
    }

    // No line holds more values than this, so an abridged table shows none beyond these.
    let edge = if length == Length::Whole { count } else { count.min(2 * EDGE_LINES * LINE_WIDTH / GAP) };
    let width = widest(buffer, 0..edge).max(widest(buffer, edge.max(count - edge)..count));
    let table = Table::new(buffer, shape, width);
    let lines = table.lines();
    if length == Length::Whole || lines <= 2 * EDGE_LINES + 1 {
        return table.write_lines(out, 0..lines);
    }
    table.write_lines(out, 0..EDGE_LINES)?;
    let left_out = table.values_of(lines - EDGE_LINES).start - table.values_of(EDGE_LINES).start;
    writeln!(out, "  ... {left_out} more; a pipe, --json or --save gets them all")?;
    table.write_lines(out, lines - EDGE_LINES..lines)
}

fn widest(buffer: &Buffer, values: Range<usize>) -> usize {
    let mut text = String::new();
    let widths = values.filter_map(|index| buffer.get(index)).map(|value| {
        text.clear();
        write!(text, "{value}").map_or(0, |()| text.len())
    });
    widths.max().unwrap_or(0)
}

/// A row is one run of the last dimension. It starts a line, and may take several.
struct Table<'a> {
    buffer: &'a Buffer<'a>,
    shape: Vec<usize>,
    width: usize,
    row_length: usize,
    columns: usize,
    lines_per_row: usize,
}

impl<'a> Table<'a> {
    fn new(buffer: &'a Buffer, shape: Vec<usize>, width: usize) -> Self {
        let row_length = shape[shape.len() - 1];
        let fitting = LINE_WIDTH / (width + GAP);
        // A power of two lines the columns up with lanes and workgroups.
        let columns = if row_length <= fitting { row_length } else { 1 << fitting.ilog2() };
        Self { buffer, shape, width, row_length, columns, lines_per_row: row_length.div_ceil(columns) }
    }

    fn values_of(&self, line: usize) -> Range<usize> {
        let row_start = line / self.lines_per_row * self.row_length;
        let start = row_start + line % self.lines_per_row * self.columns;
        start..(start + self.columns).min(row_start + self.row_length)
    }

    fn write_lines(&self, out: &mut dyn Write, lines: Range<usize>) -> io::Result<()> {
        let label_width = self.label(self.values_of(self.lines() - 1).start).len();
        for values in lines.map(|line| self.values_of(line)) {
            write!(out, "  {:>label_width$}", self.label(values.start))?;
            for value in values.filter_map(|index| self.buffer.get(index)) {
                write!(out, "{value:>0$}", self.width + GAP)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn lines(&self) -> usize {
        self.buffer.values().len() / self.row_length * self.lines_per_row
    }

    fn label(&self, mut index: usize) -> String {
        let mut coordinates = vec![0; self.shape.len()];
        for (coordinate, length) in coordinates.iter_mut().zip(&self.shape).rev() {
            (*coordinate, index) = (index % length, index / length);
        }
        format!("{coordinates:?}")
    }
}
