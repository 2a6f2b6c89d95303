//! Finds functions, types and namespaces by their braces.
//!
//! The grammar cannot know what a macro expands to, so one in the wrong place makes it end a function
//! early or miss it. Braces need no such knowledge.

use std::ops::Range;

use super::header::{self, Opens};
use super::lexer::{Token, tokens};
use crate::code::syntax::definition::{Definition, Extent};
use crate::model::cited::LineRange;

/// These bound the work on generated or hostile files.
const MAX_HEADER_TOKENS: usize = 600;
const MAX_NESTING: usize = 32;

const ACCESS_LABELS: &[&str] = &["public", "protected", "private", "signals", "Q_SIGNALS"];

#[derive(Default)]
pub struct Scan {
    pub functions: Vec<Definition>,
    /// Named types and namespaces, innermost first.
    pub containers: Vec<Definition>,
    /// The bytes of the functions, and of the macros that the grammar would trip over.
    pub consumed: Vec<Range<usize>>,
}

/// A `{` that is not closed yet.
#[derive(Clone)]
struct Block<'a> {
    first: Token<'a>,
    /// Empty if it has none.
    name: Vec<String>,
    /// A second name, or empty.
    alias: Vec<String>,
    is_namespace: bool,
}

/// All that differs between the branches of an `#if`.
#[derive(Clone, Default)]
struct State<'a> {
    containers: Vec<Block<'a>>,
    /// The tokens since the last declaration ended.
    header: Vec<Token<'a>>,
    /// The header of an old-style definition whose parameters are being declared.
    old_style: Vec<Token<'a>>,
    /// How many braces are open whose content is passed over.
    depth: usize,
    /// The function that the outermost of those belongs to.
    function: Option<Block<'a>>,
}

struct Conditional<'a> {
    before: State<'a>,
    /// The state after the first branch that can be compiled. The text after `#endif` continues it.
    chosen: Option<State<'a>>,
    is_disabled: bool,
}

/// `None` if the braces do not pair up.
pub fn scan(text: &str) -> Option<Scan> {
    let (mut scan, mut state, mut conditionals) = (Scan::default(), State::default(), Vec::new());
    for token in tokens(text) {
        match token.text.strip_prefix('#') {
            Some(directive) => follow_branch(directive, &mut state, &mut conditionals),
            None => scan.read(token, &mut state),
        }
        if state.containers.len() > MAX_NESTING || conditionals.len() > MAX_NESTING {
            return None;
        }
    }
    // Each branch of an `#if` may close the same function.
    scan.functions.reverse();
    scan.functions
        .dedup_by(|a, b| a.lines.start == b.lines.start && a.qualified == b.qualified && a.lines != b.lines);
    (state.depth == 0 && state.containers.is_empty()).then_some(scan)
}

/// Reads every branch from the state before the `#if`, since each may open the same brace.
fn follow_branch<'a>(directive: &str, state: &mut State<'a>, open: &mut Vec<Conditional<'a>>) {
    let mut words = directive.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match (words.next().unwrap_or_default(), open.last_mut()) {
        ("if" | "ifdef" | "ifndef", _) => {
            let is_disabled = words.next() == Some("0") && !directive.contains("||");
            open.push(Conditional { before: state.clone(), chosen: None, is_disabled });
        }
        (word @ ("else" | "elif" | "elifdef" | "elifndef" | "endif"), Some(conditional)) => {
            let ended = std::mem::replace(state, conditional.before.clone());
            if !std::mem::take(&mut conditional.is_disabled) {
                conditional.chosen.get_or_insert(ended);
            }
            if word == "endif"
                && let Some(chosen) = open.pop().and_then(|closed| closed.chosen)
            {
                *state = chosen;
            }
        }
        _ => {}
    }
}

