//! Why no overload was chosen.

use super::{Call, Failure, Misfit, Object};
use crate::check::Checker;
use crate::check::declare::Receiver;
use crate::check::report::with_step;
use crate::fault::{Fault, FaultKind};

impl<'a> Checker<'a> {
    pub(in crate::check) fn explain(&self, failure: Failure, call: &Call<'_, 'a>) -> Fault {
        let name = self.name(call.name);
        let types: Vec<_> = call.arguments.iter().map(|argument| self.spell_operand(argument)).collect();
        let misfits = match failure {
            Failure::Ambiguous(tied) => {
                let fault =
                    Fault::wrong(call.span, format!("the call of `{name}` with `({})` is ambiguous", types.join(", ")));
                let places = tied.iter().filter_map(|candidate| candidate.member.span);
                return places.fold(fault, |fault, at| with_step(fault, at, || "this one fits".to_owned()));
            }
            Failure::NoneFits(misfits) => misfits,
        };
        let is_lack =
            |(_, misfit): &&(_, Misfit)| matches!(misfit, Misfit::Fault(fault) if fault.kind == FaultKind::Unsupported);
        if let Some((_, Misfit::Fault(fault))) = misfits.iter().find(is_lack) {
            return fault.clone();
        }
        if let [(Some(declared), misfit)] = &misfits[..] {
            return match misfit {
                // The declaration is at fault, and has been reported.
                Misfit::Fault(fault) if self.report.has(fault) => fault.clone(),
                _ => Fault::wrong(
                    call.span,
                    format!("`{name}` cannot be called here: {}", self.spell_misfit(misfit, call)),
                )
                .with_place(*declared, "declared here"),
            };
        }
        let fault = Fault::wrong(call.span, format!("no overload of `{name}` takes `({})`", types.join(", ")));
        misfits.iter().fold(fault, |fault, (at, misfit)| match at {
            Some(at) => with_step(fault, *at, || self.spell_misfit(misfit, call)),
            None => fault,
        })
    }

    fn spell_misfit(&self, misfit: &Misfit, call: &Call<'_, 'a>) -> String {
        match *misfit {
            Misfit::Count { least, most } => {
                let count = if least == most { most.to_string() } else { format!("{least} to {most}") };
                format!(
                    "it takes {count} argument{}, not {}",
                    if count == "1" { "" } else { "s" },
                    call.arguments.len()
                )
            }
            Misfit::Argument { index, wanted } => {
                format!("for argument {}, {}", index + 1, self.why_not_convertible(&call.arguments[index], wanted))
            }
            Misfit::Object(function) => match (self.functions[function].receiver, call.object) {
                (Receiver::Method(..), Object::None) => "it needs an object".to_owned(),
                (Receiver::Method(class, qualifiers), object) => {
                    let object = if let Object::Given(object) = object { object } else { &call.arguments[0] };
                    let wanted =
                        self.spell_qualified(crate::program::Qualified { ty: self.classes[class].ty, qualifiers });
                    let given =
                        self.operand_type(object).map(|ty| self.spell_qualified(ty.placed())).unwrap_or_default();
                    format!("it is a method of `{wanted}`, and the object is `{given}`")
                }
                _ => "it is not for thread memory".to_owned(),
            },
            Misfit::Fault(ref fault) => fault.message.clone(),
        }
    }
}
