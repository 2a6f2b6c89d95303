//! Markdown, such as a record's body, laid out for reading.

use std::mem::take;

use anstyle::Style;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::printer::{Printer, Span, dim, plain, span};
use super::style::{BOLD, NAME, PLAIN};

/// Blocks nested deeper than this are shown at this depth.
const DEEPEST: usize = 6;

#[derive(Default)]
struct Layout {
    /// The text of the block that is being read.
    spans: Vec<Span>,
    styles: Vec<Style>,
    /// The next number of each open list that has numbers.
    lists: Vec<Option<u64>>,
    /// The bullet or footnote label that the next block hangs from.
    marker: Option<String>,
    quotes: usize,
    /// Each open link's destination, and where its text starts.
    links: Vec<(String, usize)>,
    rows: Vec<Vec<Span>>,
}

pub fn write(out: &mut Printer, markdown: &str) {
    lay_out(out, markdown, " ");
}

/// For markdown that we made, in which every line stands for itself.
pub fn write_listing(out: &mut Printer, markdown: &str) {
    lay_out(out, markdown, "\n");
}

fn lay_out(out: &mut Printer, markdown: &str, line_end: &str) {
    let mut layout = Layout::default();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES) {
        match event {
            Event::Start(tag) => layout.start(out, tag),
            Event::End(tag) => layout.end(out, tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                layout.spans.push(span(layout.style(), text))
            }
            Event::Code(code) => layout.spans.push(span(NAME, format!("`{code}`"))),
            Event::FootnoteReference(label) => layout.spans.push(dim(format!("[{label}]"))),
            Event::SoftBreak => layout.spans.push(plain(line_end)),
            Event::HardBreak => layout.spans.push(plain("\n")),
            _ => {}
        }
    }
}

impl Layout {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or(PLAIN)
    }

    fn start(&mut self, out: &mut Printer, tag: Tag) {
        match tag {
            Tag::Strong => self.styles.push(self.style().bold()),
            Tag::Emphasis => self.styles.push(self.style().italic()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push((dest_url.to_string(), self.spans.len()))
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::TableCell => {}
            block => {
                self.flush(out);
                self.start_block(block);
            }
        }
    }

    fn start_block(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.styles.push(BOLD),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(first) => self.lists.push(first),
            Tag::FootnoteDefinition(label) => self.marker = Some(format!("[{label}] ")),
            Tag::Item => {
                self.marker = Some(match self.lists.last_mut() {
                    Some(Some(number)) => {
                        format!("{}. ", std::mem::replace(number, number.saturating_add(1)))
                    }
                    _ => "• ".to_owned(),
                });
            }
            _ => {}
        }
    }

    fn end(&mut self, out: &mut Printer, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis => drop(self.styles.pop()),
            TagEnd::Link | TagEnd::Image => {
                let (destination, start) = self.links.pop().unwrap_or_default();
                let text: String = self.spans.iter().skip(start).map(|span| span.text.as_str()).collect();
                if destination.trim_end_matches(".md") != text.trim_end_matches(".md") {
                    self.spans.push(dim(format!(" ({destination})")));
                }
            }
            TagEnd::TableCell => {
                let cell = span(if self.rows.len() == 1 { BOLD } else { PLAIN }, self.take_text());
                self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::TableHead | TagEnd::TableRow => {}
            TagEnd::Heading(_) => {
                out.gap();
                self.flush(out);
                self.styles.pop();
            }
            TagEnd::Item => self.flush(out),
            block => {
                match block {
                    TagEnd::Table => out.table(take(&mut self.rows)),
                    TagEnd::CodeBlock => out.indented(|out| out.verbatim(&span(NAME, self.take_text()))),
                    TagEnd::BlockQuote(_) => self.quotes -= 1,
                    TagEnd::List(_) => drop(self.lists.pop()),
                    _ => self.flush(out),
                }
                if self.lists.is_empty() {
                    out.gap();
                }
            }
        }
    }

    fn take_text(&mut self) -> String {
        self.spans.drain(..).map(|span| span.text).collect()
    }

    fn flush(&mut self, out: &mut Printer) {
        if self.spans.is_empty() {
            return;
        }
        let marker = self.marker.take();
        let depth = self.lists.len().saturating_sub(marker.iter().len()).min(DEEPEST);
        let marker =
            "> ".repeat(self.quotes.min(DEEPEST)) + &"  ".repeat(depth) + &marker.unwrap_or_default();
        out.item(&dim(marker), take(&mut self.spans));
    }
}
