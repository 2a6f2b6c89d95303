//! The shape of the source, as docs/development.md states it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: &[&str] = &[
    "platform",
    "model",
    "git",
    "code",
    "format",
    "docs",
    "store",
    "search",
    "base",
    "records",
    "survey",
    "knowledge",
    "render",
    "setup",
    "commands",
    "mcp",
    "view",
    "cli",
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Each file of a layer with its code, up to its tests.
fn sources(layer: &str) -> Vec<(PathBuf, String)> {
    let mut files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
    files.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    files.retain(|path| !path.ends_with("tests.rs") && !path.parent().unwrap().ends_with("tests"));
    let code = |path: &Path| {
        fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests").next().unwrap().to_owned()
    };
    files.into_iter().map(|path| (path.clone(), code(&path))).collect()
}

#[test]
fn a_layer_imports_only_from_those_above_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for (path, code) in sources(layer) {
            for below in &LAYERS[index + 1..] {
                let uses = |line: &str| {
                    !line.trim_start().starts_with("//") && line.contains(&format!("crate::{below}"))
                };
                assert!(!code.lines().any(uses), "{} uses {below}", path.display());
            }
        }
    }
}

/// The siblings that a file imports from, by `super::name` or `super::{name, other}`.
fn siblings_used(code: &str) -> Vec<String> {
    let import = regex::Regex::new(r"super::(\{[^}]*\}|\w+)").unwrap();
    let names = import.captures_iter(code).map(|found| found.get(1).unwrap().as_str());
    names.flat_map(|names| names.split(['{', '}', ','])).map(|name| name.trim().to_owned()).collect()
}

#[test]
fn the_files_of_the_base_layer_import_in_no_loop() {
    let mut left: Vec<(String, Vec<String>)> = sources("base")
        .into_iter()
        .map(|(path, code)| (path.file_stem().unwrap().to_str().unwrap().to_owned(), siblings_used(&code)))
        .collect();
    for (file, used) in &left {
        let is_from_the_root = |name: &&String| name.starts_with(char::is_uppercase);
        assert_eq!(
            used.iter().find(is_from_the_root),
            None,
            "{file} imports through mod.rs, which hides a loop"
        );
    }
    while !left.is_empty() {
        let files: Vec<String> = left.iter().map(|(file, _)| file.clone()).collect();
        left.retain(|(_, used)| used.iter().any(|name| files.contains(name)));
        assert!(left.len() < files.len(), "there is a loop among {files:?}");
    }
}

#[test]
fn each_kind_of_outside_contact_has_its_own_layers() {
    let surfaces = ["mcp", "view", "cli"];
    let streams = ["platform", "mcp", "view", "cli"];
    let owners: [(&str, &[&str]); 7] = [
        ("rusqlite", &["store"]),
        ("process::Command", &["platform", "git"]),
        ("process::{Command", &["platform", "git"]),
        ("env::var", &surfaces),
        ("println!", &surfaces),
        ("io::stdout", &streams),
        ("io::stderr", &streams),
    ];
    for &layer in LAYERS {
        for (path, code) in sources(layer) {
            for (mark, owners) in owners {
                assert!(!code.contains(mark) || owners.contains(&layer), "{} has {mark}", path.display());
            }
        }
    }
}

#[test]
fn only_the_platform_layer_knows_the_operating_system() {
    let marks = [
        "rustix",
        "std::os::",
        "target_os",
        "target_vendor",
        "(unix)",
        "(windows)",
        "\"/proc/",
        "terminal_size",
        "TryLockError",
        "lock_shared(",
        ".unlock(",
        "sync_all(",
        "sync_data(",
        "fs::rename",
        ".persist(",
        "permissions(",
        "canonicalize(",
        "read_link(",
        "hard_link(",
        "rayon",
        "thread::scope",
    ];
    for layer in LAYERS.iter().filter(|layer| **layer != "platform") {
        for (path, code) in sources(layer) {
            let found = marks.iter().find(|mark| code.contains(**mark));
            assert_eq!(found, None, "{} must leave this to `platform`", path.display());
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = files_under(&root.join("docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.into_iter().chain([root.join("README.md")]) {
        for event in pulldown_cmark::Parser::new(&fs::read_to_string(&page).unwrap()) {
            use pulldown_cmark::{Event::Start, Tag};
            let (Start(Tag::Link { dest_url, .. }) | Start(Tag::Image { dest_url, .. })) = event else {
                continue;
            };
            let file = dest_url.split('#').next().unwrap();
            let is_there = file.contains("://") || page.with_file_name("").join(file).exists();
            assert!(is_there, "{} links to {dest_url}", page.display());
        }
    }
}
