//! Each of the seven states in each language, for a symbol and for the same lines cited by number.

use super::{Project, lines, symbol};

/// `first` and `last` are one line each, `cited` is four lines with `discount` in them, and
/// `reformatted` is three.
struct Sample {
    extension: &'static str,
    first: &'static str,
    cited: &'static str,
    reformatted: &'static str,
    last: &'static str,
}

fn check(sample: Sample) {
    let Sample { extension, first, cited, reformatted, last } = sample;
    let [home, other, third] = ["home", "other", "third"].map(|name| format!("{name}.{extension}"));
    let file = |parts: &[&str]| parts.iter().map(|part| format!("{part}\n")).collect::<String>();
    let edited = cited.replace("discount", "surcharge");
    for part in [symbol("total"), lines("2-5")] {
        let project = Project::with(&home, file(&[first, cited, last]));
        let citation = project.cite(&home, part.clone()).unwrap();
        let expect = |text: String, verdict: String| {
            project.write(&home, &text);
            assert_eq!(project.judge(&citation), verdict, "{part} in\n{text}");
        };
        expect(file(&[first, cited, last]), format!("intact {home}:2-5"));
        expect(file(&[first, cited, &last.replace("last", "other")]), format!("intact {home}:2-5"));
        expect(file(&[first, cited, last]).replace('\n', "\r\n"), format!("intact {home}:2-5"));
        expect(file(&[first, "", last, cited]), format!("moved {home}:4-7"));
        expect(file(&[first, reformatted, last]), format!("reformatted {home}:2-4"));
        expect(file(&[first, &edited, last]), format!("changed {home}:2-5"));
        expect(file(&[first, last]), "gone".into());
        expect(format!("{first}\n{cited}\n\0"), "unknown".into());

        project.write(&other, file(&[cited]));
        expect(file(&[first, last]), format!("moved {other}:1-4"));
        expect(file(&[first, &edited, last]), format!("changed {home}:2-5"));
        project.write(&third, file(&[cited]));
        expect(file(&[first, last]), "ambiguous".into());

        project.remove(&home);
        project.remove(&third);
        project.write(&other, file(&[first, reformatted, last]));
        assert_eq!(project.judge(&citation), format!("reformatted {other}:2-4"), "{part}");
        project.write(&other, file(&[first, &edited, last]));
        assert_eq!(project.judge(&citation), format!("changed {other}:2-5"), "{part}");
    }
}

#[test]
fn rust() {
    check(Sample {
        extension: "rs",
        first: "use crate::first;",
        cited: "fn total(price: u32, count: u32) -> u32 {\n    let gross = price * count;\n    apply(gross, discount)\n}",
        reformatted: "fn total(\n  price: u32, count: u32,\n) -> u32 { let gross = price*count; apply(gross, discount,) }",
        last: "fn last() {}",
    });
}

#[test]
fn typescript_and_tsx() {
    for extension in ["ts", "tsx"] {
        check(Sample {
            extension,
            first: "import first from 'first';",
            cited: "export function total(price: number): number {\n  const gross = price * count('a');\n  return apply(gross, discount);\n}",
            reformatted: "export function total(price: number,): number {\n\tconst gross = price * count(\"a\")\n\treturn apply(gross, discount) }",
            last: "function last() {}",
        });
    }
}

#[test]
fn javascript() {
    check(Sample {
        extension: "js",
        first: "const first = require('first');",
        cited: "const total = price => {\n  const gross = price * count;\n  return apply(gross, discount);\n};",
        reformatted: "const total = (price) => {\n    const gross = price * count\n    return (apply(gross, discount)) }",
        last: "function last() {}",
    });
}

#[test]
fn python() {
    check(Sample {
        extension: "py",
        first: "import first",
        cited: "def total(price, count):\n    gross = price * count['a']\n    return apply(gross,\n                 discount)",
        reformatted: "def total(price,count,):\n    gross = (price*count[\"a\"])\n    return apply(gross, discount)",
        last: "def last(): pass",
    });
}

#[test]
fn go() {
    check(Sample {
        extension: "go",
        first: "package first",
        cited: "func total(price int, count int) int {\n\tgross := price * count\n\treturn apply(gross, discount)\n}",
        reformatted: "func total(price int,\n\tcount int,\n) int { gross := price*count; return apply(gross, discount) }",
        last: "func last() {}",
    });
}

#[test]
fn java() {
    check(Sample {
        extension: "java",
        first: "import shop.First;",
        cited: "int total(int price, int count) {\n    int gross = price * count;\n    return apply(gross, discount);\n}",
        reformatted: "int total(int price, int count)\n{ int gross = price*count;\n  return apply(gross, discount); }",
        last: "class Z { int last; }",
    });
}

#[test]
fn c_and_cpp() {
    for extension in ["c", "cpp"] {
        check(Sample {
            extension,
            first: "#include <first.h>",
            cited: "static int *total(int price, int count) {\n    int gross = price * count;\n    return apply(gross, discount);\n}",
            reformatted: "static int*\ntotal (int price, int count)\n{ int gross = price*count; return apply (gross, discount); }",
            last: "void last(void) {}",
        });
    }
}

