//! Compiles a program, and lists the stages that the open panes show.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use lanescope::inspect::{self, Files, Function, Kind, Listing, Passes, Project, SpirvStyle};
use lanescope::{Diagnostic, Severity};
use lanescope_source::encoding;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::message::Message;
use super::spots::{Spots, tab_name};
use super::with_project;
use crate::files::{Permit, Workspace};
use crate::limits;
use crate::state::Program;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Wanted {
    pub stages: Vec<Stage>,
    /// The key of the pass after which the IR is shown.
    pub pass: Option<String>,
    /// Whether machine code shows its bytes.
    pub bytes: bool,
    /// Whether the page needs to know when the kernel's interface changes.
    pub signature: bool,
}

/// Those that usually take longest come first, and are started first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    Agx,
    Ir,
    Mlir,
    Spirv,
    Glslang,
    Ast,
}

#[derive(Default, Serialize)]
pub(crate) struct Compiled {
    /// As for `--lang`, or `spirv` or `agx`.
    language: &'static str,
    /// Whether there is a program. If not, only the messages and the documents are given.
    built: bool,
    messages: Vec<Message>,
    /// The tabs that were compiled, and those that were included.
    units: Vec<String>,
    included: Vec<String>,
    /// Texts that places lead into and that have no tab, each after its name.
    documents: Vec<(String, String)>,
    /// Paths on the disk, each with its stamp.
    watched: Vec<(String, String)>,
    kernels: Vec<String>,
    signature: Option<String>,
    spots: Spots,
    listings: BTreeMap<Stage, Listed>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Listed {
    Rows {
        text: String,
        spots: Vec<i64>,
        functions: Vec<Value>,
        calls: Vec<(usize, usize)>,
        jumps: Vec<(usize, usize)>,
        live: Vec<u16>,
        ids: Vec<Vec<u32>>,
        changed: Vec<usize>,
        passes: Option<Value>,
    },
    Refused {
        refusal: Message,
    },
}

impl Stage {
    pub(crate) const ALL: [Self; 6] = [Self::Agx, Self::Ir, Self::Mlir, Self::Spirv, Self::Glslang, Self::Ast];
}

pub(crate) fn compile(program: &Program, wanted: &Wanted, permit: &Permit) -> Result<Compiled, Diagnostic> {
    with_project(program, permit, |project, workspace| Ok(compile_project(project, workspace, wanted)))
}

fn compile_project(project: &Project, workspace: &Workspace, wanted: &Wanted) -> Compiled {
    let mut build = project.build();
    let unfound = build.diagnostics.iter_mut().filter(|it| it.message.starts_with("cannot find the file"));
    unfound.for_each(|diagnostic| diagnostic.notes.extend(workspace.refusal()));
    let mut compiled = Compiled {
        language: match project.kind {
            Kind::Source(language) => language.flag(),
            Kind::Spirv => "spirv",
            Kind::Agx => "agx",
        },
        messages: build.diagnostics.iter().map(|diagnostic| Message::new(diagnostic, workspace)).collect(),
        units: project.units.iter().map(inspect::Source::name).collect(),
        watched: workspace.watched(),
        diagnostics: build.diagnostics,
        ..Compiled::default()
    };
    for path in &build.included {
        let name = tab_name(&path.to_string_lossy(), workspace);
        if workspace.tabs.read(path).is_err() && !compiled.included.contains(&name) {
            compiled.documents.extend(workspace.read(path).map(|bytes| (name.clone(), encoding::decode(&bytes))));
        }
        compiled.included.push(name);
    }
    if let Some(program) = &build.program {
        compiled.add(program, wanted, workspace);
    }
    compiled
}

impl Compiled {
    pub(crate) fn has_error(&self) -> bool {
        !self.built || self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    fn add(&mut self, program: &inspect::Program, wanted: &Wanted, workspace: &Workspace) {
        (self.built, self.kernels) = (true, program.kernels().to_vec());
        self.documents.extend(program.documents().iter().map(|it| (tab_name(&it.name, workspace), it.text.clone())));
        self.signature =
            wanted.signature.then(|| program.signature().map_or_else(|error| error.message, |it| it.to_string()));
        program.echoes().iter().for_each(|(echo, place)| self.spots.echo(echo, place, workspace));
        let stages: Vec<_> = Stage::ALL.into_iter().filter(|stage| wanted.stages.contains(stage)).collect();
        for (stage, made) in side_by_side(&stages, |stage| list(program, stage, wanted)) {
            let listed = match made {
                Ok((Listing { text, places, functions, calls, jumps, live, ids, changed }, passes)) => Listed::Rows {
                    spots: places.iter().map(|place| self.spots.number(place.as_ref(), workspace)).collect(),
                    functions: functions.iter().map(function).collect(),
                    passes: passes.as_ref().map(self::passes),
                    text,
                    calls,
                    jumps,
                    live,
                    ids,
                    changed,
                },
                Err(error) => Listed::Refused { refusal: Message::new(&error, workspace) },
            };
            self.listings.insert(stage, listed);
        }
    }
}

fn list(program: &inspect::Program, stage: Stage, wanted: &Wanted) -> Result<(Listing, Option<Passes>), Diagnostic> {
    let (listing, passes) = match stage {
        Stage::Ast => (program.tree()?, None),
        Stage::Spirv => (program.spirv(SpirvStyle::Khronos)?, None),
        Stage::Glslang => (program.spirv(SpirvStyle::Glslang)?, None),
        Stage::Mlir => (program.mlir()?, None),
        Stage::Ir => program.ir(wanted.pass.as_deref()).map(|(listing, passes)| (listing, Some(passes)))?,
        Stage::Agx => (program.agx(wanted.bytes)?, None),
    };
    if listing.places.len() > limits::ROWS {
        let error = Diagnostic::error(format!("this listing has more than {} lines", limits::ROWS));
        return Err(error.with_note("choose one kernel, or print it with `lanescope compile`"));
    }
    Ok((listing, passes))
}

/// The results are in the order of the stages, however many threads there are.
fn side_by_side<T: Send>(stages: &[Stage], make: impl Fn(Stage) -> T + Sync) -> Vec<(Stage, T)> {
    const STACK_BYTES: usize = 8 << 20;
    let next = AtomicUsize::new(0);
    let work = || {
        std::iter::from_fn(|| stages.get(next.fetch_add(1, Ordering::Relaxed)))
            .map(|&it| (it, make(it)))
            .collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(stages.len());
    let mut made = std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let (others, mut made): (Vec<_>, _) = ((1..threads).filter_map(spawn).collect(), work());
        made.extend(
            others.into_iter().flat_map(|it| it.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))),
        );
        made
    });
    made.sort_by_key(|&(stage, _)| stage);
    made
}

fn function(function: &Function) -> Value {
    let blocks =
        function.blocks.iter().map(|it| json!({ "first": it.rows.start, "end": it.rows.end, "next": it.successors }));
    json!({
        "name": function.name,
        "first": function.rows.start,
        "end": function.rows.end,
        "blocks": blocks.collect::<Value>(),
        "instructions": function.instructions,
        "isKernel": function.is_kernel,
        "callsIndirectly": function.calls_indirectly,
        "isAddressTaken": function.is_address_taken,
        "cost": function.cost.map(|cost| json!({
            "bytes": cost.bytes,
            "registers": cost.registers,
            "stackBytes": cost.stack_bytes,
            "threads": cost.threads_per_core,
        })),
    })
}

fn passes(passes: &Passes) -> Value {
    let all = passes.all.iter().map(|pass| json!({ "name": pass.name, "function": pass.function, "key": pass.key }));
    json!({ "all": all.collect::<Value>(), "shown": passes.shown })
}
