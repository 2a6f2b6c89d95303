use super::{github, markdown};
use crate::knowledge::review::{Review, ReviewedCitation, ReviewedItem};
use crate::model::Kind;
use crate::model::cited::{Drift, DriftState, LineRange, Location};

fn hostile() -> Review {
    let cited = Location { file_path: "a,b:c.md".into(), line_range: Some(LineRange::new(2, 3)) };
    let drift = Drift {
        diff: Some("-```\n+<script>\r# x\n".into()),
        ..Drift::at(DriftState::Changed, cited.clone())
    };
    let citations = vec![ReviewedCitation { id: "ev-1".into(), cited, drift }];
    let title = "100% <script> [x](y)\n::error::planted".into();
    Review {
        in_doubt: vec![ReviewedItem { kind: Kind::Claim, id: "c".into(), title, blocking: false, citations }],
        ..Review::default()
    }
}

#[test]
fn text_from_the_base_starts_no_command_of_its_own() {
    let annotations = github::write(&hostile());
    assert_eq!(annotations.lines().count(), 2);
    assert!(annotations.starts_with(
        "::warning file=a%2Cb%3Ac.md,line=2,endLine=3,title=claim c needs another look::100%25 "
    ));
}

#[test]
fn text_from_the_base_makes_no_markup() {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&markdown::write(&hostile())));
    assert!(!html.contains("<script") && !html.contains("<a ") && html.matches("<h1").count() == 1, "{html}");
    assert!(html.contains("<code class=\"language-diff\">-```\n+&lt;script&gt;"), "{html}");
}

#[test]
fn a_long_review_fits_one_comment_and_counts_the_rest() {
    let many = vec![hostile().in_doubt.remove(0); 2000];
    let text = markdown::write(&Review { in_doubt: many.clone(), added: many, ..Review::default() });
    assert!(text.len() < 65_536 && text.contains("## In doubt (2000)") && text.contains(" more, which"));
}
