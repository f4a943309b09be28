//! What the page can ask for. `page/types.d.ts` describes the answers, which may change in any release.

pub(crate) mod compile;
mod data;
mod graph;
mod lanes;
mod message;
mod run;
mod sharing;
mod spots;

use lanescope::inspect::detect::Language;
use lanescope::inspect::{Kind, Project};
use lanescope::{Diagnostic, KernelChoice};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use sharing::with_includes;

use crate::files::{Permit, Workspace};
use crate::link;
use crate::state::{Launch, Program, State};

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
enum Job {
    Compile {
        program: Program,
        wanted: compile::Wanted,
    },
    Form {
        program: Program,
        launch: Launch,
    },
    Run {
        program: Program,
        launch: Launch,
    },
    Lanes {
        program: Program,
        launch: Launch,
        workgroup: [u32; 3],
        subgroup: u32,
    },
    Layout(graph::Shape),
    /// A file that the user has dropped, in Base64.
    Open {
        name: String,
        bytes: String,
    },
    Read {
        name: String,
    },
    Share {
        state: Box<State>,
    },
    Follow {
        link: String,
    },
    Export {
        state: Box<State>,
    },
}

/// One line of JSON. It has the field `error` if the job could not be done.
pub(crate) fn answer(request: &[u8], permit: &Permit) -> Vec<u8> {
    let job = serde_json::from_slice(request).map_err(|error| Diagnostic::error(format!("this is no job: {error}")));
    job.and_then(|job| work(job, permit)).unwrap_or_else(|error| failure(&error))
}

fn work(job: Job, permit: &Permit) -> Result<Vec<u8>, Diagnostic> {
    Ok(match job {
        Job::Compile { program, wanted } => line(&compile::compile(&program, &wanted, permit)?),
        Job::Form { program, launch } => {
            line(&with_project(&program, permit, |project, _| run::form(project, &launch))?)
        }
        Job::Run { program, launch } => {
            line(&with_project(&program, permit, |project, tabs| run::run(project, tabs, &launch))?)
        }
        Job::Lanes { program, launch, workgroup, subgroup } => {
            line(&with_project(&program, permit, |project, tabs| {
                lanes::record(project, tabs, &launch, (workgroup, subgroup))
            })?)
        }
        Job::Layout(shape) => line(&graph::lay_out(&shape)?),
        Job::Open { name, bytes } => line(&sharing::open(name, bytes)?),
        Job::Read { name } => line(&json!({ "stamp": permit.stamp(&name), "tab": permit.open_tab(&name)? })),
        Job::Share { state } => {
            let (state, added) = sharing::with_includes(*state, permit)?;
            line(&json!({ "fragment": link::encode(&state)?, "added": added }))
        }
        Job::Follow { link } => line(&json!({ "state": link::decode(&link)? })),
        Job::Export { state } => {
            let page = crate::export::page(*state, permit)?.page;
            line(&json!({ "page": page.ok_or_else(|| Diagnostic::error("a program with errors cannot be exported"))? }))
        }
    })
}

pub(crate) fn failure(error: &Diagnostic) -> Vec<u8> {
    line(&json!({ "error": error.to_string() }))
}

fn line(answer: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(answer).expect("an answer has only text as keys");
    line.push(b'\n');
    line
}

/// Hands on the program as the library takes it.
fn with_project<T>(
    program: &Program,
    permit: &Permit,
    work: impl FnOnce(&Project, &Workspace) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    program.check()?;
    let (workspace, flags) = (Workspace::new(&program.tabs, permit)?, &program.flags);
    let main = &workspace.tabs[program.main];
    let kind = match flags.language.as_str() {
        "" => Kind::of(main),
        "agx" => Kind::Agx,
        name => Kind::Source(name.parse().map_err(Diagnostic::error)?),
    };
    let is_glsl = kind == Kind::Source(Language::Glsl);
    let units = workspace.tabs.iter().filter(|&tab| {
        tab.path == main.path
            || is_glsl && Kind::is_glsl_unit(&tab.bytes) && Kind::of(tab) == Kind::Source(Language::Glsl)
    });
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let constant = |text: &String| {
        let (key, value) =
            text.split_once('=').ok_or_else(|| Diagnostic::error(format!("the constant `{text}` has no `=`")))?;
        Ok((key.to_owned(), value.to_owned()))
    };
    let mut kernel = KernelChoice::default();
    (kernel.entry, kernel.optnone) = (given(&flags.entry), flags.optnone);
    kernel.constants = flags.spec.iter().map(constant).collect::<Result<_, Diagnostic>>()?;
    let project = Project {
        units: units.cloned().collect(),
        kind,
        defines: flags.defines.clone(),
        include_folders: flags.include.iter().map(Into::into).collect(),
        target: given(&flags.target),
        debug: flags.debug,
        kernel,
        files: &workspace,
    };
    work(&project, &workspace)
}

/// The program, or else its first error.
fn built(build: lanescope::inspect::Build<'_>) -> Result<lanescope::inspect::Program<'_>, Diagnostic> {
    let error = build.diagnostics.into_iter().find(|it| it.severity == lanescope::Severity::Error);
    build.program.ok_or_else(|| error.unwrap_or_else(|| Diagnostic::error("the program does not compile")))
}
