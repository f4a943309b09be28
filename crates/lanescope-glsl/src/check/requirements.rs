//! What a construct needs of the version, the extensions and the target.

use lanescope_source::preprocess::{Location, Symbol};
use lanescope_spirv::Version;

use super::summary::Holds;
use super::{Checked, Checker, Fault, Site};
use crate::extension::{Extension, ExtensionSet};
use crate::features::{self, Feature, NEVER};
use crate::options::Target;
use crate::preprocess::Directive;
use crate::tree::{Modes, Scalar, TypeId};

const MODE_PRAGMAS: [(&str, Modes); 6] = [
    ("use_storage_buffer", Modes::STORAGE_BUFFER),
    ("use_vulkan_memory_model", Modes::VULKAN_MEMORY_MODEL),
    ("use_variable_pointers", Modes::VARIABLE_POINTERS),
    ("use_replicated_composites", Modes::REPLICATED_COMPOSITES),
    ("shader_64bit_indexing", Modes::WIDE_INDICES),
    ("promote_uint32_indices", Modes::PROMOTED_INDICES),
];

impl Checker<'_> {
    pub(crate) fn directive(&mut self, directive: &Directive, at: Location) {
        match directive {
            Directive::Extensions { enabled, warned } => {
                self.check_targets(*enabled, *warned, at).unwrap_or_else(|fault| self.report(fault));
                (self.extensions, self.warned_extensions) = (*enabled, *warned);
            }
            Directive::Pragma(words) => self.pragma(words, at).unwrap_or_else(|fault| self.report(fault)),
        }
    }

    /// Some extensions cannot even be turned on for an early version of SPIR-V.
    fn check_targets(&mut self, enabled: ExtensionSet, warned: ExtensionSet, at: Location) -> Checked<()> {
        const LATE: [(Extension, u8); 3] = [
            (Extension::ExtRayTracing, 4),
            (Extension::NvCooperativeMatrix2, 6),
            (Extension::NvCooperativeMatrixDecodeVector, 6),
        ];
        for (extension, minor) in LATE {
            if enabled.contains(extension) && !warned.contains(extension) && !self.extensions.contains(extension) {
                self.require_spirv(minor, at, extension.name())?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn has(&self, feature: &Feature) -> bool {
        feature.is_in(self.unit.language, self.extensions)
    }

    /// `what` is the subject of the message.
    #[inline]
    pub(crate) fn require(&mut self, feature: &Feature, site: impl Into<Site>, what: &str) -> Checked<()> {
        if !self.has(feature) {
            return Err(self.lacking(feature, site.into(), what));
        }
        if self.warned_extensions.intersects(feature.extensions) {
            self.warn_of_extension(feature, site.into(), what);
        }
        Ok(())
    }

    /// For a built-in function or variable.
    pub(super) fn require_for_name(&mut self, feature: &Feature, site: Site, name: Symbol) -> Checked<()> {
        if self.has(feature) && !self.warned_extensions.intersects(feature.extensions) {
            return Ok(());
        }
        self.require(feature, site, &format!("`{}`", self.text(name)))
    }

    /// Without a target, this raises the one that the unit gets.
    pub(super) fn require_spirv(&mut self, minor: u8, site: impl Into<Site>, what: &str) -> Checked<()> {
        let needed = Version::new(1, minor);
        if let Some(target) = self.options.target.filter(|target| target.spirv < needed) {
            let message = format!("{what} needs SPIR-V {needed}, but the target is SPIR-V {}", target.spirv);
            let cure = format!("pass `--target-env vulkan{}`", Target::lowest_for(needed).vulkan);
            return Err(self.error(site, message).note(cure));
        }
        self.prefer_spirv(minor);
        Ok(())
    }

    /// For what glslang takes at any target, though the module is valid only from this version on.
    pub(super) fn prefer_spirv(&mut self, minor: u8) {
        self.unit.needs_spirv = self.unit.needs_spirv.max(Version::new(1, minor));
    }

    pub(super) fn use_vulkan_memory_model(&mut self) {
        self.unit.modes |= Modes::VULKAN_MEMORY_MODEL;
        self.unit.processes.push("use-vulkan-memory-model");
        self.prefer_spirv(3);
    }

    /// Whether the extensions allow arithmetic on the scalar, and not just its storage.
    #[inline]
    pub(super) fn computes_with(&self, scalar: Scalar) -> bool {
        self.lacks_arithmetic(TypeId::scalar(scalar)).is_none()
    }

    /// Refuses a type that holds an 8- or 16-bit scalar which may only be stored.
    #[inline(always)]
    pub(super) fn require_arithmetic(&self, ty: TypeId, site: impl Into<Site>, what: &str) -> Checked<()> {
        if ty.is_common() { Ok(()) } else { self.require_narrow_arithmetic(ty, site.into(), what) }
    }

    #[inline(never)]
    fn require_narrow_arithmetic(&self, ty: TypeId, site: Site, what: &str) -> Checked<()> {
        match self.lacks_arithmetic(ty) {
            Some((scalars, feature)) => Err(self.lacking(feature, site, &format!("{what} of {scalars}"))),
            None => Ok(()),
        }
    }

    #[inline]
    fn lacks_arithmetic(&self, ty: TypeId) -> Option<(&'static str, &'static Feature)> {
        const NARROW: [(Holds, &str, &Feature); 3] = [
            (Holds::FLOAT16, "16-bit floats", &features::FLOAT16),
            (Holds::INT16, "16-bit integers", &features::INT16),
            (Holds::INT8, "8-bit integers", &features::INT8),
        ];
        let holds = self.summary(ty).holds;
        let lacking = NARROW.into_iter().find(|&(narrow, _, feature)| holds.contains(narrow) && !self.has(feature));
        lacking.map(|(_, scalars, feature)| (scalars, feature))
    }

    #[cold]
    pub(super) fn lacking(&self, feature: &Feature, site: Site, what: &str) -> Fault {
        let suffix = if self.unit.language.is_es { " es" } else { "" };
        let since = feature.since(self.unit.language);
        let version = (since != NEVER).then(|| format!("`#version {since}{suffix}`"));
        // The narrowest of the extensions comes last.
        let narrowest = feature.extensions.iter().max_by_key(|extension| !extension.is_second_choice());
        match (version, narrowest.map(Extension::name)) {
            (Some(version), None) => self.error(site, format!("{what} needs {version}")),
            (version, Some(extension)) => self
                .error(site, format!("{what} needs the extension {extension}"))
                .note(format!("add `#extension {extension} : require`"))
                .notes(version.map(|version| format!("or use {version}"))),
            (None, None) => self.error(site, format!("{what} does not exist in GLSL ES")),
        }
    }

    #[cold]
    fn warn_of_extension(&mut self, feature: &Feature, site: Site, what: &str) {
        let quiet = self.extensions.iter().filter(|&it| !self.warned_extensions.contains(it)).collect::<Vec<_>>();
        let warned = feature.extensions.iter().find(|&it| self.warned_extensions.contains(it));
        if let Some(extension) = warned.filter(|_| !feature.is_in(self.unit.language, ExtensionSet::of(&quiet))) {
            self.warn(site, format!("{what} uses the extension {}", extension.name()));
        }
    }

    fn pragma(&mut self, words: &[Symbol], at: Location) -> Checked<()> {
        let words: Vec<&str> = words.iter().map(|&word| self.tree.names.text(word)).collect();
        match words[..] {
            [name, ref rest @ ..] if let Some(&(_, mode)) = MODE_PRAGMAS.iter().find(|row| row.0 == name) => {
                self.refuse_if(!rest.is_empty(), at, &format!("nothing may follow `#pragma {name}`"))?;
                match mode {
                    Modes::VULKAN_MEMORY_MODEL => self.use_vulkan_memory_model(),
                    Modes::VARIABLE_POINTERS => {
                        self.require_spirv(3, at, "`#pragma use_variable_pointers`")?;
                        self.unit.processes.push("use-variable-pointers");
                    }
                    _ => {}
                }
                self.unit.modes |= mode;
            }
            [name @ "glslang_binary_double_output", ..] => {
                return Err(self.error(at, format!("`#pragma {name}` is not supported")));
            }
            ["STDGL"] => return Err(self.error(at, "`#pragma STDGL` needs something after it")),
            ["optimize" | "debug", "(", _, ")"] => {}
            [name @ ("optimize" | "debug"), ..] => {
                return Err(self.error(at, format!("expected `#pragma {name}(on)` or `#pragma {name}(off)`")));
            }
            // The specification has other pragmas ignored.
            _ => {}
        }
        Ok(())
    }
}
