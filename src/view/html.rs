//! Stored text as HTML. Markup in it stays text, and it can neither run nor fetch anything.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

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
    with_code_spans(&escape::one_line(text))
}

/// Plain text of any length, with its line breaks and indentation. Only `code` in backticks is set apart.
pub fn as_typed(text: &str) -> String {
    text.trim_end().lines().map(with_code_spans).collect::<Vec<_>>().join("\n")
}

fn with_code_spans(line: &str) -> String {
    let text = escape(line);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_sets_only_code_apart() {
        assert_eq!(line("`a<b` *c*\n](x)"), "<code>a&lt;b</code> *c* ](x)");
        assert_eq!(line("one ` tick"), "one ` tick");
    }
}
