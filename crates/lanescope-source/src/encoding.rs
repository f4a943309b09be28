//! The encodings in which editors and shells save text.

use std::borrow::Cow;

/// The bytes without a byte-order mark, and UTF-16 or UTF-32 turned into UTF-8. Anything else stays as it is.
pub fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => Cow::Borrowed(rest),
        [0xff, 0xfe, 0, 0, rest @ ..] => from_utf32(rest, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, rest @ ..] => from_utf32(rest, u32::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        // Without a mark, UTF-16 shows by the zero halves of its first characters.
        [1..=127, 0, 1..=127, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    }
}

/// The text of a file. What is no Unicode encoding is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8(to_utf8(bytes).into_owned())
        .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| from_windows_1252(byte)).collect())
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, [u8]> {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let text: String = char::decode_utf16(units).map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    Cow::Owned(text.into_bytes())
}

fn from_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Cow<'static, [u8]> {
    let characters = bytes.as_chunks().0.iter().map(|&quad| char::from_u32(unit(quad)));
    let text: String = characters.map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    Cow::Owned(text.into_bytes())
}

fn from_windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "a = “Größe”";
        let marked = format!("\u{feff}{text}");
        let saved: [Vec<u8>; 6] = [
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
            b"a = \x93Gr\xf6\xdfe\x94".to_vec(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), text);
        }
    }
}
