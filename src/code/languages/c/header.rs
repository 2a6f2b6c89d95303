//! What the tokens before a `{` declare, whatever macros stand among them.

use std::ops::Range;

use super::lexer::Token;
use crate::code::syntax::definition::segments;

/// Words whose brackets hold no parameters.
const NO_FUNCTIONS: &[&str] = &[
    "__attribute__",
    "__attribute",
    "__declspec",
    "__asm__",
    "__asm",
    "asm",
    "_Pragma",
    "alignas",
    "_Alignas",
    "decltype",
    "typeof",
    "__typeof__",
    "noexcept",
    "throw",
    "sizeof",
    "explicit",
    "requires",
    "if",
    "for",
    "while",
    "switch",
    "catch",
];

/// What a `{` opens. `at` is the index of the token that says so.
pub enum Opens {
    Function {
        name: Vec<String>,
        at: usize,
    },
    /// A class, struct or union. `macros` are the tokens between its keyword and its name.
    Type {
        name: Vec<String>,
        at: usize,
        macros: Range<usize>,
    },
    Namespace {
        name: Vec<String>,
        at: usize,
    },
    /// `extern "C" {`
    Linkage {
        at: usize,
    },
    /// An initializer, an enum or a lambda, after which the declaration goes on.
    Value,
}

pub fn classify(header: &[Token]) -> Opens {
    let Some(outer) = outer_tokens(header) else { return Opens::Value };
    let find = |words: &[&str]| outer.iter().rposition(|at| words.contains(&header[*at].text));
    let is_assigned = |at: &usize| header[*at].text == "=" && !names_operator(&header[..*at]);
    if let Some(keyword) = find(&["namespace"]).map(|index| outer[index])
        && header.get(keyword + 1).is_none_or(|next| next.is_word() || next.text == "[")
    {
        let start = keyword + 1;
        let length = header[start..].chunks(2).take_while(|pair| pair.get(1).is_some_and(|t| t.text == "::"));
        let name = header[start..].iter().take(2 * length.count() + 1).filter(|token| token.is_word());
        return Opens::Namespace { name: name.map(|token| token.text.to_owned()).collect(), at: keyword };
    }
    match header {
        [.., keyword, language] if keyword.text == "extern" && language.text.starts_with('"') => {
            Opens::Linkage { at: header.len() - 2 }
        }
        _ if outer.iter().take_while(|at| header[**at].text != "requires").any(is_assigned) => Opens::Value,
        _ => find(&["class", "struct", "union", "enum"])
            .and_then(|keyword| type_head(header, &outer[keyword..]))
            .or_else(|| function_head(header, &outer))
            .unwrap_or(Opens::Value),
    }
}

/// Whether the tokens start a definition of the old style, `int f(a, b) int a`, whose body is yet to come.
pub fn is_old_style(header: &[Token]) -> bool {
    let Some(open) = header.iter().position(|token| token.text == "(") else { return false };
    let names = header[open + 1..].iter().take_while(|token| token.is_word() || token.text == ",");
    let close = open + 1 + names.count();
    header.get(close).is_some_and(|token| token.text == ")")
        && header[close..].iter().skip(2).any(|last| header[open..close].iter().any(|t| t.text == last.text))
}

/// The name that a macro such as `TEST(Suite, Name)` gives the function that follows. Empty for other headers.
pub fn macro_arguments(header: &[Token]) -> Vec<String> {
    match header {
        [name, _, arguments @ .., _] if name.is_in_capitals() && arguments.len() <= 3 => {
            let is_list = arguments.chunks(2).all(|pair| {
                pair[0].is_word()
                    && pair[0].text != "void"
                    && pair.get(1).is_none_or(|comma| comma.text == ",")
            });
            arguments.iter().step_by(2).filter(|_| is_list).map(|word| word.text.to_owned()).collect()
        }
        _ => Vec::new(),
    }
}

