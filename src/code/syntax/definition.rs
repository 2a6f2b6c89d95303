//! A definition, and how its name is written.

use crate::code::text::is_word_byte;
use crate::model::cited::LineRange;

/// Something that a file gives a name to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The names of what holds it and then its own, joined by `::`.
    pub qualified: String,
    /// With its attributes and decorators, but not the comments above.
    pub lines: LineRange,
    /// Where the comments above it start.
    pub(in crate::code) comments_start: usize,
    /// A prototype, field or variant, which yields to a full definition of the same name.
    pub(in crate::code) is_secondary: bool,
    pub(in crate::code) extent: Extent,
}

/// How the lines of a definition were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Parsed,
    /// By its braces, where macros make the grammar miss it or misplace it.
    Recovered,
    /// From indentation alone, or by a parser that lost its way there. The real definition may be longer,
    /// or elsewhere.
    Guessed,
    /// A key of a data file, with a hash of its value.
    Key(u64),
}

impl Definition {
    pub fn name(&self) -> &str {
        last_segment(&self.qualified)
    }

    /// Its lines and the comments above them.
    pub fn with_comments(&self) -> LineRange {
        LineRange::new(self.comments_start, self.lines.end)
    }
}

pub fn last_segment(qualified: &str) -> &str {
    qualified.rsplit("::").next().unwrap_or(qualified)
}

/// The parts of a name qualified with `::` or `.`, without generics or parameters.
pub fn segments(symbol: &str) -> Vec<String> {
    let (qualifier, operator) = match symbol.find("operator") {
        Some(at) if !symbol[at + 8..].starts_with(|c: char| c.is_alphanumeric() || "_:.".contains(c)) => {
            symbol.split_at(at)
        }
        _ => (symbol, ""),
    };
    let mut depth = 0_usize;
    let outside_brackets = |c: &char| {
        let was = depth;
        match c {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was == 0 && depth == 0
    };
    let bare: String = qualifier.chars().filter(outside_brackets).collect();
    let parts =
        bare.split([':', '.']).map(|part| part.trim().trim_matches(['*', '&', '"', '\'', '!']).to_owned());
    // The type in `operator std::string` is no qualifier.
    let operator = operator.split_whitespace().collect::<String>().replace("::", ".");
    parts.chain([operator]).filter(|part| !part.is_empty()).collect()
}

/// As [`segments`], for languages in which the last part may be `save!`, `<=>` or words in backquotes.
/// `#` qualifies too.
pub fn literal_segments(symbol: &str) -> Vec<String> {
    let (mut parts, mut rest) = (Vec::new(), symbol.trim().trim_start_matches([':', '#']));
    loop {
        let (word, after) = rest.split_at(rest.bytes().take_while(|byte| is_word_byte(*byte)).count());
        match ["::", ".", "#"].iter().find_map(|separator| after.strip_prefix(separator)) {
            Some(after) if !word.is_empty() => {
                parts.push(word.to_owned());
                rest = after;
            }
            _ if !word.is_empty() && after.starts_with(['<', '(']) => {
                return [parts, segments(rest)].concat();
            }
            _ => {
                parts.extend(Some(rest.trim_matches('`').to_owned()).filter(|name| !name.is_empty()));
                return parts;
            }
        }
    }
}
