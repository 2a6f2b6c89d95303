//! Telling cited code from copies of it.

use super::{Project, lines, symbol, verdict};

const TWO: &str = "fn read() {\n    open();\n    check_permission(user)?;\n    load();\n}\n\
                   fn write() {\n    lock();\n    check_permission(user)?;\n    save();\n}\n";

#[test]
fn an_old_twin_does_not_stand_in_for_edited_or_deleted_lines() {
    let check = "    check_permission(user)?;\n";
    assert_eq!(verdict("a.rs", TWO, lines("3"), &TWO.replacen("user", "root", 1)), "changed a.rs:3");
    assert_eq!(verdict("a.rs", TWO, lines("3"), &TWO.replacen(check, "", 1)), "gone");
    assert_eq!(verdict("a.rs", TWO, lines("8"), &TWO.replacen(check, "", 1)), "moved a.rs:7");
    assert_eq!(verdict("a.rs", TWO, lines("3"), &TWO[TWO.find("fn write").unwrap()..]), "gone");
}

#[test]
fn a_new_twin_does_not_excuse_a_change_in_place() {
    let before = "alpha one\nbeta two\nthe limit is thirty seconds\ngamma three\ndelta four\n";
    let after = format!("{}the limit is thirty seconds\n", before.replace("thirty", "sixty"));
    assert_eq!(verdict("a.txt", before, lines("3"), &after), "changed a.txt:3");

    let before = "import os\ndef limit():\n    return 30\nx = 1\n";
    let after = format!("{}def limit():\n    return 30\n", before.replace("30", "60"));
    assert_eq!(verdict("a.py", before, symbol("limit"), &after), "changed a.py:2-3");
}

#[test]
fn a_new_overload_is_not_the_cited_method() {
    let before = "class A {\n  int size(int a) {\n    return a + 1;\n  }\n}\n";
    let above =
        |method: &str| before.replace("A {\n", &format!("A {{\n  {method} {{\n    return 0;\n  }}\n"));
    for path in ["A.java", "a.cpp"] {
        let after = |text: &str| verdict(path, before, symbol("A.size"), text);
        assert_eq!(after(&above("int size()")), format!("moved {path}:5-7"));
        assert_eq!(after(&above("int size(int a)")), format!("changed {path}:2-4"));
        assert_eq!(after(&before.replace("int a", "long a")), format!("changed {path}:2-4"));
    }
}

#[test]
fn twins_with_the_same_surroundings_are_told_apart_by_their_order() {
    let block = "a 1\nb 2\nc 3\nd 4\nretry three times\ne 5\nf 6\ng 7\nh 8\n";
    let before = block.repeat(2);
    assert_eq!(verdict("a.txt", &before, lines("14"), &format!("new\n{before}")), "moved a.txt:15");
    let first_edited = before.replacen("three", "four", 1);
    assert_eq!(verdict("a.txt", &before, lines("14"), &first_edited), "intact a.txt:14");
    assert_eq!(verdict("a.txt", &before, lines("5"), &first_edited), "changed a.txt:5");
    assert_eq!(verdict("a.txt", &before, lines("5"), &block.repeat(3)), "ambiguous");
}

#[test]
fn a_method_is_not_its_namesake_in_another_type() {
    let method = |owner: &str| {
        format!("impl {owner} {{\n    fn size(&self) -> usize {{\n        self.items.len()\n    }}\n}}\n")
    };
    let before = method("A") + &method("B");
    assert_eq!(verdict("a.rs", &before, symbol("A::size"), &(method("B") + &method("A"))), "moved a.rs:7-9");
    assert_eq!(verdict("a.rs", &before, symbol("A::size"), &method("B")), "gone");
    assert_eq!(
        verdict("a.rs", &before, symbol("A::size"), &before.replacen("len", "count", 1)),
        "changed a.rs:2-4"
    );
}

#[test]
fn a_definition_that_grew_or_gained_an_attribute_has_changed() {
    let before = "def f():\n    one()\n";
    assert_eq!(verdict("a.py", before, symbol("f"), "def f():\n    one()\n    two()\n"), "changed a.py:1-3");
    assert_eq!(verdict("a.py", before, symbol("f"), "@cache\ndef f():\n    one()\n"), "changed a.py:1-3");
    assert_eq!(verdict("a.rs", "fn f() {}\n", symbol("f"), "#[cfg(test)]\nfn f() {}\n"), "changed a.rs:1-2");
    assert_eq!(verdict("a.rs", "fn f() {}\n", symbol("f"), "/// Docs.\nfn f() {}\n"), "moved a.rs:2");
}

#[test]
fn a_renamed_definition_has_changed() {
    assert_eq!(verdict("a.rs", TWO, symbol("read"), &TWO.replace("read", "fetch")), "changed a.rs:1-5");
}

#[test]
fn a_common_line_follows_its_file_by_its_neighbours() {
    let project = Project::with("a.rs", TWO);
    let cited = project.cite("a.rs", lines("5")).unwrap();
    project.remove("a.rs");
    project.write("other.rs", "fn other() {\n    work();\n}\n");
    assert_eq!(project.judge(&cited), "gone");
    project.write("b.rs", TWO);
    assert_eq!(project.judge(&cited), "moved b.rs:5");
}

/// Random edits to repetitive text, where each line's identity is known.
#[test]
fn a_fresh_verdict_always_points_at_the_cited_text() {
    let mut random = fastrand::Rng::with_seed(5);
    let line = |random: &mut fastrand::Rng| format!("step number {}", random.u8(..12));
    for _ in 0..300 {
        let mut text: Vec<String> = (0..30).map(|_| line(&mut random)).collect();
        let project = Project::with("a.txt", text.join("\n"));
        let start = random.usize(1..28);
        let cited = project.cite("a.txt", lines(&format!("{start}-{}", start + random.usize(..3)))).unwrap();
        let edits_cited_line = random.bool();
        if edits_cited_line {
            text[start - 1].push_str(" again");
        } else {
            text.insert(random.usize(..start), line(&mut random));
        }
        project.write("a.txt", text.join("\n"));
        let drift = project.workspace.judge(&cited);
        assert!(!(edits_cited_line && drift.state.is_fresh()), "{cited:?}\n{}", text.join("\n"));
        if let Some(now) =
            drift.location.and_then(|location| location.line_range).filter(|_| drift.state.is_fresh())
        {
            assert_eq!(Some(text[now.start - 1..now.end].join("\n")), cited.text);
        }
    }
}
