//! Source code as lines of escaped HTML, coloured by what its grammar makes of each token.

use super::html;
use crate::code::Language;

/// One string of HTML for each line of `text`. A fragment that does not parse is coloured as far as it goes.
pub fn lines(language: Option<Language>, text: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut write = |piece: &str, class: Option<&str>| {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                lines.push(String::new());
            }
            match (lines.last_mut(), class) {
                (Some(line), Some(class)) if !part.is_empty() => {
                    line.extend(["<span class=\"", class, "\">", &html::escape(part), "</span>"]);
                }
                (Some(line), _) => line.push_str(&html::escape(part)),
                (None, _) => {}
            }
        }
    };
    let mut written = 0;
    for (range, class) in language.map(|language| language.highlight(text)).unwrap_or_default() {
        if let (Some(between), Some(token)) = (text.get(written..range.start), text.get(range.clone())) {
            write(between, None);
            write(token, Some(class));
            written = range.end;
        }
    }
    write(&text[written..], None);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_that_spans_lines_is_closed_on_each_and_markup_is_escaped() {
        insta::assert_snapshot!(lines(Language::named("rust"), "fn f() -> u8 { /* a\n<b> */ g(\"<\", 1) }").join("\n"), @r#"
        <span class="keyword">fn</span> <span class="function">f</span>() -&gt; <span class="type">u8</span> { <span class="comment">/* a</span>
        <span class="comment">&lt;b&gt; */</span> <span class="function">g</span>(<span class="string">&quot;&lt;&quot;</span>, <span class="constant">1</span>) }
        "#);
        assert_eq!(lines(None, "<a>\n"), ["&lt;a&gt;", ""]);
    }
}
