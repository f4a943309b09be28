//! `compile --emit html`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{Explorer, text};
use crate::Folder;

fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"<script type="application/json" id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_has_every_listing_and_keeps_text_from_being_markup() {
    let folder = Folder::new();
    let source = "// </script><script>alert(1)</script><!-- <img src=x>\nkernel void k(device int *x) { *x = N; }\n";
    folder.write("<b>&.metal", source);
    folder.run("compile <b>&.metal -D N=7 --emit html -o a.html").with_status(0);
    let page = String::from_utf8(folder.read("a.html")).unwrap();
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (2, 2));
    assert!(["<b>", "<img", "<!--"].iter().all(|markup| !page.contains(markup)));
    assert!(page.contains("<title>&lt;b>&amp;.metal"));
    let data = data(&page);
    assert_eq!(data["program"]["tabs"][0]["text"], source);
    let printed = folder.run("compile <b>&.metal -D N=7");
    assert_eq!(text(&data["compiled"]["listings"]["spirv"]["text"]), printed.text());
    assert!(super::STAGES.iter().all(|stage| data["compiled"]["listings"][stage]["text"].is_string()));
}

#[test]
fn the_same_input_gives_the_same_page() {
    let page = || {
        let folder = Folder::new();
        folder.write("n.h", "#define N 7");
        folder.write("a.metal", "#include \"n.h\"\nkernel void k(device int *x) { *x = N; }");
        folder.run("compile a.metal --emit html").with_status(0).stdout
    };
    assert!(page() == page());
}

#[test]
fn a_program_with_errors_gives_no_page_and_no_input_is_replaced() {
    let folder = Folder::new();
    folder.write("old.html", "kept");
    folder.run("compile examples/mistakes.comp --emit html -o old.html").with_status(1).saying("mistakes.comp:");
    assert_eq!(folder.read("old.html"), b"kept");
    folder.write("a.metal", "#include \"old.html\"\n;kernel void k() {}");
    folder.run("compile a.metal -D kept= --emit html -o old.html").with_status(2).saying("inputs are never changed");
}

#[test]
fn a_stored_page_opens_in_the_explorer() {
    // The head of a page of the first format version. Never remake it.
    let page = STANDARD.encode(include_str!("../stored/version-1.html"));
    let opened = Explorer::start(&Folder::new(), "").job(&json!({ "job": "open", "name": "a.html", "bytes": page }));
    let program = &opened["state"]["program"];
    assert_eq!(program["tabs"][0]["text"], include_str!("../stored/version-1.metal"));
    assert_eq!(program["flags"]["defines"], json!(["STORED=1"]));
}
