//! What a reader has to know before relying on a page.

use serde::Serialize;
use serde_json::Value;

use crate::model::Side;
use crate::view::badges::{Badge, Flag, Tone};
use crate::view::html::shorten;
use crate::view::items::{Item, Link};

#[derive(Serialize)]
pub struct Notice {
    tone: Tone,
    title: String,
    text: String,
    pub links: Vec<Link>,
    pub points: Vec<String>,
}

impl Notice {
    pub fn new(tone: Tone, title: &str, text: impl Into<String>) -> Self {
        Self { tone, title: title.to_owned(), text: text.into(), links: vec![], points: vec![] }
    }

    pub fn linking(self, links: impl IntoIterator<Item = Link>) -> Self {
        Self { links: links.into_iter().collect(), ..self }
    }
}

/// One notice for each of the item's flags that is more than a badge.
pub fn of(item: &Item, sides: &[Side]) -> Vec<Notice> {
    let notice = |&flag: &Flag| {
        let Badge { tone, meaning, .. } = flag.into();
        Some(match flag {
            Flag::Contested => {
                let text = format!(
                    "{meaning} The first side is shown until `fieldbook resolve {} --side EVENT` picks one.",
                    item.id
                );
                Notice {
                    points: sides.iter().map(describe).collect(),
                    ..Notice::new(tone, "Contested.", text)
                }
            }
            Flag::Drifted => Notice::new(tone, "Drifted.", meaning),
            Flag::Stale => Notice::new(tone, "Stale.", meaning),
            Flag::Regression => Notice::new(tone, "A regression.", meaning),
            Flag::BrokenChain | Flag::Uncompared | Flag::Provisional => return None,
        })
    };
    item.flags.iter().filter_map(notice).collect()
}

fn describe(side: &Side) -> String {
    let value = |(field, value): (&String, &Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        format!("{} “{}”", field.trim_start_matches('$').trim_start_matches("strauss_"), shorten(&text, 300))
    };
    let values: Vec<String> = side.values.iter().map(value).collect();
    format!("`{}` by {}: {}", side.event, side.by, values.join("; "))
}
