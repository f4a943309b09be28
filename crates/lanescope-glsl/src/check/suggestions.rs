//! The errors for names that mean nothing, with what may have been meant.

use super::scopes::Meaning;
use super::{Checker, Fault, Name, Site};
use crate::builtins;
use crate::parse::words::{self, Gate};

impl Checker<'_> {
    pub(super) fn unknown_variable(&self, name: Name) -> Fault {
        let text = self.text(name.symbol);
        if builtins::function(text).is_some() {
            return self.error(name.at, format!("`{text}` is a function, not a variable"));
        }
        let own = self.visible_names(|meaning| matches!(meaning, Meaning::Variable(_) | Meaning::Member(..)));
        self.unknown(name, name.at.into(), "is not declared", own.chain(builtins::variable_names()))
    }

    pub(crate) fn unknown_type(&self, name: Name) -> Fault {
        let own = self.visible_names(|meaning| matches!(meaning, Meaning::Type(_)));
        self.unknown(name, name.at.into(), "is not a type", own.chain(words::type_names()))
    }

    pub(super) fn unknown_function(&self, name: Name, site: Site) -> Fault {
        let own = self.visible_names(|meaning| matches!(meaning, Meaning::Function | Meaning::Type(_)));
        let known = own.chain(builtins::function_names().map(str::to_owned)).chain(words::type_names());
        self.unknown(name, site, "is not a function that is declared before this call", known)
    }

    fn visible_names(&self, is_wanted: fn(Meaning) -> bool) -> impl Iterator<Item = String> {
        let wanted = self.scopes.visible().filter(move |&(_, meaning)| is_wanted(meaning));
        wanted.map(|(symbol, _)| self.text(symbol).to_owned())
    }

    fn unknown(&self, name: Name, site: Site, complaint: &str, known: impl Iterator<Item = String>) -> Fault {
        let text = self.text(name.symbol);
        if self.scopes.is_excused(name.symbol) {
            return Fault::ALREADY_REPORTED;
        }
        if let (_, Gate::ElseName(feature)) = words::classify(text) {
            return self.lacking(feature, site, &format!("`{text}`"));
        }
        let note = foreign_name(text).map(str::to_owned).or_else(|| did_you_mean(text, known));
        self.error(site, format!("`{text}` {complaint}")).notes(note)
    }
}

/// A note with the nearest of the known names, if one is near.
pub(super) fn did_you_mean(text: &str, known: impl Iterator<Item = impl AsRef<str>>) -> Option<String> {
    let known: Vec<_> = known.collect();
    lanescope_source::nearest(text, known.iter().map(AsRef::as_ref)).map(|near| format!("did you mean `{near}`?"))
}

/// Why a name that is known elsewhere is not known here.
fn foreign_name(text: &str) -> Option<&'static str> {
    const VENDORS: [&str; 7] = ["NV", "AMD", "ARB", "ARM", "QCOM", "INTEL", "EXT"];
    const OF_GRAPHICS: [&str; 6] = ["gl_Frag", "gl_Position", "gl_Vertex", "gl_Instance", "gl_Point", "gl_FrontFacing"];
    if VENDORS.iter().any(|vendor| text.strip_suffix(vendor).is_some_and(|rest| rest.ends_with(char::is_lowercase))) {
        return Some("it may belong to a vendor's extension that is not supported");
    }
    if OF_GRAPHICS.iter().any(|start| text.starts_with(start)) {
        return Some("it belongs to the graphics stages, and this is a compute shader");
    }
    Some(match text {
        "float2" | "float3" | "float4" => "GLSL's vectors of floats are `vec2`, `vec3` and `vec4`",
        "int2" | "int3" | "int4" => "GLSL's vectors of integers are `ivec2`, `ivec3` and `ivec4`",
        "uint2" | "uint3" | "uint4" => "GLSL's vectors of unsigned integers are `uvec2`, `uvec3` and `uvec4`",
        "lerp" => "GLSL calls it `mix`",
        "frac" => "GLSL calls it `fract`",
        "rsqrt" => "GLSL calls it `inversesqrt`",
        "atan2" => "GLSL calls it `atan`",
        "saturate" => "write `clamp(value, 0.0, 1.0)`",
        _ => return None,
    })
}
