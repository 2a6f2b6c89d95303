//! The base as a site for people: served live, or written as static files.
//!
//! A [`Content`] holds the items and asks `knowledge` about them, `pages` picks what each page shows,
//! and `templates` turns that into HTML. The server and the export differ only in which addresses they ask for.

mod badges;
mod code_view;
mod content;
mod differences;
mod export;
mod files;
mod graph;
mod highlight;
mod html;
mod map;
mod markdown;
mod pages;
mod route;
mod rows;
mod search;
mod server;
mod templates;
mod treemap;

pub use export::export;
pub use server::Server;

use crate::knowledge::Knowledge;
use crate::model::{Result, time};
use content::Content;
use pages::Page;
use templates::{Project, Templates};

const SEARCH_SCRIPT: &str = "assets/search.js";

/// The site as it is at one moment.
struct Site<'a> {
    content: Content<'a>,
    templates: &'a Templates,
    project: Project,
}

impl<'a> Site<'a> {
    fn new(knowledge: Knowledge<'a>, templates: &'a Templates) -> Result<Self> {
        let (base, content) = (knowledge.base, Content::read(knowledge)?);
        let head = base.workspace().git().and_then(|git| git.head().ok().flatten());
        let project = Project {
            name: base.workspace().root().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            commit: head.as_deref().map(pages::short_commit),
            at: time::format(base.now()),
        };
        Ok(Self { content, templates, project })
    }

    fn render(&self, href: &str, page: &Page) -> Result<String> {
        self.templates.render(page, &self.project, if href.contains('/') { "../" } else { "" })
    }
}
