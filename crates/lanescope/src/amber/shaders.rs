//! Compiles the shader of each pipeline, and moves the lines of one that stands in the script to their places there.

use std::collections::HashMap;
use std::sync::Arc;

use lanescope_glsl::Source;
use lanescope_ir::reflection::Reflection;
use lanescope_launch::number::{self, Value};
use lanescope_spirv::Version;

use super::syntax::{Language, Pipeline, Shader, Text};
use super::{MAX_TEXT_BYTES, Script};
use crate::front::{DebugInfo, Request};
use crate::inspect::detect;
use crate::run::Finding;
use crate::{Diagnostic, KernelChoice, Module, Place, ir};

/// A pipeline's kernel.
#[derive(Debug)]
pub(super) struct Kernel {
    pub module: Arc<Module>,
    pub choice: KernelChoice,
    pub reflection: Reflection,
    pub lines: Lines,
}

/// The name under which a shader is compiled, and how many lines of that file come before it.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub file: String,
    pub before: u32,
}

/// The shader, and what of the pipeline its module depends on.
type Key = (usize, Option<String>, Vec<(u32, u64)>);

/// Gives the warnings too.
pub(super) fn compile_all(script: &Script) -> Result<(Vec<Kernel>, Vec<Diagnostic>), Vec<Diagnostic>> {
    let (mut modules, mut kernels, mut warnings) = (HashMap::<Key, Arc<Module>>::new(), Vec::new(), Vec::new());
    for pipeline in &script.declared.pipelines {
        let shader = &script.declared.shaders[pipeline.shader];
        let lines = match &shader.text {
            &Text::Inline(_, before) => Lines { file: script.source.name().to_owned(), before },
            Text::File(name) => Lines { file: script.path_of(name), before: 0 },
        };
        let overrides = pipeline.constants.iter().filter(|_| shader.language == Language::Wgsl);
        let key = (pipeline.shader, pipeline.entry.clone(), overrides.map(|(id, value)| (*id, value.bits())).collect());
        if !modules.contains_key(&key) {
            let (module, said) = compile(script, shader, pipeline, &lines);
            let Some(module) = module else { return Err(said) };
            warnings.extend(said);
            modules.insert(key.clone(), Arc::new(module));
        }
        let kernel = Kernel::new(Arc::clone(&modules[&key]), pipeline, lines.clone());
        kernels.push(kernel.map_err(|error| vec![lines.shifted(error)])?);
    }
    Ok((kernels, warnings))
}

fn compile(script: &Script, shader: &Shader, pipeline: &Pipeline, lines: &Lines) -> (Option<Module>, Vec<Diagnostic>) {
    let text = match &shader.text {
        Text::Inline(span, _) => script.source.text()[span.start..span.end].into(),
        Text::File(name) => match script.read_file(name, MAX_TEXT_BYTES as u64) {
            Ok(bytes) => bytes,
            Err(error) => return (None, vec![error]),
        },
    };
    let language = match shader.language {
        Language::Glsl => detect::Language::Glsl,
        Language::Metal => detect::Language::Metal,
        Language::Wgsl => detect::Language::Wgsl,
        Language::Assembly | Language::Words => {
            return match read_spirv(&lines.file, &text, shader) {
                Ok(module) => (Some(module), Vec::new()),
                Err(error) => (None, vec![lines.shifted(error)]),
            };
        }
    };
    let version = shader.version.filter(|_| shader.language != Language::Metal);
    let (target, units) =
        (version.map(|version| format!("spirv1.{}", version.minor)), [Source::new(&lines.file, text)]);
    let overrides: Vec<_> = pipeline.constants.iter().map(|(id, value)| (id.to_string(), value.to_string())).collect();
    let request = Request {
        target: target.as_deref(),
        entry: pipeline.entry.as_deref(),
        overrides: &overrides,
        debug: DebugInfo::Lines,
        ..Request::new(language, &units)
    };
    let (module, product) = request.compile_to_module();
    (module, product.diagnostics.into_iter().map(|diagnostic| lines.shifted(diagnostic)).collect())
}

/// A listing that states no version gets the lowest in which it is valid, which the most devices take.
fn read_spirv(name: &str, text: &[u8], shader: &Shader) -> Result<Module, Diagnostic> {
    let mut module = lanescope_spirv::read(name, text)?;
    match shader.version {
        _ if shader.language != Language::Assembly => {}
        Some(version) => module = module.with_version(version),
        None if lanescope_source::encoding::decode(text).contains("; Version:") => {}
        None => {
            for minor in [0, 3, 4, 5, 6] {
                module = module.with_version(Version::new(1, minor));
                if lanescope_spirv::validate(&module, None).is_ok() {
                    break;
                }
            }
        }
    }
    Ok(Module::new(module))
}

impl Kernel {
    fn new(module: Arc<Module>, pipeline: &Pipeline, lines: Lines) -> Result<Self, Diagnostic> {
        lanescope_spirv::check_structure(&module.0)?;
        let catalog = ir::catalog(&module.0)?;
        // As in Vulkan, a constant that the module lacks may be set, and one that it has takes the bits.
        let text = |&(id, value): &(u32, Value)| {
            let value = match catalog.spec_constants.iter().find(|constant| constant.id == id)?.number {
                None => return Some((id.to_string(), u8::from(value.bits() != 0).to_string())),
                Some(own) if number::size(own) == number::size(value.number()) => Value::new(own, value.bits()),
                Some(own) => value.converted(own).unwrap_or(value),
            };
            Some((id.to_string(), value.to_string()))
        };
        let mut choice = KernelChoice {
            entry: pipeline.entry.clone().or_else(|| catalog.entries.iter().find(|&name| name == "main").cloned()),
            constants: pipeline.constants.iter().filter_map(text).collect(),
            workgroup_size: pipeline.workgroup_size,
            ..KernelChoice::default()
        };
        if choice.entry.is_none() && catalog.entries.len() > 1 {
            let error = Diagnostic::error(format!(
                "the shader has several kernels: {}",
                lanescope_launch::list(catalog.entries)
            ));
            return Err(error.in_file(&lines.file).with_note("choose one with `ATTACH shader ENTRY_POINT name`"));
        }
        let reflection = ir::reflect(&module, &choice)?;
        choice.workgroup_size = Some(reflection.interface.workgroup_size.map(|size| size.max(1)));
        Ok(Self { module, choice, reflection, lines })
    }
}

impl Lines {
    pub(super) fn shifted(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        for label in diagnostic.labels.iter_mut().filter(|label| label.file == self.file) {
            if let Place::Line(line) | Place::Columns { line, .. } = &mut label.place {
                *line = line.saturating_add(self.before);
            }
        }
        diagnostic
    }

    pub(super) fn shift(&self, finding: &mut Finding) {
        finding.diagnostic = self.shifted(finding.diagnostic.clone());
        for site in std::iter::once(&mut finding.site).chain(&mut finding.other) {
            let calls = site.calls.iter_mut().map(|call| (&call.file, &mut call.line));
            for (file, line) in calls.chain([(&site.file, &mut site.line)]) {
                if file.as_ref() == Some(&self.file) {
                    *line = line.map(|line| line.saturating_add(self.before));
                }
            }
        }
    }
}
