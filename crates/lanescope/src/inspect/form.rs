//! A launch to start from: what a kernel needs, with data for each slot.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use lanescope_agx::flow::Flow;
use lanescope_agx::{Shader, Stage};
use lanescope_ir::image::ImageType;
use lanescope_ir::interface::{Count, Holds, Interface, Passing, Place, Resource};
use lanescope_ir::reflection::{Dimension, Element, Member};
use lanescope_launch::number::{self, Number};
use lanescope_launch::{Slot, describe, layout, spelling};

use super::fill::{Contents, Guess};
use super::program::{Code, Program};
use super::search::{Grid, search};
use crate::reflect::{self, Constant};
use crate::{AgxCode, Diagnostic, ir};

const MOST_GUESSED_BYTES: u64 = 16 << 20;
/// A larger block gets one field for all its data.
const MOST_FIELD_BYTES: u64 = 256;
const MOST_BUFFERS_IN_ARRAY: u32 = 64;
/// What a launch gets that binds none.
const DEFAULT_SAMPLER: &str = "sampler:linear,clamp";

#[derive(Debug)]
pub struct Form {
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
    /// Whether the launch decides that size.
    pub is_size_open: bool,
    pub slots: Vec<FormSlot>,
    pub constants: Vec<Constant>,
}

#[derive(Clone, Debug)]
pub struct FormSlot {
    /// As `--bind` takes it. The push constants have none.
    pub slot: Option<String>,
    pub title: String,
    /// Its members, each with its type.
    pub layout: String,
    pub is_writable: bool,
    pub data: String,
    /// For an image that has a sampler of its own, the slot's second data.
    pub sampler: Option<String>,
    /// For a small block, each number that the data lists.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Padding has none, and neither has what the launch fills in.
    pub name: Option<String>,
    pub type_name: &'static str,
}

/// What a kernel asks for, whatever it was made from.
#[derive(Debug)]
struct Needs {
    workgroup_size: [u32; 3],
    wants: Vec<Want>,
    constants: Vec<Constant>,
}

#[derive(Debug)]
pub(super) struct Want {
    slot: Option<String>,
    resource: Resource,
    title: String,
    members: Vec<Member>,
    is_writable: bool,
    /// For an argument buffer, the offsets of the members that are slots of their own.
    held: Vec<u64>,
}

impl Program<'_> {
    /// Changes whenever the kernel needs another form.
    pub fn signature(&self) -> Result<u64, Diagnostic> {
        let mut hasher = DefaultHasher::new();
        format!("{:?} {:?}", self.one_kernel().entry, self.needs()?).hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// The data suits the grid that is given, and what is not given is chosen.
    pub fn form(&self, groups: Option<[u32; 3]>, workgroup_size: Option<[u32; 3]>) -> Result<Form, Diagnostic> {
        let Needs { workgroup_size: stated, wants, constants } = self.needs()?;
        let is_size_open = stated == Interface::OPEN_SIZE;
        let size = if is_size_open { workgroup_size } else { Some(stated) };
        let (Grid { groups, workgroup_size }, slots) = search(self, &wants, groups, size);
        Ok(Form { groups, workgroup_size, is_size_open, slots, constants })
    }

    fn needs(&self) -> Result<Needs, Diagnostic> {
        let choice = self.one_kernel();
        let module = match &self.code {
            Code::Spirv(module) => module,
            Code::Agx(AgxCode(code)) => return Ok(Needs::of_code(code, choice.entry.as_deref())),
        };
        let inner = ir::reflect(module, &choice)?;
        let wants = Want::all(&inner.interface, |index| {
            let block = inner.blocks.iter().filter(|block| block.resource == index).min_by_key(|block| !block.used)?;
            let is_pointed_to = inner.interface.resources[index].place.passing() == Some(Passing::Buffer);
            Some((if is_pointed_to { opened(&block.members) } else { block.members.clone() }, block.is_writable))
        });
        let constants = inner.constants.iter().map(Constant::new).chain(self.overrides.iter().cloned()).collect();
        Ok(Needs { workgroup_size: inner.interface.workgroup_size, wants, constants })
    }
}

