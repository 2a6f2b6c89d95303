//! A mention that the code lacks, and what in the earlier code it may have meant.
//!
//! A manual is full of examples, which are often taken from the project itself. Those stay good examples
//! when the project changes.

use super::declarations::{Declaration, declaration};
use super::documents::Document;
use super::drawing;
use super::paths::Readings;
use super::selection::{
    holds_examples, holds_samples, is_for_contributors, is_in_a_tools_folder, is_markdown,
};
use crate::format::mentions::{Mention, Place};

/// A mention of a path or of names that the tree lacks.
pub struct Missing<'d> {
    pub document: &'d Document,
    pub mention: &'d Mention,
    pub path: Option<Readings>,
    pub names: Vec<&'d str>,
}

impl<'d> Missing<'d> {
    pub fn line(&self) -> &'d str {
        self.document.lines.get(self.mention.line - 1).map_or("", String::as_str)
    }

    /// Whether it may speak of this path of the project's, and not of the reader's own or of sample output.
    pub fn may_mean_path(&self, path: &str) -> bool {
        let (text, place) = (&*self.mention.text, self.mention.place);
        let line = self.line().trim().trim_start_matches("$ ").trim_start_matches("- ");
        if drawing::is_drawn(line) {
            let drawn_in =
                drawing::folder_of(text, self.document.lines.get(..self.mention.line).unwrap_or_default());
            return drawn_in.is_none_or(|folder| path.split('/').any(|part| part == folder));
        }
        let is_run = text.starts_with("./") && line.starts_with(text);
        if place == Place::Link || is_run || is_for_contributors(&self.document.path) {
            return true;
        }
        let is_bare = !text.trim_start_matches("./").contains('/');
        let is_a_sites_page = text.starts_with('/') && !text.trim_matches('/').contains(['/', '.']);
        match place {
            _ if is_a_sites_page || is_in_a_tools_folder(path) => false,
            _ if is_bare && line.contains("your project") => false,
            Place::CodeBlock => !is_bare && line != text,
            // Many projects have a `setup.py` or an `.mcp.json` at their top.
            _ => !is_bare || path.contains('/') || is_markdown(path),
        }
    }

    /// Whether it may speak of the name as `file` declared it.
    pub fn may_mean_name(&self, name: &str, file: &str, how: Declaration) -> bool {
        let is_setting =
            self.mention.text.starts_with("--") || !name.contains(|c: char| c.is_ascii_lowercase());
        // The keys and strings of a code block are as often another tool's, or made up.
        let is_sample = self.mention.place == Place::CodeBlock && !is_setting && how == Declaration::Value;
        let is_outside = how == Declaration::Value && seems_another_services(name);
        !is_sample && !is_outside && !self.may_borrow_from(file) && !self.is_a_snippets_own(name)
    }

    /// Whether it stands in a code block of a manual whose code blocks define the name themselves.
    fn is_a_snippets_own(&self, name: &str) -> bool {
        let Document { path, lines, mentions } = self.document;
        let is_in_block = |one: &&Mention| one.place == Place::CodeBlock && one.text == name;
        let defines = |line: &String| declaration(line, name) == Some(Declaration::Definition);
        self.mention.place == Place::CodeBlock
            && !is_for_contributors(path)
            && name.contains(|c: char| c.is_ascii_lowercase())
            && mentions.iter().filter(is_in_block).filter_map(|one| lines.get(one.line - 1)).any(defines)
    }

    /// Whether the document may share a name with `file` by chance, or as an example. A manual shares its
    /// made-up names with the tests, and a shell snippet its variables with a workflow.
    fn may_borrow_from(&self, file: &str) -> bool {
        let is_beside = file.split('/').next() == self.document.path.split('/').next();
        let is_script = self.mention.place == Place::CodeBlock && file.starts_with(".github/");
        let is_sample = if is_for_contributors(&self.document.path) { holds_examples } else { holds_samples };
        !is_beside && (is_script || file.split('/').any(is_sample))
    }
}

/// A credential such as `GROQ_API_KEY`, a variable such as `GIT_DIR`, or a product such as `gpt-5-nano`. Those
/// go on working when the code leaves them to a library.
fn seems_another_services(name: &str) -> bool {
    const TOOLS: [&str; 9] = ["AWS", "CARGO", "DOCKER", "GIT", "NODE", "NPM", "OTEL", "RUST", "XDG"];
    let has_version = name.split('-').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    has_version
        || name.ends_with("_API_KEY")
        || name.split_once('_').is_some_and(|(tool, _)| TOOLS.contains(&tool))
}
