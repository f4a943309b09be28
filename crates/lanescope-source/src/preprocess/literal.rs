//! Where numbers and quoted text end, and what they stand for.

/// Why a piece of text is no token.
pub(super) type Fault = &'static str;

fn count(text: &[u8], from: usize, test: impl Fn(&u8) -> bool) -> usize {
    from + text[from..].iter().take_while(|byte| test(byte)).count()
}

/// The length of the GLSL number that starts the text. glslang checks every number, even in text that it skips,
/// but inside a conditional it takes `1f` for a float.
#[inline]
pub(super) fn glsl_number(text: &[u8], is_conditional: bool) -> Result<usize, Fault> {
    if let [b'0', b'x' | b'X', ..] = text {
        return match count(text, 2, u8::is_ascii_hexdigit) {
            2 => Err("`0x` must be followed by hexadecimal digits"),
            end => glsl_integer(text, 2, end, 16),
        };
    }
    let end = count(text, 0, u8::is_ascii_digit);
    match text.get(end) {
        Some(b'.' | b'e' | b'E' | b'f' | b'F' | b'h' | b'H') => glsl_float(text, end, is_conditional),
        _ => glsl_integer(text, 0, end, if text[0] == b'0' { 8 } else { 10 }),
    }
}

fn glsl_integer(text: &[u8], start: usize, digits_end: usize, radix: u32) -> Result<usize, Fault> {
    let end = digits_end + usize::from(matches!(text.get(digits_end), Some(b'u' | b'U')));
    let (end, largest, too_large) = match text.get(end) {
        Some(b'l' | b'L') => (end + 1, u64::MAX, "this integer does not fit 64 bits"),
        Some(b's' | b'S') if radix == 10 => (end + 1, u16::MAX.into(), "this integer does not fit 16 bits"),
        Some(b's' | b'S') => (end + 1, u32::MAX.into(), "this integer does not fit 16 bits"),
        _ => (end, u32::MAX.into(), "this integer does not fit 32 bits"),
    };
    // A digit has at most four bits.
    if radix != 8 && digits_end - start <= largest.count_ones() as usize / 4 {
        return Ok(end);
    }
    let mut value = 0u64;
    for &byte in &text[start..digits_end] {
        let digit =
            char::from(byte).to_digit(radix).ok_or("an integer that starts with 0 is octal, so it has no 8 or 9")?;
        value = value.checked_mul(radix.into()).and_then(|value| value.checked_add(digit.into())).ok_or(too_large)?;
    }
    if value > largest { Err(too_large) } else { Ok(end) }
}

fn glsl_float(text: &[u8], whole_end: usize, is_conditional: bool) -> Result<usize, Fault> {
    let mut end = whole_end;
    if text[end] == b'.' {
        end = count(text, end + 1, u8::is_ascii_digit);
    }
    if let Some(b'e' | b'E') = text.get(end) {
        let digits = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        end = count(text, digits, u8::is_ascii_digit);
        if end == digits {
            return Err("the exponent of this number has no digits");
        }
    }
    match text[end..] {
        _ if end == whole_end && !is_conditional => Err("a floating-point number needs a decimal point or an exponent"),
        [b'l' | b'L' | b'h' | b'H', b'f' | b'F', ..] => Ok(end + 2),
        [b'f', ref rest @ ..] => {
            let narrow_format =
                ["e2m1", "e2m3", "e3m2", "ue8m0", "mxint8"].into_iter().find(|name| rest.starts_with(name.as_bytes()));
            Ok(end + 1 + narrow_format.map_or(0, str::len))
        }
        [b'F', ..] => Ok(end + 1),
        _ => Ok(end),
    }
}

/// The length of C++'s preprocessing number, which takes in any letters.
pub(super) fn cpp_number(text: &[u8]) -> usize {
    let mut end = 0;
    loop {
        end += match text[end..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
            [b'\'', next, ..] if next.is_ascii_alphanumeric() => 2,
            [next, ..] if next.is_ascii_alphanumeric() || next == b'_' || next == b'.' => 1,
            _ => return end,
        };
    }
}

/// The length of the string or character that starts the text, with its quotes.
pub(super) fn quoted(text: &[u8]) -> Option<usize> {
    let mut end = 1;
    loop {
        end += match text[end..] {
            [] | [b'\n' | b'\r', ..] | [b'\\', b'\n' | b'\r', ..] | [b'\\'] => return None,
            [b'\\', ..] => 2,
            [next, ..] if next == text[0] => return Some(end + 1),
            _ => 1,
        };
    }
}

/// What the raw string that starts the text holds, and its whole length.
pub(super) fn raw_string(text: &str) -> Result<(&str, usize), Fault> {
    let open = text.bytes().take(19).position(|byte| byte == b'(').ok_or("this raw string has no `(`")?;
    let closer = format!("){}\"", &text[2..open]);
    let length = text[open..].find(&closer).ok_or("this raw string is never closed")?;
    Ok((&text[open + 1..open + length], open + length + closer.len()))
}

/// The bytes that a `String` or `Character` token stands for, or `None` if it has an unknown escape sequence.
pub fn unescape(spelling: &str) -> Option<Vec<u8>> {
    if spelling.starts_with("R\"") {
        return raw_string(spelling).ok().map(|(content, _)| content.into());
    }
    let mut rest = spelling.as_bytes().get(1..spelling.len().checked_sub(1)?)?;
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&byte) = rest.split_off_first() {
        bytes.push(if byte == b'\\' { escape(&mut rest)? } else { byte });
    }
    Some(bytes)
}

fn escape(rest: &mut &[u8]) -> Option<u8> {
    let (radix, most) = match *rest.first()? {
        b'0'..=b'7' => (8, 3),
        b'x' => {
            rest.split_off_first();
            (16, usize::MAX)
        }
        letter => {
            rest.split_off_first();
            let index = b"abfnrtv\\'\"?".iter().position(|&known| known == letter)?;
            return Some(b"\x07\x08\x0c\n\r\t\x0b\\'\"?"[index]);
        }
    };
    let digits = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (length, value) =
        digits.fold((0, 0u32), |(length, value), digit| (length + 1, value.wrapping_mul(radix) + digit));
    *rest = &rest[length..];
    (length > 0).then_some(value as u8)
}

/// A `String` token that stands for this text.
pub fn quote(text: &str) -> String {
    let mut spelling = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => spelling.extend(['\\', character]),
            '\x07'..='\r' => spelling.extend(['\\', char::from(b"abtnvfr"[character as usize - 7])]),
            _ => spelling.push(character),
        }
    }
    spelling.push('"');
    spelling
}

/// The value of an integer, and its suffix.
pub fn integer(spelling: &str) -> Option<(u64, &str)> {
    let (radix, digits) = match spelling.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &spelling[2..]),
        [b'0', b'b' | b'B', ..] => (2, &spelling[2..]),
        [b'0', ..] => (8, spelling),
        _ => (10, spelling),
    };
    let suffix = digits.trim_start_matches(|character: char| character.is_digit(radix) || character == '\'');
    let value = u64::from_str_radix(&digits[..digits.len() - suffix.len()].replace('\'', ""), radix).ok()?;
    suffix.bytes().all(|byte| b"uUlLsS".contains(&byte)).then_some((value, suffix))
}
