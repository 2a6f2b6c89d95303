//! The layouts of `why` and `get-brief`.

use super::style::{BAD, BOLD, GOOD, NAME, PLAIN};
use super::{Printer, Span, dim, inline, joined, name, plain, search, spaced, span, warnings, word};
use crate::knowledge::brief::{Brief, BriefPlace, TopItem};
use crate::knowledge::coverage::{FileCounts, Owner, Subject};
use crate::knowledge::digest::Digest;
use crate::knowledge::summary::{Content, Grounds, Summary};
use crate::knowledge::why::PlaceReport;
use crate::model::cited::LineRange;
use crate::render::Output;

impl Output for PlaceReport {
    fn terminal(&self, out: &mut Printer) {
        let coverage = &self.coverage;
        let text = |text: &Option<String>| text.clone().unwrap_or_default();
        let ranges = |lines: &[LineRange]| joined(lines.iter().map(LineRange::to_string), ", ");
        let (kind, mut facts, files) = match &coverage.subject {
            Subject::File { .. } => ("file", vec![], None),
            Subject::Lines { lines, .. } => ("lines", vec![("lines", ranges(lines))], None),
            Subject::Symbol { lines, .. } => ("symbol", vec![("lines", ranges(lines))], None),
            Subject::Folder { files, .. } => ("folder", vec![], Some(files)),
            Subject::Subsystem { name, purpose, jump_in_reading, files } => {
                let facts = [("name", name), ("purpose", purpose), ("start at", jump_in_reading)];
                ("subsystem", facts.map(|(label, value)| (label, text(value))).into(), Some(files))
            }
            Subject::Term { .. } => ("term", vec![], None),
            Subject::Unknown => ("", vec![], None),
        };
        let owner = |owner: &Owner| format!("{} ({})", owner.subsystem_id, owner.status);
        facts.push(("owners", joined(coverage.owners.iter().map(owner), ", ")));
        facts.extend(files.map(|files| ("files", file_counts(files))));
        out.paragraph(spaced([
            inline(NAME.bold(), &self.locus),
            dim(kind),
            optional_word(coverage.standing),
        ]));
        out.indented(|out| {
            out.labelled(facts.iter().map(|(label, value)| (label, inline(PLAIN, value))));
            coverage.owners.iter().for_each(|owner| warnings::write(out, &owner.warnings));
        });
        if let Subject::Term { term } = &coverage.subject {
            out.section("Term", |out| card(out, term));
        }
        digest(out, &self.digest);
        bullets(out, "Not known", &coverage.unknown);
        bullets(out, "What this cannot justify", &coverage.cannot_justify);
        out.more(self.next_cursor.as_deref());
    }
}

impl Output for Brief {
    fn terminal(&self, out: &mut Printer) {
        out.paragraph([inline(BOLD, &self.opening.task)]);
        match self.valid {
            Some(true) => out.paragraph([span(GOOD, "The earlier brief still holds.")]),
            Some(false) => out.paragraph([span(BAD, "The earlier brief no longer holds.")]),
            None => {}
        }
        let place = |place: &BriefPlace| {
            vec![name(&place.locus), optional_word(place.standing), dim(place.unknown.join("; "))]
        };
        let top = |top: &TopItem| {
            let marks = [
                top.kind.as_str(),
                if top.closed { "closed" } else { "" },
                top.base.as_deref().unwrap_or_default(),
            ];
            vec![name(&top.id), dim(joined(marks.map(str::to_owned), ", ")), inline(PLAIN, &top.title)]
        };
        out.section("Most important", |out| out.table(self.opening.top.iter().map(top).collect()));
        out.section("Places", |out| out.table(self.opening.places.iter().map(place).collect()));
        digest(out, &self.digest);
        out.gap();
        out.paragraph([dim(format!("hash {}", self.hash))]);
    }
}

