//! Numbers for the ids of a listing.
//!
//! Ids first get a serial number in the order of their first mention. Only at the end is it known which numbers the
//! listing uses itself, and so which are free for names.

use foldhash::HashMap;

use crate::id_map::IdMap;
use crate::number;

/// How the ids of a Khronos listing become numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    /// `%7` is 7, and each name gets the lowest number that is free at its first mention.
    #[default]
    KeepNumbers,
    /// Every id is a name, and they count up from 1.
    ByFirstMention,
}

pub(super) struct Ids<'t> {
    numbering: Numbering,
    serial_of_name: HashMap<&'t [u8], u32>,
    serial_of_number: IdMap<u32>,
    /// By serial number, the number that the listing states, or 0 for a name.
    stated: Vec<u32>,
    /// The indices of the words that hold serial numbers.
    mentions: Vec<u32>,
}

impl<'t> Ids<'t> {
    pub(super) fn new(numbering: Numbering, text_length: usize) -> Self {
        Self {
            numbering,
            serial_of_name: HashMap::default(),
            serial_of_number: IdMap::new(text_length / 4),
            stated: vec![0],
            mentions: Vec::new(),
        }
    }

    /// The serial number for the word at `index`. `name` is without its `%`.
    #[inline]
    pub(super) fn mention(&mut self, name: &'t [u8], index: usize) -> Result<u32, &'static str> {
        let keep = self.numbering == Numbering::KeepNumbers;
        let number = match name {
            [b'1'..=b'9', ..] => decimal(name),
            [b'0', ..] if keep => number::parse_word(name),
            _ => None,
        };
        let serial = match number {
            Some(0 | u32::MAX) if keep => return Err("an id must lie between 1 and 4294967294"),
            Some(number) => self.serial_of_number.slot(number),
            None => self.serial_of_name.entry(name).or_default(),
        };
        if *serial == 0 {
            if name.is_empty() || !name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return Err("an id is made of letters, digits and `_`");
            }
            *serial = self.stated.len() as u32;
            self.stated.push(number.unwrap_or(0));
        }
        self.mentions.push(index as u32);
        Ok(*serial)
    }

    /// Puts the final numbers into the words, and returns the highest.
    pub(super) fn finish(mut self, words: &mut [u32]) -> u32 {
        if self.numbering == Numbering::ByFirstMention {
            return self.stated.len() as u32 - 1;
        }
        let free = (1..u32::MAX).filter(|&number| self.serial_of_number.get(number) == 0);
        for (named, number) in self.stated[1..].iter_mut().filter(|number| **number == 0).zip(free) {
            *named = number;
        }
        for &index in &self.mentions {
            words[index as usize] = self.stated[words[index as usize] as usize];
        }
        self.stated.iter().copied().max().unwrap_or(0)
    }
}

#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |value, &digit| value.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?))
}
