//! Stored markdown as HTML. Raw HTML in it stays text, and it can neither run nor fetch anything.

use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::highlight;
use super::html::escape;
use crate::code::Language;
use crate::format::escape::terminal;

/// Markdown whose top headings are of level `top`. `page` gives the address for a link into the base.
pub fn render(text: &str, top: usize, page: &dyn Fn(&str) -> Option<String>) -> String {
    let text = terminal(text);
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
    let mut parsed = Parser::new_ext(&text, options).into_offset_iter();
    let level = |level| HeadingLevel::try_from((level as usize).max(2) - 2 + top).unwrap_or(HeadingLevel::H6);
    let raw = |html: String| Event::InlineHtml(html.into());
    // What ends each link or image that is open.
    let mut closers: Vec<&str> = Vec::new();
    let mut events = Vec::new();
    while let Some((event, source)) = parsed.next() {
        events.push(match event {
            Event::Html(markup) | Event::InlineHtml(markup) => Event::Text(markup),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)
                if is_part_of_a_name(&text, &source) =>
            {
                let is_double = match event {
                    Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => false,
                    _ => text.as_bytes()[source.start] == text.as_bytes()[source.start + 1],
                };
                Event::Text(text[source.start..=source.start + usize::from(is_double)].into())
            }
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let href = match link_type {
                    LinkType::Email => Some(format!("mailto:{dest_url}")),
                    _ if is_web_address(&dest_url) => Some(dest_url.to_string()),
                    _ => page(&dest_url),
                };
                if href.is_none() && dest_url.contains(':') {
                    parsed.find(|(event, range)| matches!(event, Event::End(_)) && *range == source);
                    Event::Text(text.get(source).unwrap_or_default().into())
                } else if let (Some(href), false) = (href, closers.contains(&"</a>")) {
                    closers.push("</a>");
                    raw(format!("<a href=\"{}\">", escape(&href)))
                } else {
                    closers.push("</span>");
                    raw(format!("<span title=\"{}\">", escape(&dest_url)))
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => raw(closers.pop().unwrap_or_default().into()),
            Event::Start(Tag::Heading { level: old, .. }) => {
                Event::Start(Tag::Heading { level: level(old), id: None, classes: vec![], attrs: vec![] })
            }
            Event::End(TagEnd::Heading(old)) => Event::End(TagEnd::Heading(level(old))),
            // Alignment would be an inline style, which the content security policy forbids.
            Event::Start(Tag::Table(columns)) => {
                Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
            }
            Event::FootnoteReference(label) => raw(format!("<sup>[{}]</sup>", escape(&label))),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                raw(format!("<div class=\"footnote\"><code>{}</code>", escape(&label)))
            }
            Event::End(TagEnd::FootnoteDefinition) => raw("</div>".into()),
            Event::Start(Tag::CodeBlock(kind)) => {
                let piece =
                    |(event, _)| if let Event::Text(piece) = event { Some(piece.to_string()) } else { None };
                let code: String = parsed.by_ref().map_while(piece).collect();
                let lines = highlight::lines(language(&kind), code.trim_end_matches('\n'));
                raw(format!("<pre tabindex=\"0\"><code>{}</code></pre>", lines.join("\n")))
            }
            other => other,
        });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// Whether what markdown takes for emphasis is code typed without backticks, such as `__init__.py` or `a*b*c`.
fn is_part_of_a_name(text: &str, span: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_special_name = text[span.clone()]
        .strip_prefix("__")
        .is_some_and(|name| name.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
    is_special_name
        || before.ends_with(|c| is_word(c) || "/.".contains(c))
        || after.strip_prefix('.').unwrap_or(after).starts_with(is_word)
}

/// The body without its first heading, if that only repeats the title, as an ADR's does after its number.
pub fn without_title(body: &str, title: &str) -> String {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let mut events = Parser::new(body).into_offset_iter();
    let Some((_, span)) = events.find(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. }))) else {
        return body.to_owned();
    };
    let heading: String = events
        .take_while(|(event, _)| !matches!(event, Event::End(TagEnd::Heading(_))))
        .filter_map(|(event, _)| match event {
            Event::Text(text) | Event::Code(text) => Some(letters(&text)),
            _ => None,
        })
        .collect();
    let title = letters(title);
    let is_repeated = !title.is_empty()
        && (heading.ends_with(&title) || (heading.contains(&title) && 2 * title.len() >= heading.len()));
    if is_repeated { [&body[..span.start], &body[span.end..]].concat() } else { body.to_owned() }
}

pub fn is_web_address(address: &str) -> bool {
    let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https" | "mailto"))
}

fn language(block: &CodeBlockKind) -> Option<Language> {
    let CodeBlockKind::Fenced(info) = block else { return None };
    Language::named(info.split([' ', ',']).next()?)
}

#[cfg(test)]
mod tests {
    fn render(text: &str) -> String {
        super::render(text, 2, &|link| (link == "fact.a.md").then(|| "records/fact.a.html".into()))
    }

    #[test]
    fn only_web_addresses_and_records_become_links() {
        let links =
            "[a](fact.a.md) [b](https://example.org/?\"x) [c](nowhere.md) ![d](https://example.org/d.png)";
        insta::assert_snapshot!(render(links), @r#"<p><a href="records/fact.a.html">a</a> <a href="https://example.org/?&quot;x">b</a> <span title="nowhere.md">c</span> <a href="https://example.org/d.png">d</a></p>"#);
    }

    #[test]
    fn markup_and_script_links_stay_text() {
        for text in [
            "[*x*](javascript:alert(1))",
            "[x](JaVaScRiPt&#58;alert(1))",
            "[x][r]\n\n[r]: data:text/html,x",
            "<javascript:alert(1)>",
            "![x](vbscript:x)",
            "<script>alert(1)</script>",
            "a <img src=x onerror=alert(1)> b",
        ] {
            let html = render(text);
            let inside = html.trim().strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>")).unwrap();
            assert!(!inside.is_empty() && !inside.contains('<'), "{html}");
        }
        assert_eq!(render("[x](javascript:y) *z*"), "<p>[x](javascript:y) <em>z</em></p>\n");
    }

    #[test]
    fn prose_sets_no_style_no_id_and_no_top_heading() {
        let html = render("# T\n\n| a |\n|--:|\n| b[^search] |\n\n[^search]: c\n\n```\"x\n<i>\u{1b}\n```");
        assert!(["style=", "id=", "<h1", "<i>", "\u{1b}"].iter().all(|part| !html.contains(part)), "{html}");
        assert!(html.contains("<h2>T</h2>") && html.contains("<td>b<sup>[search]</sup></td>"), "{html}");
    }

    #[test]
    fn code_without_backticks_is_no_emphasis() {
        for text in
            ["See __init__.py", "Call __init__ first", "a*b*c", "2**n**2", "src/**/*.rs or lib/**/*.rs"]
        {
            assert_eq!(render(text), format!("<p>{text}</p>\n"));
        }
        assert_eq!(
            render("A *b*, **c**. 很**好**的"),
            "<p>A <em>b</em>, <strong>c</strong>. 很<strong>好</strong>的</p>\n"
        );
    }

    #[test]
    fn only_a_heading_that_repeats_the_title_is_dropped() {
        assert_eq!(super::without_title("# ADR 3: Use `git`\n\nText", "Use git"), "\nText");
        assert_eq!(super::without_title("# Use cases\n\nText", "Use"), "# Use cases\n\nText");
    }
}
