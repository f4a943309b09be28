//! The values that users give to specialization constants.

use lanescope_ir::interface::{Catalog, Interface, SpecConstant};

use crate::error::{Error, list};
use crate::number::{self, Class, Number};

/// Whether a module's integer types say what sign their values have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers {
    WithSigns,
    /// As in OpenCL, where a negative value fits a type that is listed as unsigned.
    Signless,
}

/// Turns pairs of an id or name and a value into pairs of an index into the catalog and the value's bits.
pub fn specialize(
    catalog: &Catalog,
    choices: &[(String, String)],
    integers: Integers,
) -> Result<Vec<(usize, u64)>, Error> {
    let mut values: Vec<(usize, u64)> = Vec::new();
    for (key, text) in choices {
        let id = find_id(catalog, key.trim())?;
        if values.iter().any(|&(index, _)| catalog.spec_constants[index].id == id) {
            return Err(Error::new(format!("specialization constant {id} is set twice")));
        }
        for (index, constant) in catalog.spec_constants.iter().enumerate().filter(|(_, constant)| constant.id == id) {
            let bits = parse_constant(text.trim(), constant.number, integers)
                .map_err(|error| error.within(format_args!("specialization constant {}", describe(constant))))?;
            values.push((index, bits));
        }
        let askers = catalog.spec_constants.iter().enumerate().filter(|(_, constant)| constant.tells_of == Some(id));
        values.extend(askers.map(|(index, _)| (index, 1)));
    }
    Ok(values)
}

/// About the constants that should have been set.
pub(crate) fn warnings(interface: &Interface) -> impl Iterator<Item = Error> {
    let divided = interface.divided_constants.iter().map(|id| {
        Error::new(format!("specialization constant {id} is not set, and has different defaults in different places"))
            .with_help(format!("a `local_size_x_id` has its own default, which is usually 1; use --spec {id}=VALUE"))
    });
    unset_warning(interface).into_iter().chain(divided)
}

/// Metal makes such constants 0, where a device would refuse the kernel or give it any value.
fn unset_warning(interface: &Interface) -> Option<Error> {
    let message = match (&interface.unset_constants[..], list(interface.unset_constants.iter().map(describe))) {
        ([], _) => return None,
        ([_], name) => format!("function constant {name} is not set, so it is 0"),
        (_, names) => format!("function constants {names} are not set, so they are 0"),
    };
    Some(Error::new(message).with_help(format!("use --spec {}=VALUE", interface.unset_constants[0].id)))
}

fn find_id(catalog: &Catalog, key: &str) -> Result<u32, Error> {
    let number = number::parse(key, Number::U32).ok();
    let fits = |constant: &&SpecConstant| number == Some(constant.id.into()) || constant.name.as_deref() == Some(key);
    let settable = || catalog.spec_constants.iter().filter(|constant| constant.tells_of.is_none());
    let matches: Vec<_> = settable().filter(fits).collect();
    match matches[..] {
        [] => {
            let offered = list(settable().map(describe));
            Err(Error::new(format!("the module has no specialization constant `{key}`"))
                .with_help(format!("it has {}", if offered.is_empty() { "none" } else { &offered })))
        }
        [first, ..] if matches.iter().all(|constant| constant.id == first.id) => Ok(first.id),
        _ => Err(Error::new(format!(
            "the name `{key}` is ambiguous: it fits {}",
            list(matches.into_iter().map(describe))
        ))
        .with_help("name the constant by its id")),
    }
}

/// The bits of a value for a constant of this type, which is `None` for a boolean.
pub fn parse_constant(text: &str, number: Option<Number>, integers: Integers) -> Result<u64, Error> {
    let Some(number) = number else {
        return match text {
            "0" | "false" => Ok(0),
            "1" | "true" => Ok(1),
            _ => Err(Error::new(format!("`{text}` is not a boolean")).with_help("use 0 or 1")),
        };
    };
    let signed = number::of(Class::Signed, number::size(number))
        .filter(|_| integers == Integers::Signless && number::class(number) == Class::Unsigned);
    number::parse(text, number).or_else(|error| signed.and_then(|signed| number::parse(text, signed).ok()).ok_or(error))
}

fn describe(constant: &SpecConstant) -> String {
    constant.name.as_ref().map_or_else(|| constant.id.to_string(), |name| format!("{} (`{name}`)", constant.id))
}
