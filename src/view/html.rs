//! Stored text as HTML. Markup in it stays text, and it can neither run nor fetch anything.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::highlight;
use crate::code::Language;
use crate::format::escape;

/// Text that is safe between tags and in a quoted attribute, with control characters made visible.
pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for c in escape::terminal(text).chars() {
        match c {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            '\'' => html.push_str("&#39;"),
            c => html.push(c),
        }
    }
    html
}

/// One line of plain text, in which only `code` in backticks is set apart.
pub fn line(text: &str) -> String {
    let text = escape(&escape::one_line(text));
    let pieces: Vec<&str> = text.split('`').collect();
    if pieces.len().is_multiple_of(2) || text.contains("``") {
        return text;
    }
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 => (*piece).to_owned(),
        _ => format!("<code>{piece}</code>"),
    };
    pieces.iter().enumerate().map(piece).collect()
}

/// The start of `text` on one line, at most `columns` wide.
pub fn shorten(text: &str, columns: usize) -> String {
    let text = escape::one_line(text);
    if text.width() <= columns {
        return text.into_owned();
    }
    let mut width = 0;
    let fits = |c: &char| {
        width += c.width().unwrap_or(0);
        width < columns
    };
    text.chars().take_while(fits).collect::<String>().trim_end().to_owned() + "…"
}

/// Markdown whose top headings are of level `top`. `page` gives the address for a link into the base.
pub fn markdown(text: &str, top: usize, page: &dyn Fn(&str) -> Option<String>) -> String {
    let text = escape::terminal(text);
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

pub fn is_web_address(address: &str) -> bool {
    let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https" | "mailto"))
}

fn language(block: &CodeBlockKind) -> Option<Language> {
    let CodeBlockKind::Fenced(info) = block else { return None };
    let extension = match info.split([' ', ',']).next()? {
        "rust" => "rs",
        "python" => "py",
        "javascript" => "js",
        "typescript" => "ts",
        other => other,
    };
    Language::of(&format!("x.{extension}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(text: &str) -> String {
        markdown(text, 2, &|link| (link == "fact.a.md").then(|| "records/fact.a.html".into()))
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
    fn a_line_sets_only_code_apart() {
        assert_eq!(line("`a<b` *c*\n](x)"), "<code>a&lt;b</code> *c* ](x)");
        assert_eq!(line("one ` tick"), "one ` tick");
    }
}
