use super::*;

const ORDER: [&str; 3] = ["Claim", "Evidence", "Implication"];
const WRITTEN: &str = "## Claim\n\nOld.\n\n```\n## Implication\n[^a]: code\n```\n\n## Aside\n\nMine.\n\n\
                       Relates to [fact.a](fact.a.md).\n\n[^a]: A\n[^mine]: Kept\n\n## Answer\n\nYes.";

fn with_claim(text: &str) -> String {
    let mut body = Body::parse(text, &["s"]);
    body.set_section("Claim", "New.", &ORDER);
    body.to_string()
}

#[test]
fn a_body_is_written_as_it_was_read() {
    for text in
        [WRITTEN, "# Title\nLead.  \n\n\n\n ## Claim ##\nTight.\n## Empty\n\nEvidence\n---\n\n    code"]
    {
        assert_eq!(Body::parse(text, &["a"]).to_string(), text);
    }
}

#[test]
fn replacing_blocks_leaves_the_others() {
    let mut body = Body::parse(WRITTEN, &["a"]);
    body.set_section("Implication", "So.", &ORDER);
    body.set_section("Evidence", "    indented\n", &ORDER);
    body.set_section("Claim", "", &ORDER);
    body.set_related(&["t/two words".to_owned()], "../");
    body.set_footnotes([Footnote { id: "b", text: "Two\nlines" }].into_iter());
    assert_eq!(
        body.to_string(),
        "## Aside\n\nMine.\n\n## Evidence\n\n    indented\n\n## Implication\n\nSo.\n\n\
         Relates to [t/two words](../t/two%20words.md).\n\n[^mine]: Kept\n\n[^b]: Two lines\n\n## Answer\n\nYes."
    );
}

#[test]
fn a_section_ends_at_any_heading_of_its_rank_even_after_an_open_block() {
    for old in ["Old.", "```sh\nmake", "<!-- to do", "<pre>", "- ```\n  x", "[^1]: Own.\n\nMore."] {
        for rest in ["## Evidence\n\nKept.", "## Aside\n\nKept.", "[^s]: Source"] {
            assert_eq!(
                with_claim(&format!("## Claim\n\n{old}\n\n{rest}")),
                format!("## Claim\n\nNew.\n\n{rest}")
            );
        }
    }
    for rest in ["Evidence\n--------\nKept.", "  ##\tEvidence\nKept.", "# Appendix\n\nKept."] {
        assert_eq!(with_claim(&format!("## Claim\n\nOld.\n\n{rest}")), format!("## Claim\n\nNew.\n\n{rest}"));
    }
    assert_eq!(
        with_claim("## Claim\n</details>\n## Evidence\nKept."),
        "## Claim\n\nNew.\n\n## Evidence\nKept."
    );
}

#[test]
fn definitions_that_other_sections_use_outlive_their_section() {
    let others = "## Aside\n\nSee [the RFC][rfc].[^1]\n\n## Claim";
    assert_eq!(
        with_claim(&format!(
            "{others}\n\nOld.[^2]\n\n[RFC]: https://example.com\n[^1]: Two\n    lines\n[^2]: Gone"
        )),
        format!("{others}\n\nNew.\n\n[RFC]: https://example.com\n[^1]: Two\n    lines")
    );
}

#[test]
fn whatever_a_section_holds_the_others_stay() {
    let pieces: Vec<&str> =
        "```,```sh,````,~~~,    ```,- ```,> ```,<!--,-->,<pre>,</pre>,<div>,<?x,<![CDATA[,## Evidence,\
        ## Answer,# Top, ## Indented,##,### Low,---,===,-,text,text,,,- item,  nested,[^s]: mine,[^1]: note,\
        [ref]: a.md,Relates to [fact.b](fact.b.md).,a\r## b,| a |,\tcode"
            .split(',')
            .collect();
    let mut random = fastrand::Rng::with_seed(13);
    let mut text = || {
        let lines: Vec<&str> =
            (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        Some(lines.join("\n")).filter(|text| !text.trim().is_empty()).unwrap_or("text".to_owned())
    };
    for round in 0..450 {
        let mut texts = [text(), text(), text(), text()];
        let mut body = Body::default();
        ORDER.iter().zip(&texts).for_each(|(heading, text)| body.set_section(heading, text, &ORDER));
        body.set_related(&["fact.a".to_owned()], "");
        body.set_footnotes([Footnote { id: "s", text: "The source" }].into_iter());
        body.push_section(ANSWER, &texts[3]);

        let mut body = Body::parse(&body.to_normal_string(), &["s"]);
        texts[round % 3] = text();
        body.set_section(ORDER[round % 3], &texts[round % 3], &ORDER);
        body.set_related(&["fact.c".to_owned()], "");
        body.set_footnotes([Footnote { id: "s", text: "Another source" }].into_iter());

        let written = body.to_normal_string();
        let body = Body::parse(&written, &["s"]);
        assert!(body.headings().eq(ORDER.into_iter().chain([ANSWER])), "{written}");
        for (heading, text) in ORDER.into_iter().chain([ANSWER]).zip(&texts) {
            assert_eq!(body.section(heading), Some(seal::seal(text).text.as_str()), "{written}");
        }
        assert!(
            written.contains("\n\nRelates to [fact.c](fact.c.md).\n\n[^s]: Another source\n\n## Answer"),
            "{written}"
        );
        assert!(!written.contains("fact.a") && !written.contains("The source"), "{written}");
    }
}
