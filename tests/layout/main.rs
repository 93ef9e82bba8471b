//! The layout of `src/`, read from the source: no files import each other in a circle, and no
//! folder uses one that comes later in the flow.

mod fixtures;
mod imports;

use std::collections::BTreeSet;
use std::path::Path;

use imports::{Imports, imports, read_sources};

/// The files and folders of the library. Each may use only those before it.
const FLOW: [&str; 15] = [
    "error", "names", "limits", "parallel", "game", "tree", "strategy", "games", "eval", "check",
    "solve", "formats", "play", "explore", "lib",
];

fn imports_of(folder: &str) -> Imports {
    imports(&read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)))
}

fn reachable<'a>(imports: &'a Imports, from: &str) -> BTreeSet<&'a String> {
    let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(&imports[from]));
    while let Some(file) = pending.pop() {
        if seen.insert(file) {
            pending.extend(&imports[file]);
        }
    }
    seen
}

/// Whether `file` lies in or below the folder whose `mod.rs` is `root`.
fn is_part_of(file: &str, root: &str) -> bool {
    root.strip_suffix("mod.rs").is_some_and(|folder| file.starts_with(folder))
}

/// The imports that are part of a circle. A file may use the `mod.rs` of a folder that it is in,
/// as a capability extends the trait `Game`, or the rules of a game implement its one type.
fn circular(imports: &Imports) -> Vec<String> {
    let imports = &mut imports.clone();
    imports.iter_mut().for_each(|(user, used)| used.retain(|used| !is_part_of(user, used)));
    let pairs = imports.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
    let closing = pairs.filter(|(user, used)| reachable(imports, used).contains(user));
    closing.map(|(user, used)| format!("{user} uses {used}")).collect()
}

/// The imports that go against [`FLOW`].
fn upstream(imports: &Imports) -> Vec<String> {
    let rank = |file: &str| {
        let top = file.split(['/', '.']).next().unwrap();
        FLOW.iter().position(|&name| name == top).unwrap_or_else(|| panic!("add {top} to FLOW"))
    };
    let pairs = imports.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
    let wrong = pairs.filter(|(user, used)| rank(used) > rank(user));
    wrong.map(|(user, used)| format!("{user} uses {used}")).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in ["src", "src/bin/parlour"] {
        let found = circular(&imports_of(folder));
        assert!(found.is_empty(), "{found:#?}");
    }
}

#[test]
fn no_folder_uses_a_later_one() {
    let found = upstream(&imports_of("src"));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn imports_are_followed_through_re_exports() {
    let sources = [
        ("lib.rs", "mod game; mod eval; pub use eval::Value; pub use game::{rules::Rule as Law};"),
        ("game/mod.rs", "pub mod rules; mod turn; pub use turn::Turn; fn f() { rules::start() }"),
        ("game/turn.rs", "pub struct Turn(crate::Law);"),
        ("game/rules.rs", "use super::Turn; fn f() -> crate::Value { '\"'; \"crate::Law\" }"),
        ("eval.rs", "// crate::Law\n #[cfg(test)] mod tests { use crate::Law; }"),
    ];
    let found = imports(&sources.map(|(file, text)| (file.into(), text.into())).into());
    assert_eq!(
        circular(&found),
        ["game/rules.rs uses game/turn.rs", "game/turn.rs uses game/rules.rs"]
    );
    assert_eq!(upstream(&found), ["game/rules.rs uses eval.rs"]);
}
