//! Keeps what users wrote as text, wherever it is shown.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::model::record::Standing;

const UNSAFE_IN_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'(')
    .add(b')')
    .add(b':')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'`')
    .add(b'|');

/// The text on one line: each line break, with the space around it, becomes one space, and
/// control characters are made visible.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_break = |c: char| matches!(c, '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    if !text.contains(|c| is_break(c) || is_hidden(c)) {
        return Cow::Borrowed(text.trim());
    }
    let parts: Vec<&str> = text.split(is_break).map(str::trim).filter(|part| !part.is_empty()).collect();
    Cow::Owned(terminal(&parts.join(" ")).into_owned())
}

/// One part of a line about a record. It holds no separator or standing, which would pass for the line's own.
pub fn field(text: &str) -> String {
    let mut text = one_line(text).replace(" · ", " - ");
    if text.contains('[') {
        for standing in Standing::ALL {
            text = text.replace(&format!("[{standing}]"), &format!("({standing})"));
        }
    }
    text
}

/// Text for a terminal. Line ends and tabs stay; what could steer the terminal is made visible.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let picture = |c: char| match c {
        '\0'..='\u{1f}' => char::from_u32(0x2400 + u32::from(c)),
        _ => None,
    };
    let shown = |c: char| if is_hidden(c) { picture(c).unwrap_or(char::REPLACEMENT_CHARACTER) } else { c };
    Cow::Owned(text.replace("\r\n", "\n").chars().map(shown).collect())
}

/// JSON for a terminal. It means the same, with escapes for what JSON allows bare and a terminal obeys.
pub fn json_for_terminal(json: &str) -> String {
    if json.is_ascii() && !json.contains('\u{7f}') {
        return json.to_owned();
    }
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        if is_hidden(c) { out.push_str(&format!("\\u{:04x}", u32::from(c))) } else { out.push(c) }
    }
    out
}

/// Control characters, and those that reorder the text around them.
fn is_hidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of markdown that reads as `text`: it makes no link, markup, HTML or block.
pub fn markdown_text(text: &str) -> String {
    let text = one_line(text);
    let block_mark = block_mark(&text);
    let strikes = text.matches('~').nth(1).is_some();
    let mut out = String::with_capacity(text.len() + 8);
    for (offset, c) in text.char_indices() {
        let (before, after) = (&text[..offset], &text[offset + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' => true,
            '~' => strikes,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
            '#' if after.is_empty() && before.ends_with([' ', '#']) => true,
            _ => block_mark == Some(offset),
        };
        match c {
            '<' => out.push_str("&lt;"),
            c if is_markup => out.extend(['\\', c]),
            c => out.push(c),
        }
    }
    out
}

/// The offset of the character that would start a heading, list, quote or rule.
fn block_mark(line: &str) -> Option<usize> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() == line.len() {
        return line.starts_with(['#', '>', '-', '+', '=']).then_some(0);
    }
    let rest = after_digits.strip_prefix(['.', ')'])?;
    (rest.is_empty() || rest.starts_with(' ')).then_some(line.len() - after_digits.len())
}

/// [`markdown_text`] that also stays inside its cell of a table.
pub fn table_cell(text: &str) -> String {
    markdown_text(text).replace('|', "\\|")
}

/// A relative path as the destination of a markdown or HTML link.
pub fn link_target(path: &str) -> Cow<'_, str> {
    utf8_percent_encode(path, UNSAFE_IN_LINK).into()
}

/// A value that a spreadsheet will not run as a formula. Quoting is left to the CSV writer.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && !text.parse::<f64>().is_ok_and(f64::is_finite) {
        return Cow::Owned(format!("'{text}"));
    }
    Cow::Borrowed(text)
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    /// The text that a markdown reader sees, which must be all that it sees.
    fn read_back(markdown: &str) -> String {
        let text = |event| match event {
            Event::Text(text) => text.into_string(),
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => String::new(),
            markup => panic!("{markdown:?} holds {markup:?}"),
        };
        Parser::new_ext(markdown, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES).map(text).collect()
    }

    #[test]
    fn any_text_stays_text_in_markdown() {
        let pieces = [
            "|",
            "<script>",
            "](x)",
            "[",
            "!",
            "*",
            "_",
            "`",
            "~",
            "\\",
            "&amp;",
            "&#1;",
            "#",
            "-",
            "+",
            "=",
            ">",
            "1.",
            "2)",
            " ",
            "\n",
            "a",
            "é",
            "\u{1b}[31m",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..3000 {
            let text: String =
                (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(read_back(&markdown_text(&text)), one_line(&text));
            assert_eq!(read_back(&table_cell(&text)), one_line(&text));
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let text = "Set busy_timeout to ~5 s (R&D's C# client) > 1.5 s";
        assert_eq!(markdown_text(text), text);
        assert_eq!(table_cell("a|b"), "a\\|b");
    }

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(terminal("a\u{1b}[2J\r\n\tb\rc\u{9b}\u{202e}"), "a␛[2J\n\tb␍c\u{fffd}\u{fffd}");
        assert_eq!(one_line(" a \r\n\n b\u{7}\u{2028}c "), "a b␇ c");
    }

    #[test]
    fn links_and_spreadsheets() {
        assert_eq!(link_target("a b/javascript:x(1)#.md"), "a%20b/javascript%3Ax%281%29%23.md");
        assert_eq!(["=1+1", " @x", "-2.5", "a=b"].map(csv_cell), ["'=1+1", "' @x", "-2.5", "a=b"]);
    }
}
