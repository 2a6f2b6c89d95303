//! A folder with its map, and what is known about one file.

use serde_json::{Value, json};

use super::{Page, counted, notices};
use crate::knowledge::coverage::Owner;
use crate::knowledge::file_tree::{last_name, parent};
use crate::knowledge::place::Place;
use crate::model::entities::{Note, Subsystem};
use crate::model::vocabulary::FileStanding;
use crate::model::{Id, Item, Key, Kind, Result};
use crate::view::content::Content;
use crate::view::files::{Bar, folder_href, has_page};
use crate::view::map::Map;
use crate::view::route::{Collection, anchor};
use crate::view::rows::{Link, Row};

/// The lists of a file's page.
const LISTS: [(&str, Kind); 5] = [
    ("Records", Kind::Record),
    ("Findings", Kind::Finding),
    ("Claims", Kind::Claim),
    ("Verdicts on concerns", Kind::Disposition),
    ("Field notes", Kind::Note),
];

pub fn folder(content: &Content, path: &str) -> Result<Option<Page>> {
    let tree = content.tree()?;
    let Some(folder) = tree.folders.get(path) else { return Ok(None) };
    let owner = |id: &String| content.link(&Key::new(Kind::Subsystem, id));
    let folders =
        folder.folders.iter().filter_map(|path| tree.folders.get_key_value(path)).map(|(path, it)| {
            json!({
                "anchor": anchor(Kind::File, &format!("{path}/")),
                "link": Link { title: format!("{}/", last_name(path)), href: Some(folder_href(path)) },
                "file_counts": Bar::from(&it.counts),
                "owners": it.owners.iter().map(owner).collect::<Vec<_>>(),
                "findings": it.open_findings.len(),
            })
        });
    let files = folder.files.iter().filter_map(|path| tree.files.get_key_value(path)).map(|(path, it)| {
        json!({
            "anchor": anchor(Kind::File, path),
            "link": Link { title: last_name(path).to_owned(), href: has_page(it).then(|| Collection::Files.href(path)) },
            "standing": it.standing().word(),
            "owners": it.owners.keys().map(owner).collect::<Vec<_>>(),
            "findings": it.open_findings.len(),
        })
    });
    let (examined, total) =
        (folder.counts.of(FileStanding::Examined), counted(folder.counts.to_examine(), "file"));
    let excluded = match folder.counts.of(FileStanding::Excluded) {
        0 => String::new(),
        count => format!(", not counting {count} excluded"),
    };
    let data = json!({
        "title": if path.is_empty() { "Files".to_owned() } else { format!("{path}/") },
        "intro": format!("The survey has read {examined} of {total} as they are now{excluded}. Each file has the same room in the picture."),
        "breadcrumbs": breadcrumbs(path),
        "file_counts": Bar::from(&folder.counts),
        "map": Map::new(tree, path, 1190.0, 560.0),
        "narrow_map": Map::new(tree, path, 360.0, 420.0),
        "entries": folders.chain(files).collect::<Vec<_>>(),
        "notes": content.rows(notes_at(content, path))?,
    });
    Ok(Some(Page::new("folder.html", "files", data)))
}

fn notes_at<'c>(content: &'c Content, path: &str) -> impl Iterator<Item = &'c Item> {
    let is_here =
        move |note: &Note| note.file_path().is_some_and(|place| place.trim_end_matches('/') == path);
    content.entities().filter(move |(_, note)| is_here(note)).map(|(item, _)| item)
}

/// What `why` serves for the file.
pub fn file(content: &Content, path: &str) -> Result<Page> {
    let place = Place::file(path);
    let (related, coverage) = (content.knowledge.about(&place)?, content.knowledge.coverage(&place)?);
    let mut lists = LISTS.map(|(title, _)| (title, Vec::new()));
    for related in related {
        let (knowledge, item) = content.knowledge.load(&related.item_key())?;
        let row = match knowledge.name {
            Some(pinned) => {
                Row::of(knowledge, &item, Link::to(&item, None))?.labelled(&format!("pinned from {pinned}"))
            }
            None => content.row(&item)?,
        };
        let place = LISTS.iter().position(|(_, kind)| *kind == item.kind());
        lists[place.unwrap_or_default()].1.push(row);
    }
    let owner = |Owner { subsystem_id, file, .. }: &Owner| -> Result<Value> {
        let id = Id::<Subsystem>::new(subsystem_id.as_str());
        let listing = content.item(&id.file(path).key());
        let notices = listing.map(|item| content.row(item).and_then(|row| notices::of(content, item, &row)));
        Ok(json!({
            "subsystem": content.row_of(&id.key())?,
            "classification": file.as_ref().map(|file| file.classification.label().to_lowercase()),
            "why": listing.and_then(Item::description),
            "notices": notices.transpose()?.unwrap_or_default(),
        }))
    };
    let data = json!({
        "title": last_name(path),
        "breadcrumbs": breadcrumbs(path),
        "standing": coverage.standing.map(FileStanding::word),
        "owners": coverage.owners.iter().map(owner).collect::<Result<Vec<_>>>()?,
        "unknown": coverage.unknown,
        "cannot_justify": coverage.cannot_justify,
        "known": lists,
    });
    Ok(Page::new("file.html", "files", data))
}

/// The folders above `path`, from the root down.
fn breadcrumbs(mut path: &str) -> Vec<Link> {
    let mut above = Vec::new();
    while !path.is_empty() {
        path = parent(path);
        let title = if path.is_empty() { "Files" } else { last_name(path) };
        above.insert(0, Link { title: title.to_owned(), href: Some(folder_href(path)) });
    }
    above
}
