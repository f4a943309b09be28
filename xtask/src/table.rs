//! Markdown tables, printed a row at a time since a row can take a while to measure.

/// Starts a table under a sentence that says what it holds.
pub(crate) fn head(caption: &str, columns: &[&str]) {
    println!("\n{caption}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub(crate) fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// A ratio or other figure, to the few digits that a measurement can carry.
pub(crate) fn figure(value: f64) -> String {
    let decimals = [20.0, 2.0, 0.2].iter().filter(|&&step| value < step).count();
    format!("{value:.decimals$}")
}

pub(crate) fn time(seconds: f64) -> String {
    if seconds < 2.0 { format!("{} ms", figure(seconds * 1e3)) } else { format!("{} s", figure(seconds)) }
}

pub(crate) fn megabytes(bytes: usize) -> String {
    format!("{} MB", figure(bytes as f64 / 1e6))
}

/// A whole number with commas.
pub(crate) fn count(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}
