//! A record's typed links, and all that depends on it.

use serde::Serialize;
use serde_json::json;

use crate::commands::command_line;
use crate::knowledge::records::impact::Walk;
use crate::model::link::{Rel, TypedLink};
use crate::model::{Key, Result};
use crate::view::content::Content;
use crate::view::rows::{Link, Row};

/// A page lists this many dependants, and this many of their files.
const MOST_LISTED: usize = 100;

#[derive(Serialize)]
pub struct Impact {
    total: usize,
    /// The nearest first, each with its path from the record.
    rows: Vec<Row>,
    /// The dependants past which nothing is followed, because they no longer stand.
    stopped: Vec<Link>,
    files: Vec<Link>,
    more_files: usize,
    command: String,
}

/// One row for the other end of each link, which says how the two are related.
pub fn links(content: &Content, id: &str) -> Result<Vec<Row>> {
    let row = |TypedLink { source, rel, target }: TypedLink| {
        let (other, relation) = match source == id {
            true => (target, format!("this record {} it", verb(rel))),
            false => (source, format!("it {} this record", verb(rel))),
        };
        Ok(content.row_of(&Key::record(other))?.detail(&[&relation]))
    };
    content.knowledge.typed_links(id)?.into_iter().map(row).collect()
}

fn verb(rel: Rel) -> String {
    let is = if matches!(rel, Rel::VerifiedBy | Rel::RelatedTo) { "is " } else { "" };
    format!("{is}{}", rel.as_str().replace('_', " "))
}

/// `None` if nothing depends on the record.
pub fn impact(content: &Content, id: &str) -> Result<Option<Impact>> {
    let walk = Walk::new(&content.knowledge, id, &[], None)?;
    if walk.total() == 0 {
        return Ok(None);
    }
    let mut rows = Vec::new();
    for dependant in walk.impacted(0).take(MOST_LISTED) {
        let dependant = dependant?;
        let way = match dependant.path.as_slice() {
            [_, between @ .., _] if !between.is_empty() => format!("through {}", between.join(" → ")),
            _ => "directly".to_owned(),
        };
        rows.push(content.row_of(&Key::record(dependant.concept_id))?.detail(&[&way]));
    }
    let files = walk.files();
    let file = |path: &String| Ok(Link { title: path.clone(), href: content.named_path_href(path)? });
    Ok(Some(Impact {
        total: walk.total(),
        rows,
        stopped: walk.stopped().iter().take(MOST_LISTED).map(|id| content.link(&Key::record(id))).collect(),
        files: files.iter().take(MOST_LISTED).map(file).collect::<Result<_>>()?,
        more_files: files.len().saturating_sub(MOST_LISTED),
        command: command_line("kb_impact", &json!({"conceptId": id})),
    }))
}
