//! The layouts of the reads of records.

use super::style::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN};
use super::value::{label, line};
use super::{
    Printer, actor, counted, dim, fields, inline, joined, markdown, name, plain, spaced, span, time,
    warnings, word,
};
use crate::code::AnchorDrift;
use crate::knowledge::records::list::ListedRecord;
use crate::knowledge::records::load::Loaded;
use crate::knowledge::records::show::{RecordEvent, ShownRecord};
use crate::knowledge::records::trace::TracedRecord;
use crate::model::Warning;
use crate::model::anchor::ANCHOR_DETAILS;
use crate::model::check::CHECKS;
use crate::model::record::{
    ANCHORS, LINKS, STATUS, SUPERSEDED_BY, SUPERSEDES, Stamp, Standing, WOULD_SUPERSEDE,
};
use crate::records::validate::Problem;
use crate::render::{ListItem, Output, pack};

/// The frontmatter keys that `show` lays out by name. Any other is shown as it is.
const LAID_OUT: [&str; 14] = [
    "type",
    "title",
    "description",
    "generated",
    "verified",
    "sources",
    ANCHORS,
    ANCHOR_DETAILS,
    CHECKS,
    STATUS,
    SUPERSEDES,
    SUPERSEDED_BY,
    WOULD_SUPERSEDE,
    LINKS,
];

/// A record's id, standing, title, reason and warnings.
pub fn card(
    out: &mut Printer,
    id: &str,
    standing: Standing,
    title: Option<&str>,
    description: Option<&str>,
    warnings: &[Warning],
) {
    out.card([name(id), word(standing.as_str())], |out| {
        out.paragraph([inline(BOLD, title.unwrap_or_default())]);
        out.paragraph([inline(PLAIN, description.unwrap_or_default())]);
        warnings::write(out, warnings);
    });
}

impl ListItem for ListedRecord {
    fn terminal(records: &[Self], out: &mut Printer) {
        if records.is_empty() {
            out.paragraph([plain("No record matches.")]);
        }
        let row = |record: &Self| {
            let title = inline(PLAIN, record.title.as_deref().unwrap_or_default());
            let day = record.at.as_deref().map(|at| at.get(..10).unwrap_or(at));
            let [day, by] = [day, record.by.as_deref()].map(|text| inline(DIM, text.unwrap_or_default()));
            vec![name(&record.concept_id), word(record.status.as_str()), day, by, title]
        };
        out.table(records.iter().map(row).collect());
    }
}

impl Output for ShownRecord {
    fn terminal(&self, out: &mut Printer) {
        let record = &self.record;
        card(out, &self.concept_id, self.standing, record.title(), record.description(), &self.warnings);
        let stamp = |Stamp { by, at, note }: Stamp| joined([by, &time(at), note], " · ");
        let verified: Vec<String> = record.verified().iter().map(Stamp::read).map(stamp).collect();
        let sources: Vec<String> = record.sources().map(|source| joined(source, " · ")).collect();
        let unsynced = if self.working_copy { "not in the log yet; `fieldbook sync` adds it" } else { "" };
        let known = [
            ("type", inline(PLAIN, &self.type_name)),
            ("status", word(self.status.as_str())),
            ("written", plain(stamp(record.generated()))),
            ("verified", if verified.is_empty() { dim("never") } else { plain(verified.join("\n")) }),
            ("sources", plain(sources.join("\n"))),
            ("supersedes", name(self.supersedes.join(", "))),
            ("would supersede", name(record.would_supersede().join(", "))),
            ("links to", name(self.links.outgoing.join(", "))),
            ("linked from", name(self.links.incoming.join(", "))),
            (
                "relations",
                plain(
                    self.links
                        .typed
                        .iter()
                        .map(|link| inline(PLAIN, link.to_string()).text)
                        .collect::<Vec<_>>()
                        .join("\n"),
                ),
            ),
            ("file", span(CAUTION, unsynced)),
        ];
        let others = self.frontmatter.iter().filter(|(key, _)| !LAID_OUT.contains(&key.as_str()));
        let others =
            others.map(|(key, value)| (label(key.trim_start_matches("strauss_")), plain(line(value))));
        out.indented(|out| {
            out.labelled(known.into_iter().map(|(label, value)| (label.to_owned(), value)).chain(others));
            out.gap();
            markdown::write(out, record.body());
        });
        out.section("Checks", |out| {
            record
                .checks()
                .describe()
                .iter()
                .for_each(|check| out.paragraph([plain(crate::format::escape::one_line(check))]));
        });
        out.section("Anchors", |out| self.anchors.iter().for_each(|one| anchor(out, one)));
        out.section("History", |out| out.table(self.history.iter().map(history_row).collect()));
    }
}