/// The index at which a declaration really starts. A macro without a semicolon, which a blank line or a
/// comment sets apart from it, is a declaration of its own.
pub fn start(header: &[Token], at: usize) -> usize {
    let is_apart = |index: &usize| {
        let (before, token) = (header[index - 1], header[*index]);
        token.line > before.line + 1
            && (before.is_in_capitals() || matches!(before.text, ")" | "}"))
            && !header[..*index].iter().any(|token| token.text == "template")
            && outer_tokens(&header[..*index]).is_some()
    };
    (1..=at).rfind(is_apart).unwrap_or(0)
}

/// The indices of the tokens that no brackets hold, with each opening bracket. `None` if one is still open.
fn outer_tokens(header: &[Token]) -> Option<Vec<usize>> {
    let (mut outer, mut at) = (Vec::new(), 0);
    while let Some(token) = header.get(at) {
        outer.push(at);
        at = 1 + match token.text {
            "(" | "[" => closing(header, at)?,
            "<" if !names_operator(&header[..at]) => closing(header, at).unwrap_or(at),
            _ => at,
        };
    }
    Some(outer)
}

/// Where the bracket at `open` is closed. Between round ones, `<` and `>` compare.
fn closing(header: &[Token], open: usize) -> Option<usize> {
    let (mut round, mut angle) = (0, 0);
    let counts_angles = header[open].text == "<";
    let closes = |token: &Token| {
        match token.text {
            "(" | "[" => round += 1,
            ")" | "]" => round -= 1,
            "<" if counts_angles && round == 0 => angle += 1,
            ">" if counts_angles && round == 0 => angle -= 1,
            _ => {}
        }
        round == 0 && angle == 0
    };
    header[open..].iter().position(closes).map(|length| open + length)
}

/// Whether the next token would be part of a name such as `operator<<=`.
fn names_operator(before: &[Token]) -> bool {
    let mut recent = before.iter().rev().take(3).take_while(|token| token.text != ")");
    recent.find(|token| token.is_word()).is_some_and(|token| token.text == "operator")
}

/// `outer` starts at the keyword. `None` if the type is only what a function returns.
fn type_head(header: &[Token], outer: &[usize]) -> Option<Opens> {
    let keyword = outer[0];
    let head: Vec<usize> = outer[1..].iter().copied().take_while(|at| header[*at].text != ":").collect();
    let is_call = |at: usize| header.get(at + 1).is_some_and(|next| next.text == "(");
    let is_name = |at: &usize| header[*at].is_word() && !is_call(*at) && header[*at].text != "final";
    let mut names = head.iter().copied().filter(is_name);
    let first_name = names.clone().next();
    let is_function = |at: &usize| match header[*at].text {
        "*" | "&" => true,
        word if is_call(*at) && !NO_FUNCTIONS.contains(&word) => {
            !header[*at].is_in_capitals() && !word.starts_with("__")
                || first_name.is_some_and(|name| name < *at)
        }
        _ => false,
    };
    if head.iter().any(is_function) {
        return None;
    }
    if header[keyword.saturating_sub(1)..=keyword].iter().any(|token| token.text == "enum") {
        return Some(Opens::Value);
    }
    // Of `class API Name FINAL`, the name is the last word that does not look like a macro.
    let last = names.clone().rfind(|at| !header[*at].is_in_capitals()).or_else(|| names.next_back());
    let span = last.map_or(keyword + 1..keyword + 1, |last| qualified_start(header, last)..last + 1);
    Some(Opens::Type { name: name_of(&header[span.clone()]), at: keyword, macros: keyword + 1..span.start })
}

