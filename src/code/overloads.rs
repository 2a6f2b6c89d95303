//! Tells overloads apart by their parameters, as in `find(String)`.

use super::source::Source;
use super::syntax::definition::Definition;
use super::text::is_word_byte;

/// The parameters that a symbol was typed with.
pub struct Parameters<'a> {
    /// The tokens of each.
    list: Vec<Vec<&'a str>>,
    /// `const` follows them, as it may in C++.
    is_const: bool,
}

/// A symbol without its parameters, and those if it has any brackets for them.
pub fn split(symbol: &str) -> (&str, Option<Parameters<'_>>) {
    let symbol = symbol.trim();
    let mut opens = symbol.match_indices('(').map(|(open, _)| open);
    let found = opens.find_map(|open| {
        let (inner, after) = bracketed(&symbol[open..])?;
        let is_last =
            matches!(after.trim(), "" | "const") && !symbol[..open].trim_end().ends_with("operator");
        // Swift names a function by its labels: `move(from:to:)`.
        let list = match inner.trim().strip_suffix(':') {
            Some(labels) => labels.split(':').map(|label| vec![label.trim()]).collect(),
            None => parameter_list(inner),
        };
        is_last.then(|| (symbol[..open].trim_end(), Parameters { list, is_const: !after.trim().is_empty() }))
    });
    found.map_or((symbol, None), |(name, parameters)| (name, Some(parameters)))
}

impl Parameters<'_> {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// How much the definition's parameters say that these do not, unless they do not fit. Each may be
    /// given by its type, its name or both.
    pub fn distance(&self, source: &Source, found: &Definition) -> Option<usize> {
        let (inner, after) = declared(source, found)?;
        let list = parameter_list(inner);
        let distance = |(typed, declared): (&Vec<&str>, &Vec<&str>)| {
            let mut rest = declared.iter();
            let marks = |tokens: &[&str]| tokens.iter().filter(|token| !is_word(token)).count();
            let fits = typed.iter().all(|token| rest.any(|other| other == token));
            // `String[] a` is further from `String` than `final String a` is.
            fits.then(|| declared.len() - typed.len() + 4 * (marks(declared) - marks(typed)))
        };
        let total: usize = self.list.iter().zip(&list).map(distance).sum::<Option<_>>()?;
        (list.len() == self.list.len())
            .then(|| total + usize::from(after.trim_start().starts_with("const") != self.is_const))
    }
}

/// The definition's name with its parameters, as a symbol that tells it from its overloads.
pub fn signature(source: &Source, found: &Definition) -> String {
    declared(source, found).map_or(found.qualified.clone(), |(inner, after)| {
        let inner = inner.split_whitespace().collect::<Vec<_>>().join(" ");
        let suffix = if after.trim_start().starts_with("const") { " const" } else { "" };
        format!("{}({inner}){suffix}", found.qualified)
    })
}

/// What stands between the brackets after the definition's name, and what follows them.
fn declared<'a>(source: &'a Source, found: &Definition) -> Option<(&'a str, &'a str)> {
    let text = source.slice(found.lines);
    let name = if found.name().starts_with("operator") { found.name().get(..8)? } else { found.name() };
    // An attribute above the definition may name it too, in a string.
    let is_quoted =
        |at: usize| text[..at].rsplit('\n').next().is_some_and(|line| line.matches('"').count() % 2 == 1);
    let mut places =
        text.match_indices(name).filter(|(at, _)| !text[..*at].ends_with('@') && !is_quoted(*at));
    places.find_map(|(at, _)| {
        let rest = &text[at + name.len()..];
        let (between, list) = rest.split_at(rest.find('(')?);
        let is_next = name == "operator"
            || between.trim().is_empty()
            || between.trim_start().starts_with(['<', '?', '!', '`']);
        let (inner, after) = bracketed(list)
            .filter(|_| is_next && !text[..at].bytes().next_back().is_some_and(is_word_byte))?;
        if found.name() == "operator()" { bracketed(after.trim_start()) } else { Some((inner, after)) }
    })
}

/// Splits text that starts with `(` at the bracket that closes it.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (rest, mut depth) = (text.strip_prefix('(')?, 1);
    let close = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some((&rest[..close], &rest[close + 1..]))
}

/// The tokens of each parameter, without its default value and the packages of its types.
fn parameter_list(text: &str) -> Vec<Vec<&str>> {
    let (mut list, mut depth, mut in_default) = (vec![Vec::<&str>::new()], 0_usize, false);
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let word = rest.bytes().take_while(|byte| is_word_byte(*byte)).count();
        let mark =
            ["...", "::", "->", "=>"].into_iter().find(|mark| rest.starts_with(mark)).map_or(1, str::len);
        let (token, after) = rest.split_at(if word > 0 { word } else { mark });
        match token {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" => depth = depth.saturating_sub(1),
            _ => {}
        }
        match (token, list.last_mut()) {
            (",", _) if depth == 0 => {
                list.push(Vec::new());
                in_default = false;
            }
            ("=", _) if depth == 0 => in_default = true,
            _ if in_default => {}
            ("." | "::", Some(tokens)) => drop(tokens.pop_if(|package| is_word(package))),
            (_, tokens) => tokens.into_iter().for_each(|tokens| tokens.push(token)),
        }
        rest = after.trim_start();
    }
    list.retain(|tokens| !matches!(tokens[..], [] | ["void"]));
    list
}

fn is_word(token: &str) -> bool {
    token.bytes().all(is_word_byte)
}