impl Needs {
    fn of_code(code: &lanescope_agx::Code, entry: Option<&str>) -> Self {
        let mut interfaces = code.shaders.iter().filter_map(|shader| Some(&shader.kernel.as_ref()?.interface));
        if let Some(interface) = interfaces.find(|interface| Some(interface.entry.as_str()) == entry) {
            let wants = Want::all(interface, |_| None);
            return Self { workgroup_size: interface.workgroup_size, wants, constants: Vec::new() };
        }
        let runs = |shader: &&Shader| !matches!(shader.stage, Some(Stage::Vertex | Stage::Fragment));
        let functions = code
            .shaders
            .iter()
            .filter(runs)
            .take(1)
            .flat_map(|shader| shader.functions.iter().map(move |it| (shader, it)));
        let mut inputs: Vec<_> = functions.flat_map(|(shader, function)| Flow::of(shader, function).inputs).collect();
        let mut seen = HashSet::new();
        // A uniform that is only read gets a warning if it is not bound, and may be one that a prolog fills.
        inputs.retain(|input| input.is_address && seen.insert(input.slot.clone()));
        let wants = inputs.into_iter().map(|input| {
            let place = Place::MetalBuffer { index: 0 };
            let resource = Resource { used: true, ..Resource::new(place, Vec::new(), None) };
            let members = untyped(&resource);
            Want {
                title: format!("the buffer at {}", input.slot),
                slot: Some(input.slot),
                resource,
                members,
                is_writable: true,
                held: Vec::new(),
            }
        });
        Self { workgroup_size: Interface::OPEN_SIZE, wants: wants.collect(), constants: Vec::new() }
    }
}

impl Want {
    /// `block` gives a resource's members and whether it is writable, if those are known.
    fn all(interface: &Interface, block: impl Fn(usize) -> Option<(Vec<Member>, bool)>) -> Vec<Self> {
        let is_wanted = |it: &Resource| it.used || matches!(it.place, Place::PushReference { .. });
        let mut held = vec![Vec::new(); interface.resources.len()];
        for resource in &interface.resources {
            if let Place::Member { holder, offset } = resource.place {
                held[holder as usize].push(u64::from(offset));
            }
        }
        let mut wants = Vec::new();
        for (index, resource) in interface.resources.iter().enumerate().filter(|(_, it)| is_wanted(it)) {
            let known = block(index).filter(|(members, _)| !members.is_empty());
            let (members, is_writable) = known.unwrap_or_else(|| (untyped(resource), true));
            let resolves =
                |name: &&String| name.parse().and_then(|slot: Slot| slot.resolve(interface)) == Ok((index, 0));
            // The last name of a block is that of its only member, but that of a texture is its number.
            let mut names = resource.names.iter().filter(resolves);
            let name = if resource.holds == Holds::Bytes { names.next_back() } else { names.next() };
            let name = name.cloned().unwrap_or_else(|| spelling(resource));
            let slots = match resource.place {
                Place::PushConstants { .. } => vec![None],
                Place::Binding { count: Count::Array(length), .. } => {
                    (0..length.min(MOST_BUFFERS_IN_ARRAY)).map(|element| Some(format!("{name}[{element}]"))).collect()
                }
                Place::Binding { count: Count::Unsized, .. } => vec![Some(format!("{name}[0]"))],
                _ => vec![Some(name)],
            };
            let is_writable = match resource.holds {
                Holds::Bytes => is_writable && !resource.place.is_local() && fixed_size(resource).is_none(),
                // Only Vulkan tells the images that can be written from the others.
                Holds::Image(ty) => ty.is_storage || !matches!(resource.place, Place::Binding { .. }),
                Holds::Combined(_) | Holds::Sampler => false,
            };
            wants.extend(slots.into_iter().map(|slot| Self {
                slot,
                resource: resource.clone(),
                title: describe(&Resource { names: Vec::new(), ..resource.clone() }),
                members: members.clone(),
                is_writable,
                held: held[index].clone(),
            }));
        }
        wants
    }

