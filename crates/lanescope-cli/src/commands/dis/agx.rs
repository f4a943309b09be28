//! `lanescope dis` for Apple GPU code.

use lanescope_agx::{Code, ListingStyle};

use super::Arguments;
use crate::agx_output::{self, Form};
use crate::failure::Failure;

pub(super) fn print(mut code: Code, arguments: &Arguments) -> Result<(), Failure> {
    if let Some(flag) = arguments.khronos_flag().or(arguments.style.map(|_| "--style")) {
        return Err(Failure::usage(format!("{flag} shapes a listing of SPIR-V, and this is Apple GPU code")));
    }
    if let Some(name) = &arguments.function {
        code.select(name)?;
    }
    let style = ListingStyle { comments: arguments.comment || arguments.demangle, colour: arguments.colour() };
    agx_output::print(&code, Form { stats: arguments.stats, json: arguments.json, style }, &arguments.output)
}
