//! What each page shows. A page is a template's name and the data for it.

mod amendments;
mod attention;
mod checks;
mod dependencies;
mod files;
mod history;
mod lists;
mod notes;
mod notices;
mod overview;
mod record;
mod statements;
mod subsystems;

use serde_json::{Value, json};

use super::content::Content;
use super::files::has_page;
use super::route::{self, Collection};
use crate::model::entities::SurveyEntity;
use crate::model::{Item, Key, Result};

/// The pages at the site's root, with their names in the navigation.
pub const SECTIONS: [(&str, &str); 8] = [
    ("index", "Overview"),
    ("records", "Records"),
    ("findings", "Findings"),
    ("claims", "Claims"),
    ("subsystems", "Subsystems"),
    ("files", "Files"),
    ("notes", "Notes"),
    ("history", "History"),
];

/// The names of all pages at the site's root.
pub fn top_pages() -> impl Iterator<Item = &'static str> {
    SECTIONS.into_iter().map(|(name, _)| name).chain(["attention"])
}

pub struct Page {
    pub template: &'static str,
    pub section: &'static str,
    /// An object with at least a `title`.
    pub data: Value,
}

impl Page {
    fn new(template: &'static str, section: &'static str, data: Value) -> Self {
        Self { template, section, data }
    }

    pub fn message(title: &str, text: &str) -> Self {
        Self::new("message.html", "", json!({"title": title, "intro": text}))
    }
}

impl Content<'_> {
    pub fn section_page(&self, name: &str) -> Result<Option<Page>> {
        Ok(Some(match name {
            "index" => overview::page(self)?,
            "attention" => lists::attention(self)?,
            "records" => lists::records(self)?,
            "findings" => lists::findings(self)?,
            "claims" => lists::claims(self)?,
            "subsystems" => subsystems::list(self)?,
            "files" => return files::folder(self, ""),
            "notes" => notes::page(self)?,
            "history" => history::page(self, 1)?,
            _ => return Ok(None),
        }))
    }

    /// Everything that has a page in a collection.
    pub fn ids_in(&self, collection: Collection) -> Result<Vec<String>> {
        Ok(match collection {
            Collection::Items(kind) => self.all(kind).map(|item| item.id().to_owned()).collect(),
            Collection::Folders => {
                self.tree()?.folders.keys().filter(|path| !path.is_empty()).cloned().collect()
            }
            Collection::Files => self
                .tree()?
                .files
                .iter()
                .filter(|(_, file)| has_page(file))
                .map(|(path, _)| path.clone())
                .collect(),
            Collection::History => (2..=history::pages(self)?).map(|number| number.to_string()).collect(),
        })
    }

    pub fn collection_page(&self, collection: Collection, id: &str) -> Result<Option<Page>> {
        match collection {
            Collection::Items(kind) => {
                self.item(&Key::new(kind, id)).and_then(|item| self.item_page(item)).transpose()
            }
            Collection::Folders => files::folder(self, id),
            Collection::Files => files::file(self, id).map(Some),
            Collection::History => id.parse().ok().map(|number| history::page(self, number)).transpose(),
        }
    }

    /// `None` for an item that is shown as part of another page.
    fn item_page(&self, item: &Item) -> Option<Result<Page>> {
        Some(match item {
            Item::Record(it) => record::page(self, item, it),
            Item::Survey(SurveyEntity::Finding(it), _) => statements::finding(self, item, it),
            Item::Survey(SurveyEntity::Claim(it), _) => statements::claim(self, item, it),
            Item::Survey(SurveyEntity::Evidence(it), _) => statements::evidence(self, it),
            Item::Survey(SurveyEntity::Subsystem(it), _) => subsystems::page(self, item, it),
            Item::Survey(..) => return None,
        })
    }

    /// The page at an address from the site's root. The address is only ever compared, never opened.
    pub fn page_at(&self, href: &str) -> Result<Option<Page>> {
        let Some(path) = href.strip_suffix(".html") else { return Ok(None) };
        let Some((folder, name)) = path.split_once('/') else { return self.section_page(path) };
        let Some(collection) = Collection::ALL.into_iter().find(|collection| collection.folder() == folder)
        else {
            return Ok(None);
        };
        match self.ids_in(collection)?.iter().find(|id| route::name(id) == name) {
            Some(id) => self.collection_page(collection, id),
            None => Ok(None),
        }
    }
}

/// `1 file`, `2 files`.
fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", super::templates::figure(count), if count == 1 { "" } else { "s" })
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Enough of a commit's id to find it.
pub fn short_commit(id: &str) -> String {
    id.chars().take(10).collect()
}
