//! What a reader has to know before relying on an item, with the command that deals with it.

use serde::Serialize;
use serde_json::{Value, json};

use super::{capitalised, checks};
use crate::commands::command_line;
use crate::model::record::Status;
use crate::model::{Item, Key, Kind, Result, Side, Warning};
use crate::view::badges::{Badge, Tone};
use crate::view::content::Content;
use crate::view::differences::{self, Span};
use crate::view::rows::{Link, Row};

#[derive(Serialize)]
pub struct Notice {
    tone: Tone,
    title: String,
    text: String,
    links: Vec<Link>,
    sides: Vec<SideView>,
    commands: Vec<String>,
}

/// One side of a contest, with what sets it apart marked.
#[derive(Serialize)]
struct SideView {
    at: String,
    by: String,
    fields: Vec<(String, Vec<Span>)>,
    /// The command that picks this side.
    command: String,
}

impl Notice {
    pub fn new(tone: Tone, title: &str, text: impl Into<String>) -> Self {
        Self {
            tone,
            title: title.to_owned(),
            text: text.into(),
            links: vec![],
            sides: vec![],
            commands: vec![],
        }
    }

    pub fn linking(self, links: impl IntoIterator<Item = Link>) -> Self {
        Self { links: links.into_iter().collect(), ..self }
    }

    /// Offers the command line of a tool's call.
    pub fn offering(mut self, tool: &str, arguments: &Value) -> Self {
        self.commands.push(command_line(tool, arguments));
        self
    }

    pub fn offering_status(self, id: &str, status: Status) -> Self {
        self.offering("kb_status", &json!({"conceptId": id, "status": status, "reason": "<why>"}))
    }
}

/// One notice for each of an item's warnings and lapsed gates.
pub fn of(content: &Content, item: &Item, row: &Row) -> Result<Vec<Notice>> {
    let lapsed = row.lapsed_gates.iter().map(|step| {
        let gate = step.gate.map(|gate| format!("For `{gate}`, ")).unwrap_or_default();
        Notice::new(Tone::Warn, "Lapsed.", capitalised(&format!("{gate}{}", step.reason)))
            .offering(step.tool, &step.arguments)
    });
    row.warnings.iter().map(|warning| of_warning(content, item, warning)).chain(lapsed.map(Ok)).collect()
}

fn of_warning(content: &Content, item: &Item, warning: &Warning) -> Result<Notice> {
    let Badge { label, tone, meaning, .. } = warning.into();
    let title = format!("{}.", capitalised(&label));
    let saying = |text: &str| Notice::new(tone, &title, text);
    let links =
        |kind, ids: &[String]| ids.iter().map(|id| content.link(&Key::new(kind, id))).collect::<Vec<_>>();
    let plain = saying(&warning.sentence());
    Ok(match warning {
        Warning::Contested { sides } => Notice {
            sides: side_views(&item.key(), sides),
            ..saying(&format!("{meaning} The first side is shown until one is picked."))
        },
        Warning::Superseded { by } if by.is_empty() => saying("Nothing stands in its place."),
        Warning::Superseded { by } => {
            Notice::new(Tone::Info, &title, "Read instead:").linking(links(Kind::Record, by))
        }
        Warning::Contradicted { contradictions } => {
            saying("Another item contradicts it:").linking(links(Kind::Contradiction, contradictions))
        }
        Warning::ForkedKey { claims } => {
            saying("Several claims share its key:").linking(links(Kind::Claim, claims))
        }
        Warning::Drifted { citations } => {
            let ids: Vec<&str> = match item {
                Item::Record(record) => vec![&record.id],
                Item::Survey(..) => {
                    citations.iter().filter(|it| it.drift.needs_look()).map(|it| it.id.as_str()).collect()
                }
            };
            plain.offering("reanchor", &json!({"ids": ids, "note": "<why it still holds>"}))
        }
        Warning::Violated(result) => saying(&format!("{}.", capitalised(&result.reason)))
            .linking(checks::places(content, result)?)
            .offering("review", &json!({"fail_on": "violated"})),
        Warning::NearbyChanged { file, .. } => plain.offering("describe_locus", &json!({"locus": file})),
        Warning::WouldSupersede { records } => {
            saying("Once it is accepted, it replaces:").linking(links(Kind::Record, records))
        }
        Warning::ReplacementProposed { by } => {
            saying("It stands until this is accepted:").linking(links(Kind::Record, by))
        }
        Warning::NothingStands { rejected } => saying("What replaced it was rejected:")
            .linking(links(Kind::Record, rejected))
            .offering_status(item.id(), Status::Accepted),
        Warning::BrokenDependency { dependencies } => {
            plain.linking(dependencies.iter().map(|it| content.link(&Key::record(&it.concept_id))))
        }
        _ => plain,
    })
}

/// The first side is compared with the second, and every other with the first.
fn side_views(key: &Key, sides: &[Side]) -> Vec<SideView> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let view = |(index, side): (usize, &Side)| {
        let other = sides.get(usize::from(index == 0)).unwrap_or(side);
        let field = |(name, value): (&String, &Value)| {
            let label = Side::field_name(name).replace('_', " ");
            (label, differences::spans(&text(value), &text(other.values.value(name))))
        };
        SideView {
            at: side.at.clone(),
            by: side.by.clone(),
            fields: side.values.iter().map(field).collect(),
            command: command_line("kb_resolve", &json!({"conceptId": key.to_string(), "side": side.event})),
        }
    };
    sides.iter().enumerate().map(view).collect()
}
