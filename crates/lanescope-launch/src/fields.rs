//! Data that names the members of a block, and leaves their types and offsets to the kernel.

use lanescope_ir::reflection::{Dimension, Element, Member};

use crate::error::{Error, list};
use crate::number::{self, Number, Value};
use crate::{Data, layout, memory};

/// A member, as in `p.sections[2]`, with the text of its first numbers.
pub type Field = (String, Vec<String>);

/// Reads what follows `fields:`. An item without a name goes on with the member before it.
pub(crate) fn parse(text: &str) -> Result<Vec<Field>, Error> {
    let mut fields: Vec<Field> = Vec::new();
    for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        match (item.split_once('='), fields.last_mut()) {
            (Some((name, value)), _) => fields.push((name.trim().to_owned(), vec![value.trim().to_owned()])),
            (None, Some((_, values))) => values.push(item.to_owned()),
            (None, None) => {
                return Err(Error::new(format!("`{item}` names no member")).with_help("use fields:NAME=VALUE,..."));
            }
        }
    }
    Ok(fields)
}

/// The bytes of a block with these fields, and zeros elsewhere. An open array is as long as they need.
pub fn fill(members: &[Member], fields: &[Field]) -> Result<Data, Error> {
    let mut numbers = Vec::new();
    for (name, values) in fields {
        let part = select(members, name)?;
        for (index, text) in (0..).zip(values) {
            let too_many = || Error::new(format!("`{name}` has {index} numbers, but is given {}", values.len()));
            let (offset, number) = nth_number(&part, &mut { index }).ok_or_else(too_many)?;
            let bits = match text.as_str() {
                "false" => number::parse("0", number),
                "true" => number::parse("1", number),
                text => number::parse(text, number),
            };
            numbers.push((offset, number, bits.map_err(|error| error.within(format_args!("`{name}`")))?));
        }
    }
    let end =
        numbers.iter().map(|&(offset, number, _)| offset.saturating_add(number.bytes().into())).max().unwrap_or(0);
    let elements = layout::open_array(members)
        .map_or(0, |(array, stride)| end.saturating_sub(array.offset).div_ceil(stride.max(1)));
    let mut bytes = memory::zeroed(layout::size_with(members, elements).max(end))?;
    for (offset, number, bits) in numbers {
        Value::new(number, bits).write(&mut bytes[offset as usize..]);
    }
    Ok(Data::raw(bytes))
}

/// What is left of a member once some of its indices are chosen.
struct Part<'m> {
    /// Those of its arrays, and then of its vector or matrix.
    dimensions: Vec<Dimension>,
    member: &'m Member,
    /// From where the member's own offset says.
    shift: u64,
}

impl<'m> Part<'m> {
    fn new(member: &'m Member, shift: u64) -> Self {
        let inner = if let Element::Numbers(_, inner) = &member.element { &inner[..] } else { &[] };
        Self { dimensions: [&member.arrays, inner].concat(), member, shift }
    }

    fn index(&mut self, index: u64) -> Option<()> {
        let outer = self.dimensions.first().filter(|outer| outer.length.is_none_or(|length| index < length))?;
        self.shift = self.shift.saturating_add(index.saturating_mul(outer.stride));
        self.dimensions.remove(0);
        Some(())
    }
}

fn select<'m>(block: &'m [Member], path: &str) -> Result<Part<'m>, Error> {
    let mut part: Option<Part> = None;
    for step in path.split('.') {
        let missing = || Error::new(format!("there is no `{path}`"));
        let (name, indices) = step.split_at(step.find('[').unwrap_or(step.len()));
        let component = ["x", "y", "z", "w"].iter().position(|letter| *letter == name);
        let mut next = match (part.take(), component) {
            (None, _) => Part::new(find(block, name, path)?, 0),
            (Some(Part { dimensions, member: Member { element: Element::Struct(inner), .. }, shift }), _)
                if dimensions.is_empty() =>
            {
                Part::new(find(inner, name, path)?, shift)
            }
            (Some(mut vector), Some(index)) if vector.dimensions.len() == 1 => {
                vector.index(index as u64).map(|()| vector).ok_or_else(missing)?
            }
            _ => return Err(missing()),
        };
        for index in indices.split_inclusive(']') {
            let index = index.strip_prefix('[').and_then(|index| index.strip_suffix(']')?.trim().parse().ok());
            index.and_then(|index| next.index(index)).ok_or_else(missing)?;
        }
        part = Some(next);
    }
    Ok(part.expect("every text has a first step"))
}

/// A struct that is alone in its block need not be named.
fn find<'m>(members: &'m [Member], name: &str, path: &str) -> Result<&'m Member, Error> {
    match (members.iter().find(|member| member.name == name), members) {
        (Some(member), _) => Ok(member),
        (None, [Member { element: Element::Struct(inner), .. }]) => find(inner, name, path),
        (None, _) => Err(Error::new(format!("there is no `{path}`"))
            .with_help(format!("the members are {}", list(members.iter().map(|member| format!("`{}`", member.name)))))),
    }
}

/// The offset and type of a part's number, in the order of their declaration. If it has fewer, `index` is what is left.
fn nth_number(part: &Part, index: &mut u64) -> Option<(u64, Number)> {
    let each = count(&part.member.element).max(1);
    let all = part.dimensions.iter().fold(each, |all, it| all.saturating_mul(it.length.unwrap_or(u64::MAX)));
    if *index >= all {
        *index -= all;
        return None;
    }
    let (mut outer, mut shift) = (*index / each, part.shift);
    for dimension in part.dimensions.iter().rev() {
        let length = dimension.length.unwrap_or(u64::MAX);
        (outer, shift) = (outer / length, shift.saturating_add((outer % length).saturating_mul(dimension.stride)));
    }
    *index %= each;
    match &part.member.element {
        &Element::Numbers(number, _) => Some((part.member.offset.saturating_add(shift), number)),
        Element::Struct(members) => members.iter().find_map(|member| nth_number(&Part::new(member, shift), index)),
    }
}

/// The numbers in one element of a part. A vector's components count among its dimensions.
fn count(element: &Element) -> u64 {
    let Element::Struct(members) = element else { return 1 };
    let numbers = |member: &Member| {
        let lengths = Part::new(member, 0).dimensions.into_iter().map(|it| it.length.unwrap_or(u64::MAX));
        lengths.fold(count(&member.element), u64::saturating_mul)
    };
    members.iter().map(numbers).fold(0, u64::saturating_add)
}
