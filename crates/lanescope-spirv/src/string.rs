//! Literal strings: UTF-8, four bytes to a word, ended by a zero byte.

/// The text at the start of `words`, and how many words it takes. Bytes that are no UTF-8 become U+FFFD.
pub fn literal_string(words: &[u32]) -> (String, usize) {
    (String::from_utf8_lossy(&to_vec(words)).into_owned(), word_count(words).unwrap_or(words.len()))
}

/// None if the string does not end.
pub(crate) fn word_count(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}

pub(crate) fn bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

pub(crate) fn to_vec(words: &[u32]) -> Vec<u8> {
    bytes(words).collect()
}

/// Appends the words of a string.
pub fn encode(text: &[u8], out: &mut Vec<u32>) {
    let (whole, rest) = text.as_chunks();
    out.extend(whole.iter().map(|&chunk| u32::from_le_bytes(chunk)));
    out.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}
