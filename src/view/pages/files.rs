//! A folder with its map, and what is known about one file.

use serde_json::{Value, json};

use super::{Page, counted};
use crate::model::vocabulary::FileStanding;
use crate::model::{Kind, Result, survey};
use crate::view::content::Content;
use crate::view::files::{folder_href, last_name, parent};
use crate::view::map::Map;
use crate::view::route::{Collection, anchor};
use crate::view::rows::Link;

pub fn folder(content: &Content, path: &str) -> Result<Option<Page>> {
    let tree = content.tree()?;
    let Some(folder) = tree.folders.get(path) else { return Ok(None) };
    let owner = |id: &String| content.link(Kind::Subsystem, id);
    let folders =
        folder.folders.iter().filter_map(|path| tree.folders.get_key_value(path)).map(|(path, it)| {
            json!({
                "anchor": anchor(Kind::File, &format!("{path}/")),
                "link": Link { title: format!("{}/", last_name(path)), href: Some(folder_href(path)) },
                "file_counts": it.file_counts.to_json(),
                "owners": it.owners.iter().map(owner).collect::<Vec<_>>(),
                "findings": it.open_findings.len(),
            })
        });
    let files = folder.files.iter().filter_map(|path| tree.files.get_key_value(path)).map(|(path, it)| {
        json!({
            "anchor": anchor(Kind::File, path),
            "link": Link { title: last_name(path).to_owned(), href: it.has_page().then(|| Collection::Files.href(path)) },
            "standing": it.standing().word(),
            "owners": it.owners.keys().map(owner).collect::<Vec<_>>(),
            "findings": it.open_findings.len(),
        })
    });
    let (examined, total) =
        (folder.file_counts.of(FileStanding::Examined), counted(folder.file_counts.total(), "file"));
    let data = json!({
        "title": if path.is_empty() { "Files".to_owned() } else { format!("{path}/") },
        "intro": format!("The survey has read {examined} of {total} as they are now. Each has the same room in the picture."),
        "breadcrumbs": breadcrumbs(path),
        "file_counts": folder.file_counts.to_json(),
        "map": Map::new(tree, path, 1190.0, 560.0),
        "narrow_map": Map::new(tree, path, 360.0, 420.0),
        "entries": folders.chain(files).collect::<Vec<_>>(),
    });
    Ok(Some(Page::new("folder.html", "files", data)))
}

pub fn file(content: &Content, path: &str) -> Result<Option<Page>> {
    let Some(file) = content.tree()?.files.get(path) else { return Ok(None) };
    let kinds = [
        ("Records", Kind::Record),
        ("Findings", Kind::Finding),
        ("Claims", Kind::Claim),
        ("Concerns", Kind::Disposition),
        ("Terms", Kind::Term),
        ("Field notes", Kind::Note),
    ];
    let known = kinds.map(|(title, kind)| {
        (
            title,
            file.known.iter().filter(|key| key.kind == kind).map(|key| content.item(key)).collect::<Vec<_>>(),
        )
    });
    let owner = |id: &String| -> Option<Value> {
        let row = &content.entity(Kind::File, &survey::scoped_id(id, path))?.fields;
        Some(json!({
            "subsystem": content.link(Kind::Subsystem, id),
            "classification": survey::classification(row).label().to_lowercase(),
            "why": row.text("reason").or(row.text("why_in_scope")),
        }))
    };
    let data = json!({
        "title": last_name(path),
        "breadcrumbs": breadcrumbs(path),
        "standing": file.standing().word(),
        "owners": file.owners.keys().filter_map(owner).collect::<Vec<_>>(),
        "known": known,
    });
    Ok(Some(Page::new("file.html", "files", data)))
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
