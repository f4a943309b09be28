//! The dictionary at the start of a `.npy` file.

use super::{Element, Layout};
use crate::Error;

/// NumPy's own limit.
const MAX_DIMENSIONS: usize = 64;

pub(super) struct Header {
    pub layout: Layout,
    pub big_endian: bool,
    pub fortran_order: bool,
}

pub(super) fn parse(text: &str) -> Result<Header, Error> {
    let mut cursor = Cursor { rest: text };
    let (mut dtype, mut fortran_order, mut shape) = (None, None, None);
    cursor.expect("{")?;
    while !cursor.eat("}") {
        let key = cursor.string()?;
        cursor.expect(":")?;
        match key {
            "descr" => dtype = Some(cursor.dtype()?),
            "fortran_order" => fortran_order = Some(cursor.boolean()?),
            "shape" => shape = Some(cursor.shape()?),
            _ => return Err(Error::new(format!("the header has the unknown key {key:?}"))),
        }
        cursor.eat(",");
    }
    let missing = |key| Error::new(format!("the header lacks '{key}'"));
    let (element, big_endian) = dtype.ok_or_else(|| missing("descr"))?;
    Ok(Header {
        layout: Layout { element, shape: shape.ok_or_else(|| missing("shape"))? },
        big_endian,
        fortran_order: fortran_order.ok_or_else(|| missing("fortran_order"))?,
    })
}

struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// The element, and whether it is big-endian.
    fn dtype(&mut self) -> Result<(Element, bool), Error> {
        if self.eat("[") {
            return Err(Error::new("arrays of records are not supported")
                .with_help("save the array's bytes with its tofile method, and bind that file"));
        }
        let descr = self.string()?;
        let mut letters = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr).chars();
        let element = letters.next().and_then(|code| Element::from_code(code, letters.as_str().parse().ok()?));
        element.map(|element| (element, descr.starts_with('>'))).ok_or_else(|| {
            Error::new(format!("arrays of dtype {descr:?} are not supported"))
                .with_help("convert it with astype to booleans, or to integers or floats of at most 64 bits")
        })
    }

    fn shape(&mut self) -> Result<Vec<u64>, Error> {
        let mut shape = Vec::new();
        self.expect("(")?;
        while !self.eat(")") {
            let end = self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len());
            shape.push(self.rest[..end].parse().map_err(|_| self.wanted("a length"))?);
            self.rest = &self.rest[end..];
            // Python 2 marks long integers.
            self.eat("L");
            if !self.eat(",") {
                self.expect(")")?;
                break;
            }
        }
        if shape.len() > MAX_DIMENSIONS {
            return Err(Error::new(format!("the array has {} dimensions; the limit is {MAX_DIMENSIONS}", shape.len())));
        }
        Ok(shape)
    }

    fn boolean(&mut self) -> Result<bool, Error> {
        if self.eat("True") { Ok(true) } else { self.expect("False").map(|()| false) }
    }

    fn string(&mut self) -> Result<&'a str, Error> {
        let quote = ["'", "\""].into_iter().find(|quote| self.eat(quote)).ok_or_else(|| self.wanted("a string"))?;
        let (string, rest) = self.rest.split_once(quote).ok_or_else(|| self.wanted("the end of a string"))?;
        self.rest = rest;
        Ok(string)
    }

    fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token) { Ok(()) } else { Err(self.wanted(&format!("`{token}`"))) }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn wanted(&self, what: &str) -> Error {
        let found: String = self.rest.trim().chars().take(20).collect();
        Error::new(format!("the header is damaged: expected {what} at {found:?}"))
    }
}
