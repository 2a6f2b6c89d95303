//! Markdown as a line of plain text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const SUMMARY_CHARS: usize = 300;

/// The text up to the first block that ends a sentence, or up to a code block or a table.
pub fn plain(markdown: &str) -> String {
    // `joint` goes between the text so far and the next block's, if there is one.
    let (mut text, mut joint, mut images) = (String::new(), None, 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            Event::Text(part) | Event::Code(part) if images == 0 => {
                if let Some(joint) = joint.take().filter(|_| !text.is_empty()) {
                    if text.ends_with(['.', '!', '?', '。']) {
                        break;
                    }
                    text.push_str(if text.ends_with([':', ';', ',', '：']) { " " } else { joint });
                }
                text.push_str(&part);
            }
            Event::Start(Tag::List(_)) if joint.is_none() => joint = Some(": "),
            Event::End(TagEnd::Item) => joint = Some("; "),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => joint = Some(" "),
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => break,
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::InlineHtml(tag) if tag.starts_with("<br") => text.push(' '),
            _ => {}
        }
    }
    text.trim().to_owned()
}

/// The start of a section, cut at a sentence or else a word.
pub fn summary(section: &str) -> Option<String> {
    let text = plain(section);
    let Some((cut, _)) = text.char_indices().nth(SUMMARY_CHARS) else {
        return Some(text).filter(|text| !text.is_empty());
    };
    Some(match text[..cut].rfind(". ") {
        Some(stop) => text[..=stop].to_owned(),
        None => format!("{}…", &text[..text[..cut].rfind(' ').unwrap_or(cut)]),
    })
}
