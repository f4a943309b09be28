//! Finds the numbers of a block in its bytes.

use std::fmt::Write;

use lanescope_ir::reflection::{Dimension, Element, Member};

use crate::number::{self, Number};

/// Calls `visit` with the offset and type of each number that lies within `size` bytes.
pub fn for_each_number(members: &[Member], size: u64, visit: &mut dyn FnMut(u64, Number)) {
    Walk { size, left: size.saturating_mul(4), visit }.members(members, 0);
}

struct Walk<'v> {
    size: u64,
    /// Only a layout whose parts overlap has more of them than this.
    left: u64,
    visit: &'v mut dyn FnMut(u64, Number),
}

impl Walk<'_> {
    fn members(&mut self, members: &[Member], shift: u64) {
        for member in members {
            self.repeat(&member.arrays, member.offset, shift, &|this, shift| match &member.element {
                Element::Struct(members) => this.members(members, shift),
                Element::Numbers(number, dimensions) => {
                    this.repeat(dimensions, member.offset, shift, &|this, shift| {
                        if (member.offset + shift).saturating_add(number::size(*number) as u64) <= this.size {
                            this.left = this.left.saturating_sub(1);
                            (this.visit)(member.offset + shift, *number);
                        }
                    });
                }
            });
        }
    }

    fn repeat(&mut self, dimensions: &[Dimension], offset: u64, shift: u64, body: &dyn Fn(&mut Self, u64)) {
        let is_inside = |this: &Self, shift: u64| offset.saturating_add(shift) < this.size && this.left > 0;
        if !is_inside(self, shift) {
            return;
        }
        let Some((outer, inner)) = dimensions.split_first() else { return body(self, shift) };
        for index in 0..if outer.stride == 0 { 1 } else { outer.length.unwrap_or(u64::MAX) } {
            let shift = shift.saturating_add(index.saturating_mul(outer.stride));
            if !is_inside(self, shift) {
                break;
            }
            self.left -= u64::from(index > 0);
            self.repeat(inner, offset, shift, body);
        }
    }
}

/// Whether its numbers have more than one type.
pub fn is_mixed(members: &[Member]) -> bool {
    let (mut pending, mut first) = (vec![members], None);
    while let Some(members) = pending.pop() {
        for member in members {
            match &member.element {
                Element::Struct(inner) => pending.push(inner),
                Element::Numbers(number, _) if *first.get_or_insert(number) != number => return true,
                Element::Numbers(..) => {}
            }
        }
    }
    false
}

/// What the source calls the number at an offset, such as `particles[3].position.y`.
pub fn name_at(mut members: &[Member], mut offset: u64) -> Option<String> {
    let mut name = String::new();
    loop {
        let member = members.iter().filter(|member| member.offset <= offset).max_by_key(|member| member.offset)?;
        name.push_str(&member.name);
        for array in &member.arrays {
            let index = (offset - member.offset).checked_div(array.stride)?;
            array.length.is_none_or(|length| index < length).then_some(())?;
            offset -= index * array.stride;
            write!(name, "[{index}]").ok()?;
        }
        match &member.element {
            Element::Struct(inner) => members = inner,
            Element::Numbers(_, dimensions) => return Some(name + &component(dimensions, offset - member.offset)?),
        }
        name.push('.');
    }
}

fn component(dimensions: &[Dimension], offset: u64) -> Option<String> {
    let index = |dimension: &Dimension, offset: u64| {
        offset.checked_div(dimension.stride).filter(|&index| Some(index) < dimension.length)
    };
    Some(match dimensions {
        [vector] if vector.length <= Some(4) => format!(".{}", ['x', 'y', 'z', 'w'][index(vector, offset)? as usize]),
        [vector] => format!("[{}]", index(vector, offset)?),
        [columns, rows] if columns.stride > rows.stride => {
            format!("[{}][{}]", index(columns, offset)?, index(rows, offset % columns.stride)?)
        }
        [columns, rows] => format!("[{}][{}]", index(columns, offset.checked_rem(rows.stride)?)?, index(rows, offset)?),
        _ => String::new(),
    })
}

/// The closing array whose length the launch decides, with its stride.
pub fn open_array(members: &[Member]) -> Option<(&Member, u64)> {
    let last = members.last()?;
    last.arrays.first().filter(|array| array.length.is_none()).map(|array| (last, array.stride))
}

/// The bytes of a buffer whose open array, if there is one, has this many elements.
pub fn size_with(members: &[Member], elements: u64) -> u64 {
    let open = open_array(members).map(|(array, stride)| array.offset.saturating_add(stride.saturating_mul(elements)));
    members.iter().map(|member| member.offset.saturating_add(member.size)).chain(open).max().unwrap_or(0)
}
