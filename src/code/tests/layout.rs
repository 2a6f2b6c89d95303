//! What is only layout, and what looks like layout but is not.

use serde_json::json;

use super::{lines, verdict};

fn assert_all(state: &str, cases: &[(&str, &str, &str)]) {
    let is_wrong = |(extension, before, after): &&(&str, &str, &str)| {
        !verdict(&format!("a.{extension}"), before, json!({}), after).starts_with(state)
    };
    let wrong: Vec<_> = cases.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "not {state}: {wrong:#?}");
}

#[test]
fn what_formatters_do_is_no_change() {
    assert_all(
        "reformatted",
        &[
            (
                "rs",
                "fn f() { match a { A => b(), B => c() } }",
                "fn f() { match a { A => { b() } B => c(), } }",
            ),
            ("rs", "fn f() { a.map(|x| x + 1); }", "fn f() { a.map(|x| {\n x + 1\n }); }"),
            ("rs", "fn f<T>() where T: A {}", "fn f<T,>()\nwhere\n T: A,\n{}"),
            ("rs", "fn f() { m!(g(a), vec![1]); (a, b) }", "fn f() { m!(g(a,), vec![1,]); (a, b,) }"),
            ("rs", "/// Docs.\nstruct S { a: u8 }", "  /// Docs.\n  struct S {\n a: u8,\n}"),
            ("py", "x = 'it\\'s' #note\n", "x = \"it's\"  # note\n"),
            ("py", "from a import b, c\n", "from a import (\n    b,\n    c,\n)\n"),
            ("py", "if a and \\\n   b:\n    c = 0XFF\n", "if (\n    a\n    and b\n):\n    c = 0xFF\n"),
            ("py", "class A():\n    x = U'a';\n", "class A:\n\n    x = \"a\"\n"),
            ("py", "for (a, b) in c:\n    f((1, 2))\n", "for a, b in c:\n    f((1, 2,),)\n"),
            (
                "js",
                "x = {'a': 1, b: new B}\ny = a && b || c",
                "x = { a: 1, b: new B(), };\ny = (a && b) || c;",
            ),
            ("js", "class A { x = 1\n m() {} }", "class A {\n  x = 1;\n  m() {}\n}"),
            ("jsx", "f = () => <p>one two <b/></p>", "f = () => (\n <p>\n  one\n  two <b />\n </p>\n);"),
            (
                "ts",
                "type A = 'a' | 'b'\ninterface I { a: 1, b: 2 }",
                "type A =\n | \"a\"\n | \"b\";\ninterface I { a: 1; b: 2; }",
            ),
            ("go", "package a\nvar x = []int{1, 2}\n", "package a\n\nvar x = []int{\n\t1,\n\t2,\n}\n"),
            ("c", "enum e { A, B };\n#define N 1\n", "enum e {\n A,\n B,\n};\n#define   N   1\n"),
            ("json", "{\"a\":[1,2],\"b c\":null}", "{\n  \"a\": [1, 2],\n  \"b c\": null\n}\n"),
        ],
    );
}