fn function_head(header: &[Token], outer: &[usize]) -> Option<Opens> {
    let first_list = outer.iter().copied().find(|at| header[*at].text == "(")?;
    let ends_signature = |at: &usize| {
        *at > first_list && matches!(header[*at].text, ":" | "->") && !names_operator(&header[..*at])
    };
    let end = outer.iter().copied().find(ends_signature).unwrap_or(header.len());
    let initializes_member = header.get(end).is_some_and(|token| token.text == ":")
        && header.last().is_some_and(|last| last.text == ">" || last.is_word() && !last.is_in_capitals());
    if initializes_member {
        return None;
    }
    let macros =
        outer.iter().copied().take_while(|at| header[*at].is_in_capitals() || header[*at].text == "(");
    let first = start(header, macros.filter(|at| header[*at].is_word()).last().unwrap_or(0));
    let signature = || outer.iter().copied().filter(|at| (first..end).contains(at));
    let span = match signature().find(|at| header[*at].text == "operator") {
        Some(at) => at..(at + 2..end).find(|open| header[*open].text == "(")?,
        None => {
            let lists = signature().filter(|at| header[*at].text == "(");
            let (_, at) = lists.filter_map(|open| named_by(header, open)).max()?;
            at..at + 1
        }
    };
    let at = qualified_start(header, span.start);
    Some(Opens::Function { name: name_of(&header[at..span.end]), at })
}

/// The name that the brackets at `open` may be the parameters of, after a score for how likely that is.
fn named_by(header: &[Token], open: usize) -> Option<(u8, usize)> {
    let close = closing(header, open)?;
    let inner = &header[open + 1..close];
    let is_followed = header.get(close + 1).is_some_and(|next| next.text == "(");
    let at = match (&header[..open], inner) {
        ([.., word], _) if NO_FUNCTIONS.contains(&word.text) => return None,
        // `int (name)(int)` and `int (*name(int))(int)`
        (_, [.., name])
            if is_followed && name.is_word() && inner.iter().skip(1).step_by(2).all(|t| t.text == "::") =>
        {
            return Some((7, close - 1));
        }
        (_, [star, name, list, ..]) if star.text == "*" && list.text == "(" && name.is_word() => open + 2,
        // `int name OF((int))`
        ([.., name, wrapper], [list, ..])
            if list.text == "(" && wrapper.is_in_capitals() && name.is_word() =>
        {
            open - 2
        }
        ([.., last], _) if last.text == ">" => before_template_arguments(header, open - 1)?,
        _ => open.checked_sub(1)?,
    };
    let name = Some(header[at]).filter(Token::is_word)?;
    let declares =
        |pair: &[Token]| pair[0].is_word() && (pair[1].is_word() || matches!(pair[1].text, "*" | "&"));
    let has_parameters = inner.is_empty() || inner[0].text == "void" || inner.windows(2).any(declares);
    let score =
        4 * u8::from(!name.is_in_capitals() && !name.text.starts_with("__")) + 2 * u8::from(has_parameters);
    Some((score + u8::from(!name.is_in_capitals()), at))
}

/// The word before `<...>`, given the index of the `>`.
fn before_template_arguments(header: &[Token], close: usize) -> Option<usize> {
    (1..close)
        .rfind(|open| header[*open].text == "<" && closing(header, *open) == Some(close))
        .map(|open| open - 1)
}

/// Where `a::B<T>::~C` starts, given the index of its last word.
fn qualified_start(header: &[Token], mut at: usize) -> usize {
    loop {
        at = match &header[..at] {
            [.., tilde] if tilde.text == "~" => at - 1,
            [.., word, colons] if colons.text == "::" && word.is_word() => at - 2,
            [.., close, colons] if colons.text == "::" && close.text == ">" => {
                let Some(word) = before_template_arguments(header, at - 2) else { return at };
                word
            }
            _ => return at,
        };
    }
}

fn name_of(tokens: &[Token]) -> Vec<String> {
    let spaced =
        |token: &Token| if token.text == "operator" { "operator ".to_owned() } else { token.text.to_owned() };
    segments(&tokens.iter().map(spaced).collect::<String>())
}
