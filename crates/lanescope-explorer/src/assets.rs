//! The files of the page, which are all in the binary.

use serde_json::{Value, json};

/// `build.rs` lists what is in the folders `page` and `gallery`, by the path within each.
const PAGE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
const GALLERY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// The crate exports only the editor, and we need the languages too.
const MONACO: &str = concat!(
    include_str!(concat!(env!("LANESCOPE_MONACO"), "/runtime.js")),
    "\nexport function monaco() { installEnvironment(); installStyles(); return loadMonaco(); }\n",
);
const MONACO_NOTICES: &str = include_str!(concat!(env!("LANESCOPE_MONACO"), "/THIRD_PARTY_NOTICES"));

/// The media type and the text for the path of a request.
pub(crate) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let text = match name {
        "monaco.js" => MONACO,
        "notices.txt" => MONACO_NOTICES,
        _ => among(PAGE, name)?,
    };
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    Some((media_type, text))
}

pub(crate) fn page_file(name: &str) -> &'static str {
    among(PAGE, name).expect("the page has this file")
}

/// Each has a title and a state, in which `gallery/index.json` leaves out the texts of the tabs.
pub(crate) fn examples() -> Value {
    let file = |name: &str| among(GALLERY, name).expect("the gallery has this file");
    let mut examples: Value = serde_json::from_str(file("index.json")).expect("the index is JSON");
    for example in examples.as_array_mut().into_iter().flatten() {
        for program in ["/state/program/tabs", "/state/baseline/tabs"] {
            for tab in example.pointer_mut(program).and_then(Value::as_array_mut).into_iter().flatten() {
                *tab = json!({ "name": tab, "text": file(tab.as_str().unwrap_or_default()) });
            }
        }
        let whole: crate::state::State = serde_json::from_value(example["state"].take()).expect("it is a state");
        example["state"] = json!(whole);
    }
    examples
}

fn among(files: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    files.iter().find(|file| file.0 == name).map(|file| file.1)
}
