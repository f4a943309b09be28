//! Numbers for the ids of a listing.
//!
//! Ids first get a serial number in the order of their first mention. Only at the end is it known which numbers the
//! listing uses itself, and so which are free for names.

use foldhash::{HashMap, HashMapExt};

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

/// A listing seldom has an id for fewer bytes.
pub(super) const BYTES_PER_ID: usize = 64;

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
        let mut stated = Vec::with_capacity(text_length / BYTES_PER_ID);
        stated.push(0);
        Self {
            numbering,
            serial_of_name: HashMap::with_capacity(text_length / BYTES_PER_ID / 4),
            serial_of_number: IdMap::with_room(text_length / BYTES_PER_ID, text_length / 4),
            stated,
            mentions: Vec::with_capacity(text_length / 12),
        }
    }

    /// The serial number for the word at `index`. `name` is without its `%`.
    #[inline(always)]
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
            let is_word = || !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if number.is_none() && !is_word() {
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
    const SURE_TO_FIT: usize = 9;
    let digit = |&byte: &u8| char::from(byte).to_digit(10);
    if digits.len() <= SURE_TO_FIT {
        return digits.iter().try_fold(0, |value, byte| Some(value * 10 + digit(byte)?));
    }
    digits.iter().try_fold(0u32, |value, byte| value.checked_mul(10)?.checked_add(digit(byte)?))
}
