use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::model::Warning;
use crate::model::record::Standing;

const NARROW: Screen = Screen { width: 48, colour: false };

fn laid_out(screen: Screen, write: impl FnOnce(&mut Printer)) -> String {
    let mut out = Printer::new(screen);
    write(&mut out);
    out.finish()
}

fn table(rows: &[[&str; 3]]) -> String {
    laid_out(NARROW, |out| out.table(rows.iter().map(|row| row.map(plain).to_vec()).collect()))
}

#[test]
fn columns_align_by_what_a_terminal_shows() {
    let rows = [
        ["数据/表", "accepted", "A title that is too long for the room that is left"],
        ["fact.b", "draft", "Short"],
    ];
    insta::assert_snapshot!(table(&rows), @r"
    数据/表  accepted  A title that is too long for
                       the room that is left
    fact.b   draft     Short
    ");
}

#[test]
fn a_table_that_cannot_fit_puts_its_last_column_below() {
    let rows = [["decision.a-rather-long-identifier", "draft", "The title of the record"]];
    insta::assert_snapshot!(table(&rows), @r"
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
    insta::assert_snapshot!(laid_out(NARROW, |out| fields::write(out, &value)), @r"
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
    insta::assert_snapshot!(laid_out(NARROW, |out| markdown::write(out, body)), @r"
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
    let text =
        laid_out(screen, |out| out.paragraph([span(style::BOLD, "A bold title that takes two lines")]));
    assert_eq!(text, "\x1b[1mA bold title that takes\x1b[0m\n\x1b[1mtwo lines\x1b[0m\n");
}

#[test]
fn no_text_reaches_the_terminal_as_a_control() {
    let text = "x\x1b[2J\u{9b}\r&#27;\u{202e} and more words than fit on one line of this window";
    let warnings = [Warning::BrokenChain { missing: text.to_owned() }];
    let card =
        laid_out(NARROW, |out| records::card(out, text, Standing::Open, Some(text), Some(text), &warnings));
    assert!(card.lines().all(|line| line.width() <= NARROW.width));
    let rest = laid_out(NARROW, |out| {
        fields::write(out, &json!({text: text, "diff": format!("{text}\n{text}"), "items": [{text: text}]}));
        markdown::write(out, &format!("# {text}\n\n[{text}](<{text}>)\n\n    {text}"));
        out.section(text, |out| out.labelled([(text, word(text))]));
        out.preformatted(text);
        out.more(Some(text));
    });
    let shown = card + &rest;
    assert!(!shown.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{shown:?}");
}
