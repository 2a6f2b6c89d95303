//! Builds a page, and keeps what users wrote as text. Only their code spans, lists and code blocks survive.

use crate::format::escape::{one_line, table_cell, terminal};

/// A page in the making. What is passed to it is markdown already.
pub struct Page(String);

impl Page {
    pub fn new(title: &str) -> Self {
        Self(format!("# {title}\n"))
    }

    pub fn section(&mut self, heading: &str) {
        self.block(format!("## {heading}"));
    }

    pub fn subsection(&mut self, heading: &str) {
        self.block(format!("### {heading}"));
    }

    /// A paragraph, or any other block. An empty one is left out.
    pub fn block(&mut self, markdown: impl AsRef<str>) {
        if !markdown.as_ref().is_empty() {
            self.0.extend(["\n", markdown.as_ref(), "\n"]);
        }
    }

    /// A list, or the sentence `otherwise` if there are no items.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>, otherwise: &str) {
        let lines: Vec<String> = items.into_iter().map(|item| format!("- {item}")).collect();
        self.block(if lines.is_empty() { otherwise.to_owned() } else { lines.join("\n") });
    }

    /// A table, or the sentence `otherwise` if there are no rows.
    pub fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
        otherwise: &str,
    ) {
        let rows: String = rows.into_iter().map(|cells| format!("\n| {} |", cells.join(" | "))).collect();
        if rows.is_empty() {
            return self.block(otherwise);
        }
        self.block(format!("| {} |\n|{}{rows}", header.join(" | "), "---|".repeat(N)));
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// A path or a name, as a code span where one can hold it in a table.
pub fn code(text: &str) -> String {
    let text = one_line(text);
    if fits_a_span(&text) { format!("`{text}`") } else { table_cell(&text) }
}

fn fits_a_span(text: &str) -> bool {
    !text.is_empty() && text.trim() == text && !text.contains(['`', '|', '\\'])
}

/// A user's text on one line, safe in a table.
pub fn inline(text: &str) -> String {
    let text = one_line(text);
    let pieces: Vec<&str> = text.split('`').collect();
    let has_plain_spans = pieces.len() % 2 == 1
        && pieces.iter().skip(1).step_by(2).all(|span| fits_a_span(span))
        && !text.contains("``")
        && text.matches('~').nth(1).is_none();
    if !has_plain_spans {
        return table_cell(&text);
    }
    let render = |(index, piece): (usize, &&str)| {
        if index % 2 == 1 {
            return format!("`{piece}`");
        }
        let (start, words) = (piece.len() - piece.trim_start().len(), piece.trim());
        format!("{}{}{}", &piece[..start], table_cell(words), &piece[start + words.len()..])
    };
    pieces.iter().enumerate().map(render).collect()
}

/// A user's text of many lines. Its headings become bold lines, so that the page keeps its own outline.
pub fn prose(text: &str) -> String {
    let text = terminal(text);
    let mut lines = text.trim().lines();
    let mut out: Vec<String> = Vec::new();
    while let Some(line) = lines.next().map(str::trim) {
        let is_fence = |line: &str| line.trim().strip_prefix("```").is_some_and(|rest| !rest.contains('`'));
        let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let heading = line.strip_prefix('#').and_then(|rest| rest.trim_start_matches('#').strip_prefix(' '));
        out.push(if is_fence(line) {
            fenced("", &lines.by_ref().take_while(|line| !is_fence(line)).collect::<Vec<_>>().join("\n"))
        } else if let Some(heading) = heading {
            format!("\n**{}**\n", inline(heading))
        } else if let Some(item) = line.strip_prefix("- ").or(line.strip_prefix("* ")) {
            format!("- {}", inline(item))
        } else if (1..4).contains(&digits) && line[digits..].starts_with(". ") {
            format!("{}. {}", &line[..digits], inline(&line[digits + 2..]))
        } else {
            inline(line)
        });
    }
    out.join("\n").trim().to_owned()
}

/// A code block that nothing in `text` can close.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = if language.chars().all(|c| c.is_ascii_alphanumeric()) { language } else { "" };
    format!("{fence}{language}\n{}\n{fence}", terminal(text).trim_end())
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    fn hostile_text(random: &mut fastrand::Rng) -> String {
        let pieces: Vec<&str> =
            "|,<script>,](x),[,![,*,_,`,`a`,```,~,\\,&lt;,# ,- ,1. ,=,>, ,\n,\n\n,a,\u{1b}[31m,---"
                .split(',')
                .collect();
        (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }

    #[test]
    fn a_cell_holds_all_its_text_and_no_markup_but_code() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..3000 {
            let text = hostile_text(&mut random);
            let table = format!("| a | b |\n|---|---|\n| {} | end |", inline(&text));
            let mut cells: Vec<String> = Vec::new();
            for event in Parser::new_ext(&table, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
                match event {
                    Event::Start(Tag::TableCell) => cells.push(String::new()),
                    Event::Text(text) => cells.last_mut().unwrap().push_str(&text),
                    Event::Code(text) => cells.last_mut().unwrap().push_str(&format!("`{text}`")),
                    Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
                    markup => panic!("{table:?} holds {markup:?}"),
                }
            }
            assert_eq!(cells[2..], [&*one_line(&text), "end"], "{table:?}");
        }
    }

    #[test]
    fn prose_makes_no_html_link_or_heading_and_lets_the_page_go_on() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..3000 {
            let page = format!("{}\n\n## Next\n", prose(&hostile_text(&mut random)));
            let mut headings = 0;
            for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
                match event {
                    Event::Start(Tag::Heading { .. }) => headings += 1,
                    Event::Html(_) | Event::InlineHtml(_) | Event::Rule => panic!("{page:?}"),
                    Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{page:?}"),
                    _ => {}
                }
            }
            assert!(headings == 1 && !page.contains('\u{1b}'), "{page:?}");
        }
    }

    #[test]
    fn code_and_lists_survive() {
        assert_eq!(inline("`evict` pops a <T>"), "`evict` pops a &lt;T>");
        assert_eq!(prose("* one\n2. two\n```rust\na < b\n```"), "- one\n2. two\n```\na < b\n```");
    }
}
