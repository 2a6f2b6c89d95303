//! The words by which text is found.
//!
//! A word is a run of letters and digits, without case or accents. Chinese and Japanese have no
//! spaces, so each of their characters is a word, and is searched for as part of a phrase.

use std::borrow::Cow;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The words of `text` in order, then the parts of its identifiers, each followed by a space.
///
/// The parts come last so that they do not break up a phrase.
pub fn indexed(text: &str) -> String {
    let text = unaccented(text);
    let (mut words, mut parts) = (String::with_capacity(text.len() + 1), String::new());
    for run in runs(&text) {
        run.push_words(&mut words);
        run.push_parts(&mut parts);
        if let Some(name) = run.with_symbol() {
            parts.extend([&name, " "]);
        }
    }
    words + &parts
}

/// The text without case or accents, for comparing substrings.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_lower(&unaccented(text), &mut folded);
    folded
}

/// Whether `c` is of a script that is written without spaces and has a meaning for each character.
pub fn is_ideographic(c: char) -> bool {
    matches!(c, '\u{3005}'..='\u{3007}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// The text without accents, and with plain letters for ligatures and wide forms.
pub fn unaccented(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        decompose_compatible(c, |part| match part {
            '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' | '\u{ad}' => {}
            '‘' | '’' => plain.push('\''),
            part => plain.push(part),
        });
    }
    Cow::Owned(plain)
}

fn push_lower(text: &str, out: &mut String) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        return out[start..].make_ascii_lowercase();
    }
    // These letters have no decomposition, but people type them without their marks all the same.
    for c in text.chars().flat_map(char::to_lowercase) {
        match c {
            'ß' => out.push_str("ss"),
            'æ' => out.push_str("ae"),
            'œ' => out.push_str("oe"),
            'ø' => out.push('o'),
            'ł' => out.push('l'),
            'đ' => out.push('d'),
            'ı' => out.push('i'),
            'ς' => out.push('σ'),
            c => out.push(c),
        }
    }
}

/// One word, or adjacent ideographs, with the text on either side.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
}

pub fn runs(text: &str) -> impl Iterator<Item = Run<'_>> {
    let is_letter = |c: char| {
        c.is_ascii_alphanumeric() || (!c.is_ascii() && (c.is_alphanumeric() || is_combining_mark(c)))
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_letter)?;
        let rest = &text[start..];
        let of_ideographs = rest.starts_with(is_ideographic);
        end =
            start + rest.find(|c| !is_letter(c) || is_ideographic(c) != of_ideographs).unwrap_or(rest.len());
        Some(Run { before: &text[..start], text: &text[start..end], after: &text[end..] })
    })
}

impl Run<'_> {
    pub fn is_ideographic(&self) -> bool {
        self.text.starts_with(is_ideographic)
    }

    pub fn push_words(&self, out: &mut String) {
        if self.is_ideographic() {
            out.extend(self.text.chars().flat_map(|c| [c, ' ']));
        } else {
            push_lower(self.text, out);
            out.push(' ');
        }
    }

    /// Pushes `parse http file ` for `parseHTTPFile`, and nothing for a plain word.
    pub fn push_parts(&self, out: &mut String) {
        if !self.text.chars().skip(1).any(char::is_uppercase) {
            return;
        }
        let (mut part_start, mut previous_is_upper) = (0, true);
        for (offset, c) in self.text.char_indices() {
            let rest = &self.text[offset + c.len_utf8()..];
            let ends_acronym = rest.starts_with(char::is_lowercase) && rest != "s";
            if offset > 0 && c.is_uppercase() && (!previous_is_upper || ends_acronym) {
                push_lower(&self.text[part_start..offset], out);
                out.push(' ');
                part_start = offset;
            }
            previous_is_upper = c.is_uppercase();
        }
        if part_start > 0 {
            push_lower(&self.text[part_start..], out);
            out.push(' ');
        }
    }

    /// A word of its own for a name such as `C++` or `F#`, which is otherwise one bare letter.
    pub fn with_symbol(&self) -> Option<String> {
        let symbol = match self.after.as_bytes() {
            [b'+', b'+', ..] => "plusplus",
            [b'#', ..] => "sharp",
            _ => return None,
        };
        (self.text.len() == 1).then(|| fold(self.text) + symbol)
    }
}

/// A word of a substring, which at the substring's ends may be only a part of the text's word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub text: String,
    /// Whether the text's word may start earlier.
    pub open_start: bool,
    /// Whether the text's word may go on.
    pub open_end: bool,
}

impl Fragment {
    pub fn is_in(&self, word: &str) -> bool {
        match (self.open_start, self.open_end) {
            (true, true) => word.contains(&self.text),
            (true, false) => word.ends_with(&self.text),
            (false, true) => word.starts_with(&self.text),
            (false, false) => word == self.text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_come_in_order_and_parts_after_them() {
        assert_eq!(indexed("parseHTTPFile, URLs"), "parsehttpfile urls parse http file ");
        assert_eq!(indexed("busy_timeout in C++"), "busy timeout in c cplusplus ");
        assert_eq!(indexed("Café Straße ＡＢ"), "cafe strasse ab ");
        assert_eq!(indexed("迁移用sqlx。"), "迁 移 用 sqlx ");
    }
}
