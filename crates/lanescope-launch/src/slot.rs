//! How users name what they bind.

use std::fmt::{self, Display};
use std::str::FromStr;

use lanescope_ir::interface::{Count, Holds, Interface, Place, Resource};

use crate::error::{Error, list};

/// `BINDING`, `SET.BINDING`, an argument's index or a name from the source, each with an optional `[INDEX]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    target: Target,
    element: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Target {
    /// A binding in set 0, or an argument.
    Number(u32),
    Binding {
        set: u32,
        binding: u32,
    },
    Name(String),
}

impl FromStr for Slot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text.trim()).ok_or_else(|| {
            Error::new(format!("`{text}` is not a slot")).with_help(
                "a slot is BINDING, SET.BINDING, an argument's index or a name from the source, with an optional [INDEX]",
            )
        })
    }
}

fn parse(text: &str) -> Option<Slot> {
    // The members of an argument buffer have names such as `args.layers[2].bias`.
    let (target, element) = match text.rsplit_once('[').filter(|(_, index)| !index.contains("].")) {
        Some((target, index)) => (target, Some(index.strip_suffix(']')?.trim().parse().ok()?)),
        None => (text, None),
    };
    let target = if !target.chars().all(|c| c.is_ascii_digit() || c == '.') {
        Target::Name(target.to_owned())
    } else if let Some((set, binding)) = target.split_once('.') {
        Target::Binding { set: set.parse().ok()?, binding: binding.parse().ok()? }
    } else {
        Target::Number(target.parse().ok()?)
    };
    Some(Slot { target, element })
}

impl Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.target {
            Target::Number(number) => write!(f, "{number}")?,
            Target::Binding { set, binding } => write!(f, "{set}.{binding}")?,
            Target::Name(name) => f.write_str(name)?,
        }
        self.element.map_or(Ok(()), |element| write!(f, "[{element}]"))
    }
}

impl Slot {
    /// The index of the resource that this names, and the element within it. No index means the first element.
    pub fn resolve(&self, interface: &Interface) -> Result<(usize, u32), Error> {
        // Each element of an array of Metal's textures or pointers is a resource of its own.
        let whole = Self { target: Target::Name(self.to_string()), element: None };
        if let Some(index) = self.element.and_then(|_| interface.resources.iter().position(|it| whole.names(it))) {
            return Ok((index, 0));
        }
        let index = self.find(interface)?;
        let resource = &interface.resources[index];
        let element = self.element.unwrap_or(0);
        let things = match resource.holds {
            Holds::Bytes => "buffers",
            Holds::Sampler => "samplers",
            Holds::Image(_) | Holds::Combined(_) => "images",
        };
        let holds = match resource.place {
            Place::Binding { count: Count::Unsized, .. } => None,
            Place::Binding { count: Count::Array(length), .. } => {
                (element >= length).then(|| format!("is an array of {length} {things}"))
            }
            _ => (element > 0).then(|| format!("is not an array of {things}")),
        };
        match holds {
            Some(holds) => Err(Error::new(format!("there is no slot `{self}`: {} {holds}", describe(resource)))),
            None => Ok((index, element)),
        }
    }

    fn find(&self, interface: &Interface) -> Result<usize, Error> {
        let all = interface.resources.iter().enumerate();
        let mut matches: Vec<_> = all.filter(|(_, resource)| self.names(resource)).collect();
        prefer(&mut matches, |resource| resource.used || matches!(resource.place, Place::PushReference { .. }));
        if let Target::Name(name) = &self.target {
            prefer(&mut matches, |resource| resource.names.first() == Some(name));
        }
        match matches[..] {
            [(index, _)] => Ok(index),
            [] => Err(Error::new(format!("the module has no slot `{self}`")).with_help(offered(interface))),
            _ => Err(Error::new(format!(
                "the name `{self}` is ambiguous: it fits {}",
                list(matches.iter().map(|(_, resource)| describe(resource)))
            ))
            .with_help("name the slot by its number")),
        }
    }

    fn names(&self, resource: &Resource) -> bool {
        match (&self.target, resource.place) {
            (Target::Name(name), _) => resource.names.contains(name),
            (&Target::Number(number), Place::Binding { set, binding, .. }) => (set, binding) == (0, number),
            (&Target::Number(number), Place::Argument { index, .. } | Place::MetalBuffer { index }) => index == number,
            (&Target::Number(number), Place::Threadgroup { index }) => index == number && resource.names.is_empty(),
            (target, Place::Binding { set, binding, .. }) => *target == Target::Binding { set, binding },
            _ => false,
        }
    }
}

/// Keeps the matches that pass the test, if any does.
fn prefer(matches: &mut Vec<(usize, &Resource)>, test: impl Fn(&Resource) -> bool) {
    if matches.iter().any(|(_, resource)| test(resource)) {
        matches.retain(|(_, resource)| test(resource));
    }
}

fn offered(interface: &Interface) -> String {
    let is_gap = |resource: &Resource| resource.place.is_optional() && resource.names.is_empty() && !resource.used;
    match list(interface.resources.iter().filter(|resource| !is_gap(resource)).map(describe)) {
        slots if slots.is_empty() => "it has nothing to bind".to_owned(),
        slots => format!("it has {slots}"),
    }
}

/// A resource as messages name it, such as "binding 1 (`y`)".
pub fn describe(resource: &Resource) -> String {
    let place = match resource.place {
        Place::Binding { .. } => format!("binding {}", spelling(resource)),
        Place::Argument { index, .. } => format!("argument {index}"),
        Place::MetalBuffer { index } => format!("buffer {index}"),
        Place::Threadgroup { .. } => return format!("the threadgroup argument `{}`", spelling(resource)),
        Place::MetalHandle { .. } | Place::Member { .. } => {
            let kind = match resource.holds {
                Holds::Bytes => "buffer",
                Holds::Sampler => "sampler",
                Holds::Image(_) | Holds::Combined(_) => "texture",
            };
            return format!("the {kind} `{}`", spelling(resource));
        }
        Place::PushConstants { .. } => "the push constants".to_owned(),
        Place::PushReference { offset } => format!("the buffer reference at push offset {offset}"),
    };
    resource.names.first().map_or_else(|| place.clone(), |name| format!("{place} (`{name}`)"))
}

/// A slot that names this resource and no other.
pub fn spelling(resource: &Resource) -> String {
    match resource.place {
        Place::Binding { set: 0, binding: number, .. } | Place::Argument { index: number, .. } => number.to_string(),
        Place::Binding { set, binding, .. } => format!("{set}.{binding}"),
        Place::MetalBuffer { index } => index.to_string(),
        Place::Threadgroup { index } => resource.names.first().cloned().unwrap_or_else(|| index.to_string()),
        Place::PushConstants { .. }
        | Place::PushReference { .. }
        | Place::MetalHandle { .. }
        | Place::Member { .. } => resource.names.first().cloned().unwrap_or_default(),
    }
}
