//! The formats of `debugPrintfEXT` and of OpenCL's `printf`: C's, with `vN` for a vector of N components.

mod render;

use crate::Type;

/// The largest width or precision.
pub const MAX_WIDTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Each call is a line, and a vector's components have a blank after their commas.
    Vulkan,
    OpenCl,
}

/// An argument of the call.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub ty: Type,
    pub components: usize,
}

/// A format that fits its arguments.
#[derive(Clone, Debug)]
pub struct Format {
    pub dialect: Dialect,
    /// Each with the text in front of it.
    conversions: Vec<(String, Conversion)>,
    ending: String,
}

#[derive(Clone, Debug)]
struct Conversion {
    flags: String,
    width: usize,
    precision: Option<usize>,
    /// The bits that `h` or `hh` cuts an integer down to.
    narrowed: Option<u32>,
    letter: char,
    argument: Argument,
}

impl Format {
    /// As in C, arguments that are left over are allowed.
    pub fn parse(text: &str, arguments: &[Argument], dialect: Dialect) -> Result<Self, String> {
        let (mut format, mut rest) = (Self { dialect, conversions: Vec::new(), ending: String::new() }, text);
        while let Some((before, after)) = rest.split_once('%') {
            format.ending.push_str(before);
            if let Some(after) = after.strip_prefix('%') {
                format.ending.push('%');
                rest = after;
                continue;
            }
            let mut cursor = Cursor { rest: after };
            let conversion = cursor.conversion(arguments.get(format.conversions.len()).copied(), dialect);
            let spelled = &after[..after.len() - cursor.rest.len()];
            let conversion = conversion.map_err(|cause| format!("in the format of printf, `%{spelled}` {cause}"))?;
            format.conversions.push((std::mem::take(&mut format.ending), conversion));
            rest = cursor.rest;
        }
        format.ending.push_str(rest);
        Ok(format)
    }
}

struct Cursor<'t> {
    rest: &'t str,
}

impl<'t> Cursor<'t> {
    fn conversion(&mut self, argument: Option<Argument>, dialect: Dialect) -> Result<Conversion, String> {
        let flags = self.take_while(|flag| "-+ #0".contains(flag)).to_owned();
        let width = self.number()?.unwrap_or(0);
        let precision = if self.eat(".") { Some(self.number()?.unwrap_or(0)) } else { None };
        let components = if self.eat("v") { self.number()?.ok_or("needs the number of components")? } else { 1 };
        let length = ["hh", "hl", "h", "ll", "l"].into_iter().find(|length| self.eat(length));
        let letter = self.rest.chars().next().ok_or("is cut short")?;
        self.rest = &self.rest[letter.len_utf8()..];
        let (wanted, fits): (_, fn(Type) -> bool) = match letter {
            'd' | 'i' | 'u' | 'o' | 'c' => ("an integer", |ty| !ty.is_float()),
            // The bits of a float are often what one is after.
            'x' | 'X' => ("a number", |_| true),
            'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A' => ("a float", Type::is_float),
            's' => ("a string", |ty| ty == Type::Ptr),
            'p' => ("a pointer", |ty| matches!(ty, Type::Ptr | Type::I64)),
            _ => return Err("is no conversion".to_owned()),
        };
        let argument = argument.ok_or("has no argument")?;
        // Vulkan's validation layers spell a 64-bit number in hexadecimal as `%ul`.
        let is_hex = dialect == Dialect::Vulkan && (letter, argument.ty) == ('u', Type::I64) && self.eat("l");
        if argument.components != components {
            return Err(match argument.components {
                1 => "is given a scalar".to_owned(),
                count => format!("is given a vector of {count}, which takes `%v{count}{letter}`"),
            });
        }
        if !fits(argument.ty) {
            let given = if argument.ty.is_float() { "a float" } else { "an integer" };
            return Err(format!("takes {wanted}, but is given {given}"));
        }
        let narrowed = [(Some("hh"), 8), (Some("h"), 16)].into_iter().find(|row| row.0 == length).map(|row| row.1);
        Ok(Conversion { flags, width, precision, narrowed, letter: if is_hex { 'x' } else { letter }, argument })
    }

    fn number(&mut self) -> Result<Option<usize>, String> {
        match self.take_while(|digit| digit.is_ascii_digit()) {
            "" => Ok(None),
            digits => match digits.parse() {
                Ok(number @ ..=MAX_WIDTH) => Ok(Some(number)),
                _ => Err(format!("has a number above the limit of {MAX_WIDTH}")),
            },
        }
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|next| !test(next)).unwrap_or(self.rest.len()));
        taken
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }
}
