//! A definition, and how its name is written.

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
    /// Part of it did not parse.
    pub(in crate::code) has_errors: bool,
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
        Some(at) if !symbol[at + 8..].starts_with(|c: char| c.is_alphanumeric() || c == '_') => {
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
    let operator = operator.split_whitespace().collect();
    parts.chain([operator]).filter(|part| !part.is_empty()).collect()
}
