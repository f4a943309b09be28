//! Literal strings: UTF-8, four bytes to a word, ended by a zero byte.

use spirv::{Op, SourceLanguage};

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

/// The bytes of the string at the start of `words`.
pub fn to_vec(words: &[u32]) -> Vec<u8> {
    let mut text = Vec::new();
    append(&mut text, words);
    text
}

/// Appends the bytes of the string at the start of `words`.
#[inline]
pub(crate) fn append(out: &mut Vec<u8>, words: &[u32]) {
    for word in words {
        let (bytes, end) = (word.to_le_bytes(), out.len());
        out.extend_from_slice(&bytes);
        if let Some(zero) = bytes.iter().position(|&byte| byte == 0) {
            return out.truncate(end + zero);
        }
    }
}

/// Appends the words of a string.
pub fn encode(text: &[u8], out: &mut Vec<u32>) {
    let (whole, rest) = text.as_chunks();
    out.extend(whole.iter().map(|&chunk| u32::from_le_bytes(chunk)));
    out.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}

/// Appends the instructions that embed the text of a source file, whose name is the `OpString` with the id `file`.
pub fn encode_source(language: SourceLanguage, file: u32, text: &str, out: &mut Vec<u32>) {
    /// The text in one instruction, well below what its count of words allows.
    const MAX_PIECE_BYTES: usize = 1 << 17;
    let text = text.replace('\0', " ");
    let (mut head, mut rest) = (&[Op::Source as u32, language as u32, 0, file][..], text.as_str());
    while !rest.is_empty() {
        let (start, (piece, after)) = (out.len(), rest.split_at(rest.floor_char_boundary(MAX_PIECE_BYTES)));
        out.extend(head);
        encode(piece.as_bytes(), out);
        out[start] |= ((out.len() - start) as u32) << 16;
        (head, rest) = (&[Op::SourceContinued as u32], after);
    }
}
