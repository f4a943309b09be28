//! Explains errors and findings with the layout of the blocks that they are about.

use std::cell::OnceCell;

use lanescope_ir::interface::{Count, Passing, Place, Resource};
use lanescope_ir::reflection::{Member, Reflection};
use lanescope_launch::number::{self, Number};
use lanescope_launch::{FindingKind, Form, Slot, describe, example_image, fields, layout, push_constants, spelling};

use super::{Data, Launch};
use crate::{Diagnostic, KernelChoice, Module, ir, reflect};

const MOST_BLOCKS_SHOWN: usize = 8;
const MOST_ROWS_SHOWN: usize = 24;
/// A longer list of zeros says less than a size does.
const MOST_NUMBERS_SPELLED: usize = 16;

const OTHER_DATA: &str = "data may also be a file, such as a .npy array or a .png image, TYPE:v1,v2,..., fields:NAME=VALUE,... or random:TYPE:COUNT";

/// The module is reflected when a layout is first needed, so that a run which goes well never pays for that.
pub(super) struct Layouts<'m> {
    /// Machine code has none.
    module: Option<&'m Module>,
    choice: KernelChoice,
    groups: [u32; 3],
    has_push_constants: bool,
    reflection: OnceCell<Option<Reflection>>,
}

impl<'m> Layouts<'m> {
    pub(super) fn new(module: Option<&'m Module>, launch: &Launch) -> Self {
        Self {
            module,
            choice: launch.kernel.clone(),
            groups: launch.groups,
            has_push_constants: launch.push_constants.is_some(),
            reflection: OnceCell::new(),
        }
    }

    fn reflection(&self) -> Option<&Reflection> {
        self.reflection.get_or_init(|| ir::reflect(self.module?, &self.choice).ok()).as_ref()
    }

    /// Of the blocks that share a binding, the first that the kernel uses.
    pub(super) fn members(&self, resource: usize) -> Option<&[Member]> {
        let blocks = self.reflection()?.blocks.iter().filter(|block| block.resource == resource);
        blocks.min_by_key(|block| !block.used).map(|block| &block.members[..]).filter(|members| !members.is_empty())
    }

    /// Turns the data that names members into bytes. Where there is no layout, binding refuses it.
    pub(super) fn fill_fields(&self, launch: &mut Launch) -> Result<(), Diagnostic> {
        let bindings = launch.bindings.iter_mut().map(|(slot, data)| (Some(&*slot), data));
        for (slot, Data(data)) in bindings.chain(launch.push_constants.iter_mut().map(|data| (None, data))) {
            let Form::Fields(given) = &data.form else { continue };
            let Some(Reflection { interface, .. }) = self.reflection() else { break };
            let resource = match slot {
                Some(slot) => slot.parse::<Slot>().and_then(|slot| slot.resolve(interface)).ok().map(|found| found.0),
                None => push_constants(interface),
            };
            if let Some((resource, members)) = resource.and_then(|resource| Some((resource, self.members(resource)?))) {
                let filled = fields::fill(members, given);
                *data = filled.map_err(|error| ir::refusal(error.within(describe(&interface.resources[resource]))))?;
            }
        }
        Ok(())
    }

    /// A refusal for slots that lack data gets their layouts, and flags that would do.
    pub(super) fn refusal(&self, mut error: lanescope_launch::Error) -> Diagnostic {
        let mut unbound = std::mem::take(&mut error.unbound);
        let Some(reflection) = unbound.first().and_then(|_| self.reflection()) else { return ir::refusal(error) };
        let (resources, mut diagnostic) = (&reflection.interface.resources, Diagnostic::error(error.message));
        let all = |test: fn(&Resource) -> bool| (0..resources.len()).filter(move |&index| test(&resources[index]));
        // The flags must not lead straight to the next error.
        let push = all(|it| it.used && matches!(it.place, Place::PushConstants { .. })).next();
        if let Some(push) = push.filter(|push| !self.has_push_constants || unbound.contains(push)) {
            unbound.retain(|&index| index != push);
            unbound.extend([push].into_iter().chain(all(|it| matches!(it.place, Place::PushReference { .. }))));
        }
        for &index in unbound.iter().take(MOST_BLOCKS_SHOWN) {
            let table = self.members(index).map(|members| abridged(&reflect::table(&reflect::members(members))));
            diagnostic
                .notes
                .extend(table.map(|table| format!("the layout of {} is\n{table}", describe(&resources[index]))));
        }
        let flags: Vec<_> = unbound.iter().flat_map(|&index| self.flags(reflection, index)).collect();
        diagnostic.with_note(format!("this would do for a start: {}", flags.join(" "))).with_note(OTHER_DATA)
    }

