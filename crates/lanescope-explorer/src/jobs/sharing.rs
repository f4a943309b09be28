//! What leaves this machine in a link or a page, and what comes to it as a file.

use lanescope::Diagnostic;
use lanescope::inspect::Files;
use serde_json::{Value, json};

use super::spots::tab_name;
use super::with_project;
use crate::files::Permit;
use crate::state::{State, Tab};
use crate::{export, link};

/// Gives each included file a tab, since the reader has none of our files. Returns their names too.
pub(crate) fn with_includes(mut state: State, permit: &Permit) -> Result<(State, Vec<String>), Diagnostic> {
    let mut added = Vec::new();
    for program in std::iter::once(&mut state.program).chain(&mut state.baseline) {
        program.check()?;
        // A program whose flags are wrong has included nothing, and can be shared all the same.
        let included = with_project(program, permit, |project, workspace| {
            let from_disk = project.build().included.into_iter().filter(|path| workspace.tabs.read(path).is_err());
            let tabs = from_disk.filter_map(|path| {
                Tab::from_file(&tab_name(&path.to_string_lossy(), workspace), &workspace.read(&path).ok()?).ok()
            });
            Ok(tabs.collect::<Vec<_>>())
        });
        for tab in included.unwrap_or_default() {
            if program.tabs.iter().all(|known| known.name != tab.name) {
                added.extend((!added.contains(&tab.name)).then(|| tab.name.clone()));
                program.tabs.push(tab);
            }
        }
        program.check()?;
    }
    Ok((state, added))
}

/// A tab, or the whole state if the file is a page that we have exported.
pub(super) fn open(name: String, base64: String) -> Result<Value, Diagnostic> {
    let packed = Tab { name, text: base64, binary: true };
    let bytes = packed.bytes()?;
    Ok(match export::link_in(&bytes) {
        Some(fragment) => json!({ "state": link::decode(&fragment)? }),
        None => json!({ "tab": Tab::from_file(&packed.name, &bytes)? }),
    })
}