#[test]
fn any_text_file() {
    let before = "name: shop\nretries:\n  attempts: 3\n  backoff_seconds: 10\nport: 80\n";
    for part in [symbol("retries"), lines("2-4")] {
        let after = |text: &str| super::verdict("a.yml", before, part.clone(), text);
        assert_eq!(after(&before.replace("80", "81")), "intact a.yml:2-4");
        assert_eq!(after(&format!("# settings\n{before}")), "moved a.yml:3-5");
        assert_eq!(after(&before.replace('3', "4")), "changed a.yml:2-4");
        assert!(after(&before.replace("  backoff", "backoff")).starts_with("changed"));
        assert_eq!(after("name: shop\nport: 80\n"), "gone");
    }
}

#[test]
fn a_whole_file() {
    let text = "fn total(price: u32) -> u32 {\n    apply(price, discount, rounding)\n}\n";
    let project = Project::with("a.rs", text);
    let cited = project.cite("a.rs", serde_json::json!({})).unwrap();
    project.write("a.rs", text.replace("    ", "\t"));
    assert_eq!(project.judge(&cited), "reformatted a.rs");
    project.write("a.rs", format!("{text}fn more() {{}}\n"));
    assert_eq!(project.judge(&cited), "changed a.rs");
    project.remove("a.rs");
    assert_eq!(project.judge(&cited), "gone");
    project.write("b/c.rs", text.replace("discount", "tax"));
    assert_eq!(project.judge(&cited), "changed b/c.rs");
    project.write("b/c.rs", text);
    assert_eq!(project.judge(&cited), "moved b/c.rs");
}

#[test]
fn a_span_too_long_to_keep_is_followed_by_its_digests() {
    let body: String = (0..600).map(|n| format!("    register_handler_{n}(router);\n")).collect();
    let text = format!("fn routes() {{\n{body}}}\n");
    for (part, now) in [(symbol("routes"), "2-603"), (lines("2-601"), "3-602")] {
        let project = Project::with("a.rs", &text);
        let cited = project.cite("a.rs", part).unwrap();
        assert_eq!(cited.text, None);
        project.write("a.rs", format!("\n{}", text.replace("_300(", "_300a(")));
        assert_eq!(project.judge(&cited), format!("changed a.rs:{now}"));
        project.remove("a.rs");
        project.write("b.rs", format!("\n{}", text.replace("    ", "  ")));
        assert_eq!(project.judge(&cited), format!("reformatted b.rs:{now}"));
    }
}

#[test]
fn changed_code_comes_with_a_diff_at_its_own_line_numbers() {
    let project = Project::with("a.py", "def limit():\n    return 3\n");
    let cited = project.cite("a.py", symbol("limit")).unwrap();
    project.write("a.py", "import os\ndef limit():\n    return 4\n");
    let diff = project.workspace.judge(&cited).diff.unwrap();
    assert_eq!(diff, "@@ -1,2 +2,2 @@\n def limit():\n-    return 3\n+    return 4\n");
}

#[test]
fn files_that_are_no_plain_text_are_never_falsely_intact() {
    let project = Project::with("a.txt", b"caf\xe9 au lait\nsecond\n");
    let cited = project.cite("a.txt", lines("1")).unwrap();
    project.write("a.txt", b"caf\xe9 au lait\nthird\n");
    assert_eq!(project.judge(&cited), "intact a.txt:1");
    project.write("a.txt", b"caf\xe8 au lait\nsecond\n");
    assert_eq!(project.judge(&cited), "changed a.txt:1");
    project.write("a.txt", "x".repeat(5 << 20));
    assert_eq!(project.workspace.judge(&cited).reason.unwrap(), "a.txt is now larger than 4 MiB");

    project.write("logo.png", b"\x89PNG\0one");
    let image = project.cite("logo.png", serde_json::json!({})).unwrap();
    project.write("logo.png", b"\x89PNG\0two");
    assert_eq!(project.judge(&image), "changed logo.png");
    project.remove("logo.png");
    project.write("img/logo.png", b"\x89PNG\0one");
    assert_eq!(project.judge(&image), "moved img/logo.png");
}

#[test]
fn a_syntax_error_hides_no_change_and_invents_none() {
    let rust = "fn a() {\n    one();\n}\n\nfn b() {\n    two();\n}\n";
    assert_eq!(
        super::verdict("a.rs", rust, symbol("b"), &rust.replace("one();", "one(; {")),
        "intact a.rs:5-7"
    );
    let python = "def a():\n    one()\n\ndef b():\n    two()\n";
    for broken in ["    x = (", "    )", "    if", "  y ="] {
        let after = super::verdict(
            "a.py",
            python,
            symbol("a"),
            &python.replace("one()", &format!("one()\n{broken}")),
        );
        assert!(after.starts_with("changed") || after == "unknown", "{broken}: {after}");
    }
}
