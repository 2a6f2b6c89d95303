//! Lines, wrapped text and aligned columns. All text that reaches a terminal is escaped here.

use anstyle::Style;
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::style::{self, BOLD, DIM, NAME, PLAIN};
use crate::format::escape;

const GAP: usize = 2;
/// A column is not squeezed below this to make a table fit.
const NARROWEST: usize = 24;

/// A piece of text in one style.
#[derive(Clone, Debug, Default)]
pub struct Span {
    pub text: String,
    pub style: Style,
}

pub fn span(style: Style, text: impl AsRef<str>) -> Span {
    Span { text: escape::terminal(text.as_ref()).replace('\t', "    "), style }
}

pub fn plain(text: impl AsRef<str>) -> Span {
    span(PLAIN, text)
}

pub fn dim(text: impl AsRef<str>) -> Span {
    span(DIM, text)
}

/// A user's text, kept to one line.
pub fn inline(style: Style, text: impl AsRef<str>) -> Span {
    span(style, escape::one_line(text.as_ref()))
}

/// An id, a path or a command: something to copy.
pub fn name(text: impl AsRef<str>) -> Span {
    inline(NAME, text)
}

/// A value of a vocabulary, in the colour of what it means.
pub fn word(text: impl AsRef<str>) -> Span {
    span(style::of_word(text.as_ref()), text)
}

/// What is being written to.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub colour: bool,
}

/// Builds the text for one screen.
pub struct Printer {
    screen: Screen,
    indent: usize,
    out: String,
}

impl Printer {
    pub fn new(screen: Screen) -> Self {
        Self { screen, indent: 0, out: String::new() }
    }

    pub fn finish(mut self) -> String {
        self.out.truncate(self.out.trim_end().len());
        if self.out.is_empty() { self.out } else { self.out + "\n" }
    }

    /// One empty line, unless there is one already.
    pub fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    /// A heading over whatever `write` shows. If that is nothing, there is no heading either.
    pub fn section(&mut self, heading: &str, write: impl FnOnce(&mut Self)) {
        let before = self.out.len();
        self.gap();
        self.paragraph([span(BOLD.underline(), heading)]);
        let content_start = self.out.len();
        self.indented(write);
        if self.out[content_start..].trim().is_empty() {
            self.out.truncate(before);
        }
    }

    /// One thing among several: a line that names it, and the rest below.
    pub fn card(&mut self, head: impl IntoIterator<Item = Span>, write: impl FnOnce(&mut Self)) {
        self.paragraph(spaced(head));
        self.indented(write);
        self.gap();
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += GAP;
        write(self);
        self.indent -= GAP;
    }

    /// A paragraph. The spans follow each other as they are, and lines break between words.
    pub fn paragraph(&mut self, spans: impl IntoIterator<Item = Span>) {
        self.item(&Span::default(), spans);
    }

    /// A paragraph that hangs from a marker, such as a bullet.
    pub fn item(&mut self, marker: &Span, spans: impl IntoIterator<Item = Span>) {
        let spans: Vec<Span> = spans.into_iter().collect();
        if spans.iter().all(|span| span.text.trim().is_empty()) {
            return;
        }
        let hang = marker.text.width();
        for (index, line) in self.wrap(&spans, self.room().saturating_sub(hang)).into_iter().enumerate() {
            let start = if index == 0 { self.paint(marker.style, &marker.text) } else { " ".repeat(hang) };
            self.push_line(&(start + &line.0));
        }
    }

    /// Text whose lines must stay as they are, such as code or a command to copy.
    pub fn verbatim(&mut self, text: &Span) {
        for line in text.text.lines() {
            self.push_line(&self.paint(text.style, line));
        }
    }

    /// Text that has its own layout, such as a table or CSV. It is neither indented nor trimmed.
    pub fn preformatted(&mut self, text: &str) {
        self.out.push_str(&escape::terminal(text));
    }

    /// Says how to get the rest of a listing, if there is any.
    pub fn more(&mut self, next_cursor: Option<&str>) {
        let Some(cursor) = next_cursor else { return };
        self.gap();
        self.paragraph([dim("There is more: repeat with "), span(NAME, format!("--cursor {cursor}"))]);
    }

