//! One file or section that becomes a record.

use std::collections::HashSet;

use super::sources::{NoteKind, Source};
use crate::docs::selection::{file_name, is_instruction_file, is_markdown};
use crate::format::adr;
use crate::format::mentions::{self, Mention};
use crate::format::notes::{self, NoteFile, Section};
use crate::model::record::RecordType;
use crate::records::import::source_file;

pub struct Note {
    pub source: Source,
    /// The source's name, and after a `#` the section's heading if it is one of several.
    pub resource: String,
    pub title: String,
    pub description: String,
    /// From the project's root.
    pub globs: Vec<String>,
    pub text: String,
    pub mentions: Vec<Mention>,
}

impl Note {
    /// The notes of a file, or why it cannot be read.
    pub fn all_in(source: &Source) -> Result<Vec<Self>, String> {
        if !is_markdown(&source.name) && !source.name.ends_with(".txt") {
            return Err("it is not markdown; if it holds notes, give it the extension `.md`".to_owned());
        }
        let file =
            notes::parse(&source_file::read(&source.path)?).map_err(|unreadable| unreadable.to_string())?;
        let is_cut = source.kind() == NoteKind::Document && file.globs.is_empty();
        let mut sections = if is_cut { notes::sections(&file.body) } else { vec![Section::of(&file.body)] };
        let is_whole = sections.len() == 1;
        sections.retain(|section| !section.is_empty());
        let mut taken = HashSet::new();
        let note = |section: &Section| {
            let mut note = Self::new(source, &file, section, is_whole);
            let numbered = (2..).map(|number| format!("{} {number}", note.resource));
            note.resource = [note.resource.clone()]
                .into_iter()
                .chain(numbered)
                .find(|one| taken.insert(one.clone()))
                .unwrap_or_default();
            note
        };
        Ok(sections.iter().map(note).collect())
    }

    fn new(source: &Source, file: &NoteFile, section: &Section, is_whole: bool) -> Self {
        let stem = file_name(&source.name).trim_start_matches('.').split('.').next().unwrap_or_default();
        let own_name = file.name.clone().filter(|_| is_whole);
        // The first of several equal headings is not the title of the whole file.
        let heading = section.heading.clone().filter(|_| !is_whole || notes::has_title(&file.body));
        let title = heading.or(own_name).unwrap_or_else(|| stem.replace(['_', '-'], " "));
        let description =
            file.description.clone().filter(|_| is_whole).or_else(|| adr::summary(section.content));
        let mut globs: Vec<String> = file.globs.iter().map(|glob| source.glob_from_root(glob)).collect();
        // An instruction file or a rule in a subfolder applies to that folder.
        if globs.is_empty() && is_instruction_file(&source.name) && !source.scope().starts_with('.') {
            globs.extend(
                Some(source.scope().trim_end_matches('/').to_owned()).filter(|folder| !folder.is_empty()),
            );
        }
        Self {
            resource: match section.heading.as_ref().filter(|_| !is_whole) {
                Some(heading) => format!("{}#{heading}", source.name),
                None => source.name.clone(),
            },
            source: source.clone(),
            description: description.unwrap_or_else(|| title.clone()),
            title,
            globs,
            text: section.text.trim().to_owned(),
            mentions: mentions::find(section.text, |_| false),
        }
    }

    pub fn record_type(&self) -> RecordType {
        let is_rule = self.source.kind() == NoteKind::Rule || !self.globs.is_empty();
        if is_rule { RecordType::Constraint } else { RecordType::Fact }
    }
}