impl Scan {
    fn read<'a>(&mut self, token: Token<'a>, state: &mut State<'a>) {
        let is_label = || state.header.iter().rev().take(2).any(|word| ACCESS_LABELS.contains(&word.text));
        match token.text {
            "{" if state.depth > 0 => state.depth += 1,
            "}" if state.depth > 1 => state.depth -= 1,
            "}" if state.depth == 1 => {
                state.depth = 0;
                match state.function.take() {
                    Some(function) => {
                        self.consumed.push(function.first.offset..token.end());
                        if !function.alias.is_empty() {
                            let aliased = Block { name: function.alias.clone(), ..function.clone() };
                            self.functions.push(definition(&aliased, &state.containers, token));
                        }
                        self.functions.push(definition(&function, &state.containers, token));
                    }
                    None => state.header.push(token),
                }
            }
            _ if state.depth > 0 => {}
            "{" => self.open(state),
            "}" => {
                self.consume(&std::mem::take(&mut state.header));
                if let Some(block) = state.containers.pop().filter(|block| !block.name.is_empty()) {
                    self.containers.push(definition(&block, &state.containers, token));
                }
            }
            ";" => {
                let header = std::mem::take(&mut state.header);
                self.consume(&header[..header::start(&header, header.len().saturating_sub(1))]);
                if header::is_old_style(&header) {
                    state.old_style = header;
                }
            }
            ":" if is_label() => {
                let header = std::mem::take(&mut state.header);
                self.consume(
                    header.split(|word| ACCESS_LABELS.contains(&word.text)).next().unwrap_or_default(),
                );
            }
            _ if state.header.len() < MAX_HEADER_TOKENS => state.header.push(token),
            _ => {}
        }
    }

    fn open(&mut self, state: &mut State) {
        let old_style = std::mem::take(&mut state.old_style);
        let header = if state.header.is_empty() { old_style } else { std::mem::take(&mut state.header) };
        let (name, at, is_namespace) = match header::classify(&header) {
            Opens::Function { name, at } => {
                let start = header::start(&header, at);
                self.consume(&header[..start]);
                state.function = Some(Block {
                    first: header[start],
                    name,
                    is_namespace: false,
                    alias: header::macro_arguments(&header[at..]),
                });
                state.depth = 1;
                return;
            }
            Opens::Value => {
                // The handler of `void f() try { ... } catch (...) { ... }` is part of the function.
                state.function = header.first().filter(|first| first.text == "catch").and_then(|first| {
                    let function = self.functions.pop()?;
                    let first = Token {
                        line: function.lines.start,
                        comments_start: function.comments_start,
                        ..*first
                    };
                    let outer = state.containers.iter().map(|block| block.name.len()).sum();
                    let name = function.qualified.split("::").skip(outer).map(str::to_owned).collect();
                    Some(Block { first, name, is_namespace: false, alias: Vec::new() })
                });
                state.header = if state.function.is_some() { Vec::new() } else { header };
                state.header.truncate(MAX_HEADER_TOKENS);
                state.depth = 1;
                return;
            }
            Opens::Type { name, at, macros } => {
                self.consume(&header[macros]);
                (name, at, false)
            }
            Opens::Namespace { name, at } => (name, at, true),
            Opens::Linkage { at } => (Vec::new(), at, true),
        };
        let start = if is_namespace { at } else { header::start(&header, at) };
        self.consume(&header[..start]);
        state.containers.push(Block { first: header[start], name, is_namespace, alias: Vec::new() });
    }

    fn consume(&mut self, tokens: &[Token]) {
        self.consumed.extend(tokens.iter().map(|token| token.offset..token.end()));
    }
}

fn definition(block: &Block, containers: &[Block], close: Token) -> Definition {
    let names = containers.iter().chain([block]).flat_map(|block| &block.name);
    Definition {
        qualified: names.map(String::as_str).collect::<Vec<_>>().join("::"),
        lines: LineRange::new(block.first.line, close.line),
        comments_start: block.first.comments_start,
        is_secondary: block.is_namespace,
        extent: Extent::Parsed,
    }
}
