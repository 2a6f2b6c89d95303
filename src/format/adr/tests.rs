use super::*;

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
        assert_eq!(adr.date, Date::new(2024, 3, 9).ok(), "{file}");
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
        ("Remplacée par ADR-5", vec![Reference::Number(5)]),
    ];
    for (text, superseded_by) in cases {
        let expected = Statement { status: Some(Status::Superseded), superseded_by, supersedes: vec![] };
        assert_eq!(Statement::of_status(text), expected, "{text}");
    }
    for text in [
        "## Status\n\nAccepted\n\nSuperseded by:\n\n- ADR-5",
        "## Superseded by\n\nADR-5",
        "> This record was superseded by\n> ADR 5.",
    ] {
        assert_eq!(adr(&format!("# T\n\n{text}")).statement.superseded_by, [Reference::Number(5)], "{text}");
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
    assert_eq!(parse("20240309-d", b"# D").unwrap().date, Date::new(2024, 3, 9).ok());
}

#[test]
fn the_summary_is_the_first_sentence_of_the_decision() {
    let adr = adr(
        "# T\n\n## Context\n\nSlow.\n\n## Decision Outcome\n\nChosen: `q`, because\n\n* it is fast\n* we know it.\n\nMore.",
    );
    assert_eq!(adr.summary.as_deref(), Some("Chosen: q, because it is fast; we know it."));
}

#[test]
fn a_rejection_is_read_in_every_layout() {
    for said in [
        "**Date:** 2024-01-05 | **Status:** Rejected",
        "**Date:** 2024-01-05 **Status:** Rejected",
        "Date: 2024-01-05 · Status: Rejected · Owner: ops",
        "<b>Date:</b> 2024-01-05<br><b>Status:</b> Rejected",
        "**Status**\n\nRejected\n\n**Date**\n\n2024-01-05",
        "| Owner | Status | Date |\n|-|-|-|\n| ops | Rejected | 2024-01-05 |",
        "## Metadata\n\n- **Status**: Rejected\n- **Date**: 2024-01-05",
        "## Status\n\n- [ ] Proposed\n- [x] Rejected on 2024-01-05\n- [ ] Accepted",
        "## Status\n\n<!--\nAccepted\n-->\nRejected (2024-01-05)\n\nSuperseded by: N/A",
        "## Status\n\n- 2024-01-05 Rejected\n- 2023-12-01 Accepted",
        "## Status\n\nProposed -> Rejected\n\nDate: 2024-01-05",
        "> **Note:** This ADR was rejected.\n\nDate: 2024-01-05",
        "![](https://img.shields.io/badge/status-rejected-red)\n\nDate: 2024-01-05",
        "Date : 5 janvier 2024\n\n## Statut\n\nRejetée",
        "Datum: 5. Januar 2024\nStatus: abgelehnt",
        "日付：2024年1月5日\n\n## ステータス\n\n却下",
        "- 날짜: 2024년 1월 5일\n- 상태: 거부됨",
    ] {
        let adr = adr(&format!("# T\n\n{said}\n\n## Decision\n\nUse it.\n"));
        assert_eq!(
            (adr.statement.status, adr.date),
            (Some(Status::Rejected), Date::new(2024, 1, 5).ok()),
            "{said}"
        );
    }
    assert_eq!(parse("rejected/0001-a", b"# A").unwrap().statement.status, Some(Status::Rejected));
    assert_eq!(adr("# 2. A [REJECTED]").statement.status, Some(Status::Rejected));
}

#[test]
fn statuses_that_disagree_are_unclear_and_a_reservation_is_kept() {
    for text in [
        "---\nstatus: accepted\n---\n# T\n\n## Status\n\nRejected",
        "# T\n\n## Status\n\nRejected\n\nAccepted alternatives are below.",
        "# T\n\nStatus: accepted | rejected",
    ] {
        let adr = adr(text);
        assert_eq!((adr.statement.status, adr.status_text.is_some()), (None, true), "{text}");
    }
    let partly = adr("# T\n\n## Status\n\nAccepted\n\nPartly superseded by 5");
    assert_eq!(
        (partly.statement.status, partly.doubt.as_deref()),
        (Some(Status::Accepted), Some("Partly superseded by 5"))
    );
    let blank = adr("# T\n\nStatus: accepted\nSuperseded by: none");
    assert_eq!((blank.statement.status, blank.doubt), (Some(Status::Accepted), None));
}

#[test]
fn a_title_loses_its_number_and_nothing_else() {
    for numbering in [
        "ADR-001 : ",
        "ADR 1：",
        "ADR-0001:",
        "[ADR-1] ",
        "🎨 ADR-021: ",
        "ODH-ADR-MS-0002: ",
        "1) ",
        "ADR-7-",
        "007 – ",
    ] {
        assert_eq!(
            adr(&format!("# {numbering}Cache local")).title.as_deref(),
            Some("Cache local"),
            "{numbering}"
        );
    }
    for title in
        ["12-Factor App", "2.0 migration", "Decision tables", "Proposal: queues", "Status: a new page"]
    {
        assert_eq!(adr(&format!("# {title}")).title.as_deref(), Some(title));
    }
    for text in ["---\ntitle: Cache\n---\n## Why\n", "# ADR-001\n\n## Title\n\nCache\n"] {
        assert_eq!(adr(text).title.as_deref(), Some("Cache"), "{text}");
    }
}

#[test]
fn a_nested_list_reads_as_a_sentence() {
    let adr = adr(
        "# T\n\n## Decision\n\nBecause\n\n* it has the forms\n  * one,\n  * two\n* it is short.\n* More.",
    );
    assert_eq!(adr.summary.as_deref(), Some("Because it has the forms: one, two; it is short."));
}