    pub(super) fn is_local(&self) -> bool {
        self.resource.place.is_local()
    }

    /// Whether it is an image with rows, which a kernel most likely covers with a grid of two dimensions.
    pub(super) fn has_rows(&self) -> bool {
        self.resource.holds.image().is_some_and(|ty| ty.sides() > 1)
    }

    pub(super) fn filled(&self, seed: usize, guess: Guess) -> FormSlot {
        let holds = self.resource.holds;
        if holds == Holds::Bytes {
            return self.filled_buffer(seed, guess);
        }
        let (names, is_writable) = (&self.resource.names, self.is_writable);
        let contents = Contents { names, members: &[], size: 0, is_writable, seed };
        FormSlot {
            slot: self.slot.clone(),
            title: self.title.clone(),
            layout: holds.image().map_or("sampler".to_owned(), ImageType::description),
            is_writable,
            data: holds.image().map_or(DEFAULT_SAMPLER.to_owned(), |ty| contents.image(ty, guess)),
            sampler: matches!(holds, Holds::Combined(_)).then(|| DEFAULT_SAMPLER.to_owned()),
            fields: Vec::new(),
        }
    }

    fn filled_buffer(&self, seed: usize, guess: Guess) -> FormSlot {
        let Self { resource, members, is_writable, .. } = self;
        let stride = layout::open_array(members).map(|(_, stride)| stride.max(1));
        let elements = guess.elements.min(MOST_GUESSED_BYTES / stride.unwrap_or(1));
        let size = fixed_size(resource).unwrap_or_else(|| layout::size_with(members, elements).max(1));
        let contents = Contents { names: &resource.names, members, size, is_writable: *is_writable, seed };
        let data = if resource.place.is_local() { format!("local:{size}") } else { contents.data(guess) };
        let has_fields = stride.is_none() && size <= MOST_FIELD_BYTES;
        let numbers = if has_fields { contents.numbers() } else { Vec::new() };
        let mut end = 0;
        let fields = numbers.into_iter().map(|(name, number)| {
            let is_held = self.held.contains(&(end & !7));
            end += number::size(number) as u64;
            Field { name: name.filter(|_| !is_held), type_name: number::name(number) }
        });
        let declared =
            reflect::members(members).into_iter().map(|member| format!("{} {}", member.type_name, member.name));
        FormSlot {
            slot: self.slot.clone(),
            title: self.title.clone(),
            layout: declared.collect::<Vec<_>>().join("; "),
            is_writable: *is_writable,
            data,
            sampler: None,
            fields: fields.collect(),
        }
    }
}

fn fixed_size(resource: &Resource) -> Option<u64> {
    match resource.place {
        Place::PushConstants { size } | Place::Argument { passing: Passing::Value { size, .. }, .. } => {
            Some(size.into())
        }
        _ => None,
    }
}

/// In C, a closing array of one element stands for one of any length.
fn opened(members: &[Member]) -> Vec<Member> {
    let mut members = members.to_vec();
    if let Some(Member { arrays, size, .. }) = members.last_mut()
        && let Some(array) = arrays.first_mut().filter(|array| array.length == Some(1))
    {
        (array.length, *size) = (None, 0);
    }
    members
}

/// Machine code knows at most the type of a resource's numbers.
fn untyped(resource: &Resource) -> Vec<Member> {
    let element = resource.element.unwrap_or(Number::U32);
    vec![Member {
        name: resource.names.first().cloned().unwrap_or_default(),
        type_name: format!("{}[]", number::name(element)),
        offset: 0,
        size: 0,
        arrays: vec![Dimension { length: None, stride: number::size(element) as u64 }],
        element: Element::Numbers(element, Vec::new()),
    }]
}
