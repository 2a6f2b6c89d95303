use jiff::civil::Date;

use super::*;
use crate::model::record::Status;

fn adr(text: &str) -> Adr {
    parse("0002-queue", text.as_bytes()).unwrap()
}

#[test]
fn the_status_and_date_are_found_wherever_they_stand() {
    let files = [
        "# 2. Use a queue\n\nDate: 2024-03-09\n\n## Status\n\nAccepted\n",
        "---\nstatus: accepted\ndate: 2024-03-09\n---\n# Use a queue\n",
        "# ADR-0002: Use a queue\n\n**Status:** Accepted  \n**Date**: March 9th, 2024\n",
        "#\u{a0}Use a queue\n\nStatus:\u{a0}accepted\n\nDate: 2024-03-09\n",
        "# Use a *queue*\n\n* Status: ACCEPTED <!-- optional -->\n* Date: 2024/3/9\n",
        "# 0002 - Use a queue\n\n| Status | ✅ Approved |\n|---|---|\n| Date | 9 Mar 2024 |\n",
        "# Use a queue\n\n| Date | Status |\n|---|---|\n| 2024-03-09 | Accepted |\n",
        "Use a queue\n===\n\n### Status: accepted\n\n### Date\n\n2024-03-09\n",
        "# Use a queue\n\nDate: 2024-03-09\n\n## Status\n\n2024-03-01 proposed\n\n2024-03-09 accepted\n\nAmended by [3](3.md)\n",
    ];
    for file in files {
        let adr = adr(file);
        assert_eq!(adr.title.as_deref(), Some("Use a queue"), "{file}");
        assert_eq!(
            adr.statement,
            Statement { status: Some(Status::Accepted), ..Statement::default() },
            "{file}"
        );
        assert_eq!(adr.date_text.as_deref().and_then(dates::leading), Date::new(2024, 3, 9).ok(), "{file}");
    }
}

#[test]
fn a_status_in_an_example_is_not_the_files_own() {
    let adr = adr(
        "# T\n\n```\nStatus: rejected\n```\n\n## Options\n\nStatus: rejected\n\n### Status\n\nRejected\n",
    );
    assert_eq!((adr.status_text, adr.has_decision), (None, false));
}

#[test]
fn an_unclear_status_is_none() {
    for text in [
        "on hold",
        "not accepted",
        "proposed | accepted | rejected",
        "Accepted in part",
        "Partly superseded by 3",
    ] {
        assert_eq!(Statement::of_status(text), Statement::default(), "{text}");
    }
}

#[test]
fn supersession_is_read_both_ways() {
    let file = |name: &str| Reference::File(name.into());
    let cases = [
        ("Superseded by [5. Drafts are not kept](0005-drafts.md)", vec![file("0005-drafts.md")]),
        ("~~Accepted~~ superceded by ADR-0005 on 2024-05-06, after 3 outages", vec![Reference::Number(5)]),
        (
            "Accepted, superseded by 5 and ./20240506-x.md",
            vec![Reference::Number(5), file("./20240506-x.md")],
        ),
        ("Deprecated", vec![]),
    ];
    for (text, superseded_by) in cases {
        let expected = Statement { status: Some(Status::Superseded), superseded_by, supersedes: vec![] };
        assert_eq!(Statement::of_status(text), expected, "{text}");
    }
    let newer = adr(
        "---\nsupersedes: [1]\n---\n# T\n\n## Links\n\n* Supersedes [old](0000-old.md)\n* Kafka replaces 3 queues\n",
    );
    assert_eq!(newer.statement.supersedes, [Reference::Number(1), file("0000-old.md")]);
}

#[test]
fn names_give_a_number_or_a_date() {
    assert_eq!(
        ["0007-a", "adr-12_b", "2024-03-09-c", "20240309-d", "notes"].map(number),
        [Some(7), Some(12), None, None, None]
    );
    assert_eq!(parse("20240309-d", b"# D").unwrap().date_text.as_deref(), Some("2024-03-09"));
}

#[test]
fn the_summary_is_the_first_sentence_of_the_decision() {
    let adr = adr(
        "# T\n\n## Context\n\nSlow.\n\n## Decision Outcome\n\nChosen: `q`, because\n\n* it is fast\n* we know it.\n\nMore.",
    );
    assert_eq!(adr.summary.as_deref(), Some("Chosen: q, because it is fast; we know it."));
}
