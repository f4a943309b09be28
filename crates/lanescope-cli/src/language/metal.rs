//! Metal on the command line.

use lanescope::Diagnostic;
use lanescope_metal::{DebugInfo, Kernels, Options};

use super::{Compiled, Environment, Job, Purpose};
use crate::failure::Failure;
use crate::terminal;

pub(super) fn compile(Job { units, flags, purpose, kernel }: &Job) -> Result<Compiled, Failure> {
    let (unit, name) = (&units[0], units[0].name());
    if flags.target_env.as_ref().is_some_and(|environment| environment.name.starts_with("vulkan")) {
        let error = Diagnostic::error("Metal cannot be compiled for Vulkan").in_file(name);
        let why = "Metal's pointer casts and recursion need the Kernel flavour of SPIR-V, which Vulkan does not take";
        return Err(error.with_note(why).with_note("leave out --target-env").into());
    }
    let options = Options {
        kernels: match (&kernel.entry, purpose) {
            (Some(entry), _) => Kernels::Named(entry.clone()),
            (None, Purpose::Run { .. } | Purpose::Ir) => Kernels::Only,
            (None, Purpose::Module | Purpose::Tree | Purpose::Kernels) => Kernels::All,
        },
        defines: flags.define.clone(),
        include_folders: flags.include.clone(),
        debug: if flags.debug || purpose.needs_lines() || kernel.optnone { DebugInfo::Lines } else { DebugInfo::Names },
        wants_tree: *purpose == Purpose::Tree,
    };

    let compilation = lanescope_metal::compile(&unit.path, &unit.bytes, &options);
    compilation.diagnostics.iter().for_each(terminal::report);
    if compilation.words.is_none() && compilation.tree.is_none() {
        return Err(Failure::Reported(1));
    }
    if let (Some(words), Some(environment)) = (&compilation.words, &flags.target_env) {
        check_version(&name, words, environment)?;
    }
    let (words, tree) = (compilation.words.unwrap_or_default(), compilation.tree.unwrap_or_default());
    Ok(Compiled { tree, included: compilation.included, ..Compiled::new(name, words) })
}

/// The compiler writes one version of SPIR-V, which suits that one and all later ones.
fn check_version(name: &str, words: &[u32], environment: &Environment) -> Result<(), Diagnostic> {
    let needed = lanescope_spirv::Module::from_words(name, words.to_vec())?.version();
    if needed > environment.target.spirv {
        let message = format!("Metal needs SPIR-V 1.{}, which is more than `{}`", needed.minor, environment.name);
        return Err(Diagnostic::error(message).in_file(name));
    }
    Ok(())
}