    /// An array whose length the launch decides gets one element for each invocation.
    fn flags(&self, reflection: &Reflection, index: usize) -> Vec<String> {
        let resource @ &Resource { place, .. } = &reflection.interface.resources[index];
        let groups = if place.is_local() { 1 } else { product(self.groups) };
        let members = self.members(index).unwrap_or_default();
        let size =
            layout::size_with(members, product(reflection.interface.workgroup_size).saturating_mul(groups)).max(1);
        let data = match place {
            _ if place.is_local() => format!("local:{size}"),
            _ if let Some(ty) = resource.holds.image() => example_image(ty),
            Place::Argument { passing: Passing::Value { size, .. }, .. } => zeros(members, size.into()),
            _ => zeros(members, size),
        };
        let slot = spelling(resource);
        match place {
            Place::PushConstants { .. } => vec![format!("--push {data}")],
            Place::Binding { count: Count::Unsized, .. } => vec![format!("--bind '{slot}[0]={data}'")],
            Place::Binding { count: Count::Array(length), .. } => (0..length.min(MOST_NUMBERS_SPELLED as u32))
                .map(|element| format!("--bind '{slot}[{element}]={data}'"))
                .collect(),
            _ => vec![format!("--bind {slot}={data}")],
        }
    }

    /// Says which element of an open array an access outside its buffer was for.
    pub(super) fn note(&self, finding: &lanescope_launch::Finding) -> Option<String> {
        let members = self.members(finding.resource.filter(|_| finding.kind == FindingKind::OutOfBounds)?)?;
        let (array, stride) = layout::open_array(members)?;
        let offset = u64::try_from(finding.offset?).ok().filter(|&offset| offset >= array.offset)?;
        let start = if array.offset > 0 { format!("start at offset {} and ", array.offset) } else { String::new() };
        let element = layout::name_at(members, offset)?;
        Some(format!("that is `{element}`; the elements of `{}` {start}are {stride} bytes apart", array.name))
    }
}

/// Of the three sides of a grid or a workgroup. One that is left open counts as 1.
pub(crate) fn product(sizes: [u32; 3]) -> u64 {
    sizes.iter().fold(1, |all, &size| all.saturating_mul(size.max(1).into()))
}

/// Spells out each number with its type if they are few and have no gaps, so that they are easy to change.
fn zeros(members: &[Member], size: u64) -> String {
    let (mut numbers, plain) = (Vec::<(u64, Number)>::new(), format!("zeros:{size}"));
    if layout::open_array(members).is_some() || size > 8 * MOST_NUMBERS_SPELLED as u64 {
        return plain;
    }
    layout::for_each_number(members, size, &mut |offset, number| numbers.push((offset, number)));
    let end =
        numbers.iter().try_fold(0, |end, &(offset, number)| (offset == end).then(|| end + number::size(number) as u64));
    if end != Some(size) || numbers.len() > MOST_NUMBERS_SPELLED {
        return plain;
    }
    let runs = numbers.chunk_by(|a, b| a.1 == b.1);
    runs.map(|run| format!("{}:{}", number::name(run[0].1), vec!["0"; run.len()].join(",")))
        .collect::<Vec<_>>()
        .join(",")
}

fn abridged(table: &str) -> String {
    let mut lines: Vec<_> = table.lines().take(MOST_ROWS_SHOWN + 1).collect();
    if let Some(last) = lines.get_mut(MOST_ROWS_SHOWN) {
        *last = "... `lanescope reflect` shows the rest";
    }
    lines.join("\n")
}