    /// Labels beside their values. A row without a value is left out.
    pub fn labelled(&mut self, rows: impl IntoIterator<Item = (impl AsRef<str>, Span)>) {
        let rows = rows.into_iter().filter(|(_, value)| !value.text.is_empty());
        self.table(rows.map(|(label, value)| vec![dim(label), value]).collect());
    }

    /// Aligned columns. Those that hold sentences wrap; if that is not enough, the last one goes below.
    pub fn table(&mut self, mut rows: Vec<Vec<Span>>) {
        let (widths, fits) = self.fit(&rows, usize::MAX);
        if fits || widths.len() < 2 {
            return rows.iter().for_each(|row| self.row(row, &widths));
        }
        let (widths, fits) = self.fit(&rows, widths.len() - 1);
        for row in &mut rows {
            let below = row.split_off(row.len().min(widths.len()));
            if fits {
                self.row(row, &widths);
            } else {
                self.paragraph(spaced(row.drain(..)));
            }
            self.indented(|out| out.paragraph(below));
        }
    }

    /// The widths of the first `columns` columns, and whether they fit.
    fn fit(&self, rows: &[Vec<Span>], columns: usize) -> (Vec<usize>, bool) {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0).min(columns);
        let widest = |column: usize, split: fn(char) -> bool| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.flat_map(|cell| cell.text.split(split)).map(str::width).max().unwrap_or(0)
        };
        let mut widths: Vec<usize> = (0..columns).map(|column| widest(column, |c| c == '\n')).collect();
        let least = |column| {
            if column + 1 == columns { NARROWEST } else { widest(column, char::is_whitespace).max(NARROWEST) }
        };
        let least: Vec<usize> = (0..columns).map(least).collect();
        widths.iter_mut().for_each(|width| *width = (*width).min(self.room()));
        while widths.iter().filter(|width| **width > 0).map(|width| width + GAP).sum::<usize>()
            > self.room() + GAP
        {
            let can_shrink = (0..columns).filter(|column| widths[*column] > least[*column]);
            let Some(column) = can_shrink.max_by_key(|column| widths[*column]) else {
                return (widths, false);
            };
            widths[column] -= 1;
        }
        (widths, true)
    }

    fn row(&mut self, cells: &[Span], widths: &[usize]) {
        let columns = cells.iter().zip(widths).filter(|(_, width)| **width > 0);
        let columns: Vec<_> =
            columns.map(|(cell, width)| (self.wrap(std::slice::from_ref(cell), *width), *width)).collect();
        for index in 0..columns.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0) {
            let mut line = String::new();
            for (lines, width) in &columns {
                let (text, used) = lines.get(index).map_or(("", 0), |(text, used)| (text, *used));
                line.extend([text, &" ".repeat((width + GAP).saturating_sub(used))]);
            }
            self.push_line(&line);
        }
    }

    /// Painted lines, each with the width that it takes.
    fn wrap(&self, spans: &[Span], width: usize) -> Vec<(String, usize)> {
        let text: String = spans.iter().map(|span| span.text.as_str()).collect();
        let options = Options::new(width.max(1)).word_splitter(WordSplitter::NoHyphenation);
        let mut from = 0;
        let paint_line = |line: std::borrow::Cow<str>| {
            let start = from + text[from..].find(&*line).unwrap_or(0);
            from = start + line.len();
            let (mut painted, mut offset) = (String::new(), 0);
            for span in spans {
                let end = offset + span.text.len();
                painted +=
                    &self.paint(span.style, text.get(start.max(offset)..from.min(end)).unwrap_or_default());
                offset = end;
            }
            (painted, line.width())
        };
        textwrap::wrap(&text, options).into_iter().map(paint_line).collect()
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.screen.colour && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }

    fn room(&self) -> usize {
        self.screen.width.saturating_sub(self.indent).max(NARROWEST)
    }

    fn push_line(&mut self, line: &str) {
        let line = " ".repeat(self.indent) + line;
        self.out.extend([line.trim_end(), "\n"]);
    }
}

/// The spans that have text, with a gap between each two.
pub fn spaced(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let spans = spans.into_iter().filter(|span| !span.text.is_empty());
    spans.flat_map(|span| [plain("  "), span]).skip(1).collect()
}
