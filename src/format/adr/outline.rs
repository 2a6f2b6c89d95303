//! An ADR's headings, and the text under each.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use super::summary::plain;
use super::vocabulary::{Topic, topic};

/// Only the top two levels in use count as sections, because an option that the file weighs may have
/// a status of its own further down.
pub struct Outline<'a> {
    /// The first heading, unless it is that of a section.
    pub title: Option<(HeadingLevel, String)>,
    /// What lies before the title, and between it and the first section.
    pub preamble: [&'a str; 2],
    pub sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    pub name: String,
    pub topic: Option<Topic>,
    /// Up to the next heading of any level.
    pub text: &'a str,
}

impl<'a> Outline<'a> {
    pub fn of(body: &'a str) -> Self {
        let mut headings = headings(body);
        let is_title = |(level, name, _): &(HeadingLevel, String, _)| match name.split_once([':', '：']) {
            Some((key, _)) => {
                *level == HeadingLevel::H1 || !matches!(topic(key), Some(Topic::Status | Topic::Date))
            }
            None if *level == HeadingLevel::H1 => {
                name.contains(['(', '/'])
                    || !matches!(
                        topic(name),
                        Some(Topic::Title | Topic::Status | Topic::Context | Topic::Decision)
                    )
            }
            None => topic(name).is_none(),
        };
        let title = headings.first().is_some_and(is_title).then(|| headings.remove(0));
        let title_span = title.as_ref().map_or(0..0, |(.., span)| span.clone());
        let start_of = |index: usize| headings.get(index).map_or(body.len(), |(.., span)| span.start);
        let (mut sections, mut top, mut parent) = (Vec::new(), HeadingLevel::H6, None);
        for (index, (level, name, span)) in headings.iter().enumerate() {
            let end = start_of(index + 1);
            let inline =
                body[span.clone()].split_once([':', '：']).filter(|(_, value)| !plain(value).is_empty());
            let (name, text) = match inline {
                Some((key, value)) => (plain(key), &body[span.end - value.len()..end]),
                None => (name.clone(), &body[span.end.min(end)..end]),
            };
            let topic = topic(&name);
            if *level <= top {
                (top, parent) = (*level.max(&HeadingLevel::H2), topic);
            } else if !matches!(parent, Some(Topic::Metadata | Topic::Decision))
                || !matches!(topic, Some(Topic::Status | Topic::Date))
            {
                continue;
            }
            sections.push(Section { name, topic, text: text.trim() });
        }
        let preamble = [&body[..title_span.start], &body[title_span.end.min(start_of(0))..start_of(0)]];
        Self { title: title.map(|(level, name, _)| (level, name)), preamble, sections }
    }

    /// The sections on a topic that have any text.
    pub fn all(&self, topic: Topic) -> impl Iterator<Item = &'a str> {
        let found = self.sections.iter().filter(move |section| section.topic == Some(topic));
        found.map(|section| section.text).filter(|text| !text.is_empty())
    }

    pub fn section(&self, topic: Topic) -> Option<&'a str> {
        self.all(topic).next()
    }
}

/// The headings that lie in no quote or list.
fn headings(body: &str) -> Vec<(HeadingLevel, String, Range<usize>)> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for (event, span) in Parser::new(body).into_offset_iter() {
        if let (Event::Start(Tag::Heading { level, .. }), 0) = (&event, depth) {
            found.push((*level, plain(&body[span.clone()]), span));
        }
        depth += usize::from(matches!(event, Event::Start(_)));
        depth -= usize::from(matches!(event, Event::End(_)));
    }
    found
}
