//! Instructions that the compilers of the second tier do not emit, in listings that state their own results.

use std::fs;

use serde_json::Value;

use crate::{Folder, repository};

#[test]
fn each_listing_gives_the_values_that_it_states() {
    let folder = Folder::new();
    for entry in fs::read_dir(repository().join("crates/lanescope-cli/tests/run/listings")).unwrap() {
        let listing = fs::read_to_string(entry.unwrap().path()).unwrap();
        let header = |key| listing.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        let wanted: Value = serde_json::from_str(header("; values: ")).unwrap();
        for flags in ["", "--check"] {
            let outcome =
                folder.run_with_input(&format!("run - --json {} {flags}", header("; run: ")), listing.as_bytes());
            let title = header("; ");
            assert_eq!(outcome.status, Some(0), "{title}\n{}{}", outcome.stderr, outcome.text());
            assert_eq!(outcome.json()["values"], wanted, "{title}");
        }
    }
}
