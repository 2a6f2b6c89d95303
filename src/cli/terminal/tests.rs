use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::*;

const NARROW: Screen = Screen { width: 48, colour: false };

fn laid_out(markdown: &str) -> String {
    let mut out = Printer::new(NARROW);
    markdown::write(&mut out, markdown);
    out.finish()
}

#[test]
fn columns_align_by_what_a_terminal_shows() {
    let records = json!([
        {"conceptId": "数据/表", "status": "accepted", "title": "A title that is too long for the room that is left"},
        {"conceptId": "fact.b", "status": "draft", "title": "Short"},
    ]);
    insta::assert_snapshot!(result("kb_list", &records, NARROW), @r"
    数据/表  accepted  A title that is too long for
                       the room that is left
    fact.b   draft     Short
    ");
}

#[test]
fn a_table_that_cannot_fit_puts_its_last_column_below() {
    let records = json!([{"conceptId": "decision.a-rather-long-identifier", "status": "draft", "title": "The title of the record"}]);
    insta::assert_snapshot!(result("kb_list", &records, NARROW), @r"
    decision.a-rather-long-identifier  draft
      The title of the record
    ");
}

#[test]
fn any_result_has_a_layout() {
    let value = json!({
        "ok": true, "subsystem_id": "cache", "absent": null, "counts": {"newFiles": 2},
        "steps": [{"name": "one", "state": "applied"}, {"name": "two"}],
        "warnings": [{"kind": "regression"}], "next_cursor": "2",
    });
    insta::assert_snapshot!(result("unknown_tool", &value, NARROW), @r"
    Done.
    subsystem id  cache
    ! It was fixed once, and is back.

    counts
      new files  2

    steps
      name  state
      one   applied
      two

    There is more: repeat with --cursor 2
    ");
}

#[test]
fn markdown_is_wrapped_and_code_is_not() {
    let body = "## Steps\n\n1. Take the *lock*, which every writer has to wait for\n   - see [the page](a/b.md)\n2. Write\n\n\
                > Quoted\n\n```\nlet line_of_code = that(is, longer, than, the, window);\n```\n\n| a | b |\n|---|---|\n| long | 2 |";
    insta::assert_snapshot!(laid_out(body), @r"
    Steps
    1. Take the lock, which every writer has to wait
       for
      • see the page (a/b.md)
    2. Write

    > Quoted

      let line_of_code = that(is, longer, than, the, window);

    a     b
    long  2
    ");
}

#[test]
fn a_style_ends_with_each_line() {
    let screen = Screen { width: 24, colour: true };
    let text = result(
        "kb_query",
        &json!([{"conceptId": "a", "title": "A bold title that takes two lines"}]),
        screen,
    );
    assert_eq!(
        text,
        "\x1b[36ma\x1b[0m\n  \x1b[1mA bold title that takes\x1b[0m\n  \x1b[1mtwo lines\x1b[0m\n"
    );
}

#[test]
fn no_text_reaches_the_terminal_as_a_control() {
    let text = "x\x1b[2J\u{9b}\r&#27;\u{202e} and more words than fit on one line of this window";
    let keys =
        ["conceptId", "id", "title", "body", "note", "kind", "reason", "diff", "locus", "tool", "by", text];
    let item = Value::from_iter(keys.map(|key| (key, text)));
    let lists =
        ["items", "records", "findings", "steps", "in_doubt", "anchors", "warnings", "history", "entries"];
    let mut object = item.clone();
    lists.into_iter().for_each(|list| object[list] = json!([item]));
    for tool in crate::commands::table().map(|definition| definition.spec.tool) {
        let shown =
            [&object, &json!([object]), &Value::Null].map(|value| result(tool, value, NARROW)).concat();
        let shown = shown + &self::text(tool, text, NARROW);
        assert!(
            !shown.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'),
            "{tool}: {shown:?}"
        );
    }
    assert!(result("kb_query", &json!([item]), NARROW).lines().all(|line| line.width() <= NARROW.width));
}
