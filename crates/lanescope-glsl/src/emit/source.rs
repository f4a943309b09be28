//! What a module says about its source: language, text, flags and lines.

use lanescope_source::preprocess::{Location, Position};
use lanescope_spirv::Version;
use lanescope_spirv::spec::SourceLanguage;

use super::Emitter;
use super::module::{FunctionIndex, Id, Line};
use crate::options::{DebugInfo, Options, Target};
use crate::tree::Unit;

impl Emitter<'_> {
    pub(super) fn describe_source(&mut self, options: &Options, target: Target) {
        let language = if self.unit.language.is_es { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        let version = self.unit.language.version;
        match self.debug {
            DebugInfo::None => return,
            DebugInfo::Names => self.module.source(language, version, None),
            DebugInfo::Lines => {
                for (name, text) in self.tree.sources.files() {
                    let file = self.module.string(name);
                    self.module.source(language, version, Some((file, text)));
                }
            }
            DebugInfo::Full => self.describe_fully(language, options, target),
        }
        for extension in &self.unit.extensions {
            self.module.source_extension(extension);
        }
    }

    /// Gives the instructions to come this place.
    #[inline]
    pub(super) fn locate(&mut self, at: Location) {
        self.module.at = at;
        if matches!(self.debug, DebugInfo::Lines | DebugInfo::Full) {
            self.move_line(at);
        }
    }

    pub(super) fn locate_function(&mut self, function: FunctionIndex, at: Location) {
        self.locate(at);
        if matches!(self.debug, DebugInfo::Lines | DebugInfo::Full)
            && let Some(position) = self.tree.sources.position(at)
        {
            let file = self.file(position).unwrap_or(self.main_file);
            self.module.set_function_line(function, Line { file, number: position.line }, position.column);
        }
    }

    #[inline(never)]
    fn move_line(&mut self, at: Location) {
        if let Some(position) = self.tree.sources.position(at).filter(|position| position.line != 0) {
            let file = self.file(position).unwrap_or(self.module.line().file);
            self.module.set_line(Line { file, number: position.line });
        }
    }

    /// For glslang, a `#line` with a source string number leaves the file without a name.
    fn file(&mut self, position: Position<'_>) -> Option<Id> {
        let is_nameless = self.debug == DebugInfo::Full && !position.is_named && position.string != 0;
        (!is_nameless).then(|| self.module.string(position.file))
    }

    /// As in glslang, a program of several units has no text and an empty name.
    fn describe_fully(&mut self, language: SourceLanguage, options: &Options, target: Target) {
        let is_single = self.tree.linkage.unit_count <= 1;
        let mut files = self.tree.sources.files().filter(|_| is_single);
        let (name, text) = files.next().unwrap_or_default();
        self.main_file = self.module.string(name);
        self.module.set_line(Line { file: self.main_file, number: 0 });

        let processes = processes(self.unit, options, target, is_single);
        let mut whole = String::new();
        if self.module.is_at_least(1) {
            for process in &processes {
                self.module.processed(process);
            }
        } else {
            whole.extend(processes.iter().flat_map(|process| ["// OpModuleProcessed ", process, "\n"]));
            whole.push_str("#line 1\n");
        }
        whole.push_str(text);
        let version = self.unit.language.version;
        self.module.source(language, version, Some((self.main_file, &whole)));

        let mut included: Vec<_> = files.collect();
        included.sort_unstable_by_key(|&(name, _)| name);
        for (name, text) in included {
            let file = self.module.string(name);
            self.module.source(language, version, Some((file, text)));
        }
    }
}

/// The flags and modes, as `OpModuleProcessed` states them.
fn processes(unit: &Unit, options: &Options, target: Target, is_single: bool) -> Vec<String> {
    let is_renamed = options.entry != "main" || options.source_entry != "main";
    let entry = format!("entry-point {}", options.entry);
    let mut processes = Vec::new();
    if is_single {
        processes.extend(is_renamed.then(|| entry.clone()));
        processes.extend_from_slice(&options.processes);
    }
    processes.push("client vulkan100".to_owned());
    if target.spirv > Version::new(1, 0) {
        processes.push(format!("target-env spirv{}", target.spirv));
    }
    processes.push(format!("target-env vulkan{}", target.vulkan));
    if is_single {
        processes.extend(options.keep_uncalled.then(|| "keep-uncalled".to_owned()));
        processes.push(if is_renamed { format!("source-entrypoint {}", options.source_entry) } else { entry });
        processes.extend(unit.processes.iter().map(|&process| process.to_owned()));
    }
    processes
}
