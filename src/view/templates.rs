//! Turns pages into HTML. Every value is escaped unless one of the filters here made it.

use jiff::Timestamp;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use super::pages::{Page, SECTIONS};
use super::{html, markdown};
use crate::model::{Error, Result, time};

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = embedded!("templates":
    "seams_and_terms.html", "drawings.html", "evidence.html", "file.html", "folder.html", "history.html", "layout.html",
    "list.html", "message.html", "notes.html", "overview.html", "parts.html", "record.html", "statement.html",
    "subsystem.html", "subsystems.html"
);

/// The files under `assets/` that never change.
pub const ASSETS: &[(&str, &str)] = embedded!("assets": "icon.svg", "site.css", "site.js");

/// Nothing inline runs, and nothing comes from another origin. Not every browser counts `file:` as `'self'`.
pub const POLICY: &str = "default-src 'none'; script-src 'self' file:; style-src 'self' file:; \
    img-src 'self' file:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// What every page says about where it comes from.
#[derive(Serialize)]
pub struct Project {
    pub name: String,
    pub commit: Option<String>,
    pub at: String,
}

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new() -> Result<Self> {
        let mut jinja = Environment::new();
        jinja.set_syntax(SyntaxConfig::builder().trim_blocks(true).build().map_err(Error::internal)?);
        // A misspelt name is an error, and not an empty text.
        jinja.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        jinja.set_formatter(|out, _, value| {
            Ok(if value.is_safe() {
                out.write_str(&text(value))
            } else {
                out.write_str(&html::escape(&text(value)))
            }?)
        });
        jinja.add_filter("line", |value: &Value| Value::from_safe_string(html::line(&text(value))));
        jinja.add_filter("as_typed", |value: &Value| Value::from_safe_string(html::as_typed(&text(value))));
        jinja.add_filter("markdown", |value: &Value| {
            Value::from_safe_string(markdown::render(&text(value), 3, &|_| None))
        });
        jinja.add_filter("figure", figure);
        jinja.add_filter("day", |value: &Value| day(&text(value)));
        jinja.add_filter("clock", |value: &Value| {
            time::parse(&text(value))
                .filter(|at| *at != Timestamp::UNIX_EPOCH)
                .map(|at| at.strftime("%H:%M").to_string())
        });
        // Only a header may say who can frame a page.
        jinja.add_global("policy", POLICY.trim_end_matches("; frame-ancestors 'none'"));
        jinja.add_global("sections", Serde(SECTIONS));
        for (name, source) in TEMPLATES {
            jinja.add_template(name, source).map_err(Error::internal)?;
        }
        Ok(Self(jinja))
    }

    /// `root` leads from the page to the site's root.
    pub fn render(&self, page: &Page, project: &Project, root: &str) -> Result<String> {
        let data = context! { root, section => page.section, project => Serde(project), ..Value::from(Serde(&page.data)) };
        let rendered = self.0.get_template(page.template).and_then(|template| template.render(data));
        rendered.map_err(Error::internal)
    }
}

fn text(value: &Value) -> String {
    if value.is_none() { String::new() } else { value.to_string() }
}

/// `10,000`.
pub fn figure(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", figure(count / 1000), count % 1000) }
}

/// `3 Mar 2026`, or the text itself if it is no time. An event that every clone writes alike has the time 0.
pub fn day(at: &str) -> String {
    match time::parse(at) {
        Some(at) if at == Timestamp::UNIX_EPOCH => "Undated".to_owned(),
        Some(at) => at.strftime("%-d %b %Y").to_string(),
        None => at.to_owned(),
    }
}