fn anchor(out: &mut Printer, AnchorDrift { anchor, drift, .. }: &AnchorDrift) {
    let label = anchor.label();
    let place = drift.location.as_ref().map(ToString::to_string).filter(|place| *place != label);
    out.paragraph(spaced([
        name(label),
        word(drift.state.to_string()),
        inline(DIM, place.unwrap_or_default()),
    ]));
    out.indented(|out| {
        out.paragraph([inline(DIM, drift.reason.as_deref().unwrap_or_default())]);
        fields::diff(out, drift.diff.as_deref().unwrap_or_default());
    });
}

fn history_row(event: &RecordEvent) -> Vec<super::Span> {
    let (at, operation, by, detail) = match event {
        RecordEvent::Own {
            at,
            by,
            on_behalf_of,
            operation,
            changed,
            note,
            superseded_by,
            restored_from,
            ..
        } => {
            let changed = match (superseded_by, restored_from) {
                (Some(newer), _) => format!("superseded by {newer}"),
                (_, Some(newer)) => format!("no longer superseded by {newer}"),
                _ => changed.as_deref().unwrap_or_default().join(", ").replace("strauss_", ""),
            };
            (
                at,
                operation,
                actor(by, on_behalf_of.as_deref()),
                joined([&changed, note.as_deref().unwrap_or_default()], " · "),
            )
        }
        RecordEvent::Foreign(line) => {
            (&line.at, &line.operation, actor(&line.by, None), line.target.clone().unwrap_or_default())
        }
    };
    vec![dim(time(at)), inline(PLAIN, operation), inline(PLAIN, by), inline(PLAIN, detail)]
}

impl Output for Loaded {
    fn terminal(&self, out: &mut Printer) {
        let base = match self {
            Self::Refused(refusal) => return out.paragraph([span(CAUTION, &refusal.message)]),
            Self::Whole(base) => base,
        };
        for record in &base.records {
            let (title, assessment) = (record.title.as_deref(), &record.assessment);
            card(out, &record.concept_id, assessment.standing, title, None, &assessment.warnings);
            out.indented(|out| markdown::write(out, &record.body));
        }
        let stubs = base.superseded.iter().map(|stub| {
            vec![
                name(&stub.concept_id),
                inline(PLAIN, format!("→ {}", pack::heads(&stub.superseded_by, stub.nothing_stands))),
            ]
        });
        out.section("Superseded", |out| out.table(stubs.collect()));
        out.gap();
        out.paragraph([dim(format!(
            "{}, about {} tokens",
            counted(base.record_count, "record"),
            base.tokens_loaded
        ))]);
    }
}

impl ListItem for TracedRecord {
    fn terminal(records: &[Self], out: &mut Printer) {
        for record in records {
            let edges = joined(record.via.iter().map(|edge| edge.as_str()), ", ");
            let head = [
                dim(time(record.at.as_deref().unwrap_or_default())),
                name(&record.concept_id),
                word(record.status.as_str()),
                dim(if edges.is_empty() { edges } else { format!("via {edges}") }),
            ];
            out.card(head, |out| {
                out.paragraph([inline(BOLD, record.title.as_deref().unwrap_or_default())]);
                warnings::write(out, &record.warnings);
                out.gap();
                markdown::write(out, &record.body);
            });
        }
    }
}

impl ListItem for Problem {
    const IS_FAULT: bool = true;

    fn terminal(problems: &[Self], out: &mut Printer) {
        if problems.is_empty() {
            out.paragraph([span(GOOD, "No problems.")]);
        }
        let row = |problem: &Self| {
            vec![span(BAD, problem.check), name(&problem.concept_id), inline(PLAIN, &problem.note)]
        };
        out.table(problems.iter().map(row).collect());
    }
}
