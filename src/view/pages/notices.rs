//! What a reader has to know before relying on a page.

use serde::Serialize;
use serde_json::{Value, json};

use crate::commands::command_line;
use crate::model::{Key, Side};
use crate::view::badges::{Badge, Flag, Tone};
use crate::view::differences::{self, Span};
use crate::view::rows::{Link, Row};

#[derive(Serialize)]
pub struct Notice {
    tone: Tone,
    title: String,
    text: String,
    pub links: Vec<Link>,
    sides: Vec<SideView>,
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
        Self { tone, title: title.to_owned(), text: text.into(), links: vec![], sides: vec![] }
    }

    pub fn linking(self, links: impl IntoIterator<Item = Link>) -> Self {
        Self { links: links.into_iter().collect(), ..self }
    }
}

/// One notice for each of the item's flags that is more than a badge.
pub fn of(key: &Key, item: &Row, sides: &[Side]) -> Vec<Notice> {
    let notice = |&flag: &Flag| {
        let Badge { tone, meaning, .. } = flag.into();
        Some(match flag {
            Flag::Contested => {
                let text = format!("{meaning} The first side is shown until one is picked.");
                Notice { sides: side_views(key, sides), ..Notice::new(tone, "Contested.", text) }
            }
            Flag::Drifted => Notice::new(tone, "Drifted.", meaning),
            Flag::Stale => Notice::new(tone, "Stale.", meaning),
            Flag::Regression => Notice::new(tone, "A regression.", meaning),
            Flag::BrokenChain | Flag::Uncompared | Flag::Provisional => return None,
        })
    };
    item.flags.iter().filter_map(notice).collect()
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
            let label = name.trim_start_matches('$').trim_start_matches("strauss_").replace('_', " ");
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
