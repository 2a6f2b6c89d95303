//! What a citation is checked for, and what is kept of it.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{Project, lines, symbol};

const TEXT: &str = "/// Opens it.
fn open(path: &Path) {
    let file = File::open(path)?;
    retry(3);
}
struct A;
impl A {
    fn close() { retry(3); }
}
impl B {
    fn close() {}
}
";

fn cite(part: Value) -> String {
    match Project::with("src/a.rs", TEXT).cite("src/a.rs", part) {
        Ok(cited) => cited.location().to_string(),
        Err(error) => format!("{}: {error}. {}", error.code().as_str(), error.hint()),
    }
}

#[test]
fn the_narrowest_part_sets_the_range() {
    let cases = [
        (json!({}), "src/a.rs"),
        (json!({"symbol": "open", "line_range": "1-12"}), "src/a.rs:2-5"),
        (json!({"symbol": "open", "line_range": "3-4"}), "src/a.rs:3-4"),
        (json!({"symbol": "open", "excerpt": "retry( 3 )"}), "src/a.rs:4"),
        (json!({"symbol": "open", "excerpt": "Opens it."}), "src/a.rs:1"),
        (json!({"symbol": "close", "excerpt": "retry"}), "src/a.rs:8"),
        (json!({"symbol": "close", "line_range": 11}), "src/a.rs:11"),
        (json!({"excerpt": "let file ... retry(3);"}), "src/a.rs:3-4"),
        (json!({"excerpt": "retry(3)", "line_range": "6-9"}), "src/a.rs:8"),
    ];
    for (part, location) in cases {
        assert_eq!(cite(part.clone()), location, "{part}");
    }
}

#[test]
fn a_refusal_says_what_is_there_instead() {
    let parts = [
        lines("12-13"),
        symbol("opn"),
        symbol("B::open"),
        symbol("close"),
        json!({"symbol": "open", "line_range": "7-9"}),
        json!({"excerpt": "retry(3)"}),
        json!({"excerpt": "let file = File::create(path)?;"}),
        json!({"excerpt": "struct A;", "symbol": "open"}),
        json!({"excerpt": "..."}),
    ];
    assert!(cite(json!({"ref_sha": "HEAD"})).starts_with("no_repository"));
    assert_snapshot!(parts.map(cite).join("\n"), @"
    range_out_of_bounds: src/a.rs has 12 lines, so 12-13 is not inside it. Read the file again, and cite lines that it has.
    symbol_not_found: src/a.rs has no definition of opn. Did you mean open? To cite a use of it, give `line_range` or `excerpt` instead.
    symbol_not_found: src/a.rs has no definition of B::open. Did you mean open? To cite a use of it, give `line_range` or `excerpt` instead.
    symbol_ambiguous: src/a.rs has 2 definitions of close: A::close (8), B::close (11). Qualify the symbol, give its parameters, or add the `line_range` of the one that you mean.
    symbol_not_found: open is not defined in those lines of src/a.rs, but at: open (2-5). Correct `line_range`, or leave it out to cite the whole definition.
    excerpt_ambiguous: the excerpt occurs 2 times in src/a.rs, at lines 4, 8. Quote more of it, or add the `line_range` or `symbol` that you mean.
    excerpt_not_found: the excerpt is not in src/a.rs. Line 3 is the closest. Read the file again, and quote it exactly.
    excerpt_not_found: the excerpt is not in src/a.rs:1-5. It is elsewhere in the file: cite `line_range` 6.
    excerpt_not_found: the excerpt is not in src/a.rs. Read the file again, and quote it exactly; `...` stands for a gap.
    ");
}

#[test]
#[cfg(unix)]
fn paths_outside_the_code_are_refused() {
    let (project, outside) = (Project::with("src/a.rs", TEXT), Project::with("secret", "key"));
    let link = |target: &std::path::Path, name| {
        std::os::unix::fs::symlink(target, project.dir.path().join(name)).unwrap()
    };
    project.write(".git/config", "");
    link(outside.dir.path(), "out");
    link(".git".as_ref(), "hidden");
    link("src".as_ref(), "alias");
    let refused = [
        "/etc/passwd",
        "C:\\a.rs",
        "src/../src/a.rs",
        "src\\..\\a",
        "",
        ".",
        "a\nb",
        "out/secret",
        "hidden/config",
        ".GIT/config",
        "x/.fieldbook/log.jsonl",
        ".strauss/kb/a.md",
        "notes/a.md",
    ];
    for path in refused {
        assert_eq!(
            project.cite(path, json!({})).unwrap_err().code(),
            crate::model::Code::PathRefused,
            "{path}"
        );
    }
    assert_eq!(project.cite("./alias//a.rs", json!({})).unwrap().file_path, "src/a.rs");
    assert!(project.cite("a.rs", json!({})).unwrap_err().hint().starts_with("Did you mean src/a.rs?"));

    let mut planted = project.cite("src/a.rs", json!({})).unwrap();
    planted.file_path = "out/secret".into();
    assert_eq!(project.judge(&planted), "unknown");
}

/// Logs hold these bytes, so a change to how they are made would turn old citations stale.
#[test]
fn the_kept_form_is_pinned() {
    let cited = Project::with("a.rs", TEXT).cite("a.rs", lines("3-4")).unwrap();
    assert_snapshot!(json!(cited), @r#"{"file_path":"a.rs","line_range":"3-4","uncommitted":true,"blob":"5afaf41961c836777a1be3d5480eb16680ae1fda","text":"    let file = File::open(path)?;\n    retry(3);","marks":{"lines":"2:1817c3f2374d46bc","tokens":"16:f01114992543b97","edges":"b147a8eebae0","before":"816bb11cb128000000","after":"b8c2a52bc0f0147a27a4318e","scope":"open","nearby":{"open":"187543"}}}"#);
}

#[test]
fn marks_from_a_hostile_log_cause_no_panic() {
    let project = Project::with("a.rs", TEXT);
    let cited = json!(project.cite("a.rs", lines("4")).unwrap());
    project.write("a.rs", TEXT.replace('3', "4"));
    let most = json!({"count": usize::MAX, "above": usize::MAX, "fit": u32::MAX});
    let values = [json!(""), json!("0:0"), json!("4294967295:ffffffffffffffff"), json!("é".repeat(9)), most];
    for key in ["lines", "tokens", "edges", "before", "after", "scope", "twins"] {
        for value in &values {
            let mut planted = cited.clone();
            planted["marks"][key] = value.clone();
            if let Ok(planted) = serde_json::from_value(planted) {
                assert!(!project.workspace.judge(&planted).state.is_fresh(), "{key}: {value}");
            }
        }
    }
}