#[test]
fn layout_with_meaning_is_a_change() {
    assert_all(
        "changed",
        &[
            ("rs", "const A: &str = \"a b\";", "const A: &str = \"a  b\";"),
            ("rs", "const A: &str = r#\"a\n  b\"#;", "const A: &str = r#\"a\n b\"#;"),
            ("rs", "fn f() { m!(\"a b\", ' '); }", "fn f() { m!(\"ab\", ' '); }"),
            ("rs", "fn f() { g((a,)) }", "fn f() { g((a)) }"),
            ("rs", "fn f() { m!(x, (a,)) }", "fn f() { m!(x, (a)) }"),
            ("rs", "fn f() { a.map(|x| { g(x); }) }", "fn f() { a.map(|x| g(x)) }"),
            ("rs", "fn f() { a(); // b\n c() }", "fn f() { a(); // b c()\n }"),
            ("rs", "fn f() { a && b }", "fn f() { a & &b }"),
            ("py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
            ("py", "if a:\n    b()\n", "if a:\n  b()\n"),
            (
                "py",
                "for a in b:\n    if c:\n        d\n    else:\n        e\n",
                "for a in b:\n    if c:\n        d\nelse:\n        e\n",
            ),
            ("py", "x = a[1,]\n", "x = a[1]\n"),
            ("py", "x = (1,)\n", "x = (1)\n"),
            ("py", "x = 1,\n", "x = 1\n"),
            ("py", "x = (a + b) * c\n", "x = a + b * c\n"),
            ("py", "f((a, b))\n", "f(a, b)\n"),
            ("py", "assert (a, b)\n", "assert a, b\n"),
            ("py", "x = r'\\''\n", "x = r\"'\"\n"),
            ("py", "x = f'{a} b'\n", "x = f'{a}  b'\n"),
            ("py", "x = '''a\n b'''\n", "x = '''a\n  b'''\n"),
            ("py", "a\n(b)\n", "a(b)\n"),
            ("js", "function f() { return x }", "function f() { return\nx }"),
            ("js", "a;\n(b)", "a\n(b)"),
            ("js", "if (a) b()", "if (a); b()"),
            ("js", "x = [a,,]", "x = [a,]"),
            ("js", "f = () => ({})", "f = () => {}"),
            ("js", "x = a - (b - c)", "x = a - b - c"),
            ("js", "f((a, b))", "f(a, b)"),
            ("js", "x = `a ${b}`", "x = `a${b}`"),
            ("js", "x = /a b/", "x = /a  b/"),
            ("js", "x = {a: 'b'}", "x = {a: b}"),
            ("js", "for (;a;) b", "for (a;;) b"),
            ("ts", "for (;a;) b", "for (;;a) b"),
            ("jsx", "x = <p>a <b/></p>", "x = <p>a<b/></p>"),
            ("jsx", "x = <p><i/> <b/></p>", "x = <p><i/><b/></p>"),
            ("jsx", "x = <p><i/> <b/></p>", "x = <p><i/>\n<b/></p>"),
            ("go", "package a\nfunc f() int { return\n g() }", "package a\nfunc f() int { return g() }"),
            ("go", "package a\nvar x = `a b`", "package a\nvar x = `a  b`"),
            (
                "java",
                "class A { String s = \"\"\"\n a\n b\"\"\"; }",
                "class A { String s = \"\"\"\n a\n  b\"\"\"; }",
            ),
            ("c", "#define F(x) x\n", "#define F (x) x\n"),
            ("c", "#if A\n-b\n#endif\n", "#if A -b\n#endif\n"),
            ("c", "int x = a - -b;", "int x = a-- b;"),
            ("cpp", "auto s = R\"(a b)\";", "auto s = R\"(a  b)\";"),
            ("yml", "a:\n  b: 1\n", "a:\nb: 1\n"),
            ("conf", "echo a  b\n", "echo a b\n"),
        ],
    );
}

#[test]
fn cited_lines_that_grew_at_an_end_have_changed() {
    let before = "fn f() -> T {\n    start();\n    load(path)\n}\n";
    for grown in ["load(path).unwrap()", "!load(path)", "load( path )\n        .unwrap()"] {
        let after = verdict("a.rs", before, lines("3"), &before.replace("load(path)", grown));
        assert!(after.starts_with("changed"), "{grown}: {after}");
    }
}

#[test]
fn cited_lines_may_be_joined_with_their_neighbours() {
    let before = "fn f() {\n    call(\n        first,\n        second,\n    );\n}\n";
    assert_eq!(
        verdict("a.rs", before, lines("4"), "fn f() {\n    call(first, second);\n}\n"),
        "reformatted a.rs:2"
    );
}

#[test]
fn jsx_text_counts_on_each_of_its_lines() {
    let before = "x = (\n  <p>\n    Pay now\n    or later\n  </p>\n);\n";
    let after = verdict("a.jsx", before, lines("4-5"), &before.replace("later", "never"));
    assert_eq!(after, "changed a.jsx:4-5");
}

#[test]
fn lines_that_were_commented_out_have_changed() {
    let before = "void f() {\n    check_permission(user);\n    run();\n}\n";
    let after = verdict(
        "a.c",
        before,
        lines("2"),
        "void f() {\n/*\n    check_permission(user);\n*/\n    run();\n}\n",
    );
    assert!(after.starts_with("changed"), "{after}");
}
