//! Numbers as C's `printf` writes them.

use super::{Conversion, Dialect, Format};
use crate::scalar::float_value;

const FRACTION_BITS: usize = f64::MANTISSA_DIGITS as usize - 1;

impl Format {
    /// `values` are the bits of each component of each argument, and `string_at` gives the text that a pointer leads to.
    pub fn render(&self, values: &[u64], string_at: &dyn Fn(u64) -> String) -> String {
        let (mut text, mut values) = (String::new(), values.iter());
        for (before, conversion) in &self.conversions {
            let components = values.by_ref().take(conversion.argument.components);
            let components: Vec<_> = components.map(|&bits| conversion.render(bits, string_at)).collect();
            text.push_str(before);
            text.push_str(&components.join(if self.dialect == Dialect::Vulkan { ", " } else { "," }));
        }
        text + &self.ending
    }
}

impl Conversion {
    fn render(&self, bits: u64, string_at: &dyn Fn(u64) -> String) -> String {
        let text = match self.letter {
            'c' => self.padded("", &char::from(bits as u8).to_string(), false),
            's' => {
                let text: String = string_at(bits).chars().take(self.precision.unwrap_or(usize::MAX)).collect();
                self.padded("", &text, false)
            }
            'p' => self.padded("0x", &format!("{bits:x}"), true),
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => self.integer(bits),
            _ => self.float(float_value(self.argument.ty, bits)),
        };
        if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let signs = [(is_negative, "-"), (self.has('+'), "+"), (self.has(' '), " ")];
        signs.into_iter().find(|sign| sign.0).map_or("", |sign| sign.1)
    }

    fn padded(&self, prefix: &str, digits: &str, takes_zeros: bool) -> String {
        let gap = self.width.saturating_sub(prefix.len() + digits.chars().count());
        if self.has('-') {
            format!("{prefix}{digits}{}", " ".repeat(gap))
        } else if self.has('0') && takes_zeros {
            format!("{prefix}{}{digits}", "0".repeat(gap))
        } else {
            format!("{}{prefix}{digits}", " ".repeat(gap))
        }
    }

    fn integer(&self, bits: u64) -> String {
        let unused = 64 - self.argument.ty.bits().min(self.narrowed.unwrap_or(64));
        let (unsigned, signed) = (bits << unused >> unused, (bits << unused) as i64 >> unused);
        let (prefix, mut digits) = match self.letter {
            'd' | 'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            'u' => ("", unsigned.to_string()),
            'o' => ("", format!("{unsigned:o}")),
            _ => (if self.has('#') && unsigned != 0 { "0x" } else { "" }, format!("{unsigned:x}")),
        };
        if let Some(least) = self.precision {
            digits = format!("{:0>least$}", digits.trim_start_matches('0'));
        }
        if self.letter == 'o' && self.has('#') && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.padded(prefix, &digits, self.precision.is_none())
    }

    fn float(&self, value: f64) -> String {
        let (sign, size) = (self.sign(value.is_sign_negative() && !value.is_nan()), value.abs());
        if !value.is_finite() {
            return self.padded(sign, if value.is_nan() { "nan" } else { "inf" }, false);
        }
        let precision = self.precision.unwrap_or(6);
        let (radix, (mut digits, exponent)) = match self.letter.to_ascii_lowercase() {
            'f' => ("", (format!("{size:.precision$}"), String::new())),
            'e' => ("", scientific(size, precision)),
            'g' => ("", self.shortest(size, precision.max(1))),
            _ => ("0x", hexadecimal(size, self.precision)),
        };
        if self.has('#') && !digits.contains('.') {
            digits.push('.');
        }
        self.padded(&format!("{sign}{radix}"), &(digits + &exponent), true)
    }

    fn shortest(&self, size: f64, significant: usize) -> (String, String) {
        let (mut digits, mut exponent) = scientific(size, significant - 1);
        let power: i32 = exponent[1..].parse().unwrap_or(0);
        if (-4..significant as i32).contains(&power) {
            (digits, exponent) = (format!("{size:.0$}", (significant as i32 - 1 - power) as usize), String::new());
        }
        if !self.has('#') && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        (digits, exponent)
    }
}

/// The digits and the exponent, which has a sign and two digits or more.
fn scientific(size: f64, decimals: usize) -> (String, String) {
    let text = format!("{size:.decimals$e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), format!("e{:+03}", power.parse().unwrap_or(0)))
}

fn hexadecimal(size: f64, precision: Option<usize>) -> (String, String) {
    const DIGITS: usize = FRACTION_BITS / 4;
    let (biased, fraction) = ((size.to_bits() >> FRACTION_BITS) as i32, size.to_bits() & ((1 << FRACTION_BITS) - 1));
    let power = if size == 0.0 { 0 } else { biased.max(1) - (f64::MAX_EXP - 1) };
    let kept = precision.map_or(DIGITS, |precision| precision.min(DIGITS));
    let significand = u64::from(biased != 0) << FRACTION_BITS | fraction;
    let rounded = (significand as f64 / (1u64 << (4 * (DIGITS - kept))) as f64).round_ties_even() as u64;
    let digits = format!("{rounded:00$x}", kept + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = match precision {
        Some(precision) => format!("{fraction:0<precision$}"),
        None => fraction.trim_end_matches('0').to_owned(),
    };
    (if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }, format!("p{power:+}"))
}