fn file_counts(files: &FileCounts) -> String {
    let counts = files.by_standing.iter().map(|(standing, count)| format!("{count} {standing}"));
    joined([format!("{} in all", files.total)].into_iter().chain(counts), ", ")
}

/// The items of an answer by kind, and a count of those left out.
fn digest(out: &mut Printer, Digest { items, total, omitted, .. }: &Digest) {
    let terms = items.terms.as_deref().unwrap_or_default();
    for (heading, items) in [
        ("Findings", &*items.findings),
        ("Claims", &items.claims),
        ("Records", &items.records),
        ("Terms", terms),
        ("Verdicts", items.dispositions.as_deref().unwrap_or_default()),
        ("Field notes", items.notes.as_deref().unwrap_or_default()),
    ] {
        out.section(heading, |out| items.iter().for_each(|item| card(out, item)));
    }
    out.gap();
    match (total, omitted) {
        (0, _) => out.paragraph([plain("No record, claim or finding bears on it.")]),
        (_, 0) => {}
        _ => out.paragraph([dim(format!("{omitted} of {total} are not shown."))]),
    }
}

fn card(out: &mut Printer, summary: &Summary) {
    let origin = search::origin(summary.partial, summary.base.as_deref());
    let (head, title, text, Grounds { at, warnings }): (_, &str, &str, _) = match &summary.content {
        Content::Record { concept_id, title, description, blocking, assessment, .. } => {
            let head = [name(concept_id), word(assessment.standing.as_str())];
            let mark = blocking.then(|| span(BOLD, "blocking"));
            return out.card(head.into_iter().chain(mark).chain(origin), |out| {
                out.paragraph([inline(BOLD, title.as_deref().unwrap_or_default())]);
                out.paragraph([inline(PLAIN, description.as_deref().unwrap_or_default())]);
                warnings::write(out, &assessment.warnings);
            });
        }
        Content::Claim { claim_id, statement, epistemic_kind, state, grounds, .. } => {
            let kind = dim(epistemic_kind.map_or("", |kind| kind.as_str()));
            (vec![name(claim_id.as_str()), word(state.as_str()), kind], "", statement, grounds)
        }
        Content::Finding {
            finding_id,
            severity,
            symptom,
            root_cause,
            resolution_state,
            provisional,
            grounds,
            ..
        } => {
            let (state, mark) =
                (word(resolution_state.as_str()), dim(if *provisional { "provisional" } else { "" }));
            (
                vec![name(finding_id.as_str()), optional_word(*severity), state, mark],
                &**symptom,
                root_cause,
                grounds,
            )
        }
        Content::Term { term, gloss, grounds, .. } => (vec![name(term.as_str())], "", gloss, grounds),
        Content::Verdict { id, classification, rationale, grounds } => {
            (vec![name(id), optional_word(*classification)], "", rationale, grounds)
        }
        Content::Note { id, category, observation, location, follow_up, grounds } => {
            let head = vec![
                name(id),
                inline(PLAIN, category),
                inline(PLAIN, location.as_deref().unwrap_or_default()),
            ];
            (head, observation, follow_up.as_deref().unwrap_or_default(), grounds)
        }
        Content::Other { id, title, grounds } => (vec![name(id)], "", title, grounds),
    };
    out.card(head.into_iter().chain(origin), |out| {
        out.paragraph([inline(BOLD, title)]);
        out.paragraph([inline(PLAIN, text)]);
        out.paragraph([dim(at.join(", "))]);
        warnings::write(out, warnings);
    });
}

pub(super) fn optional_word(value: Option<impl ToString>) -> Span {
    word(value.map(|value| value.to_string()).unwrap_or_default())
}

fn bullets(out: &mut Printer, heading: &str, sentences: &[impl AsRef<str>]) {
    out.section(heading, |out| {
        sentences.iter().for_each(|sentence| out.item(&dim("• "), [inline(PLAIN, sentence.as_ref())]));
    });
}
