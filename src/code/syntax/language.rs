//! What a language must say for its files to be parsed. Each file in `languages` says it for one.

use std::borrow::Cow;
use std::fmt;

use tree_sitter::Node;

use super::definition::{Definition, segments};
use super::layout::Siblings;
use super::role::{Context, Role};

/// A language that is parsed.
#[derive(Clone, Copy)]
pub struct Language {
    /// As the first line of a Markdown code block has it.
    pub(in crate::code) name: &'static str,
    /// In lower case.
    pub(in crate::code) extensions: &'static [&'static str],
    /// Code is followed only between languages that have the same one.
    pub(in crate::code) family: &'static str,
    pub(in crate::code) grammar: fn() -> tree_sitter::Language,
    pub(in crate::code) rules: &'static dyn Rules,
}

/// Lists the definitions in a text, unless that takes too long.
pub type Parse<'a> = dyn FnMut(&str) -> Option<Vec<Definition>> + 'a;

/// The words that start a declaration.
#[derive(Clone, Copy)]
pub struct Keywords {
    pub function: &'static str,
    pub types: &'static [&'static str],
}

impl Keywords {
    pub fn has(self, word: &str) -> bool {
        word == self.function || self.types.contains(&word)
    }
}

/// What a grammar's nodes mean. Only the first two methods must be given.
///
/// The layout rules list what formatters add, remove and respell without changing what the code means.
/// Anything that they do not list counts as a change. Stored digests depend on them, so the layout
/// rules of a released language must never change.
pub trait Rules: Sync {
    /// What the node defines.
    fn role(&self, cx: Context) -> Role;

    /// The kinds of node in which white space is content, such as strings.
    fn literals(&self) -> &'static [&'static str];

    /// The language of this text, if its extension is also used for another.
    fn dialect(&self, _extension: &str, _text: &str) -> Option<Language> {
        None
    }

    /// The file's definitions. `parse` gives those that [`Rules::role`] finds in a text, so that a language
    /// can mend what its grammar gets wrong.
    fn definitions(&self, text: &str, parse: &mut Parse) -> Option<Vec<Definition>> {
        parse(text)
    }

    /// The words by which the declarations that a syntax error hides are found.
    fn keywords(&self) -> Option<Keywords> {
        None
    }

    /// The parts of a qualified name, as the code or a user writes it.
    fn segments(&self, symbol: &str) -> Vec<String> {
        segments(symbol)
    }

    /// The node in which a definition ends, if the grammar puts that outside it.
    fn last_part<'tree>(&self, _definition: Node<'tree>, _text: &str) -> Option<Node<'tree>> {
        None
    }

    /// False if the language is parsed for its layout alone.
    fn has_definitions(&self) -> bool {
        true
    }

    /// Whether a definition can stand beside another of its name, instead of replacing it.
    fn has_overloads(&self) -> bool {
        false
    }

    /// Whether a member is always reached through something, as in `self.name`, so that a bare `name` is another thing.
    fn needs_receiver(&self) -> bool {
        false
    }

    /// Whether a node of this kind belongs to the definition that follows it, as a decorator does.
    fn is_attribute(&self, _kind: &str) -> bool {
        false
    }

    /// Layout: whether indentation decides which block a statement is in.
    fn is_indentation_sensitive(&self) -> bool {
        false
    }

    /// Layout: whether the indentation of such a node says which statement it belongs to.
    fn is_indented_clause(&self, _kind: &str) -> bool {
        false
    }

    /// Layout: whether white space alone can decide that there is such a node, as in `f -1` and `f - 1`.
    fn depends_on_spacing(&self, _node: Node) -> bool {
        false
    }

    /// Layout: whether the siblings are statements that a line end can separate.
    fn lists_statements(&self, _siblings: &Siblings) -> bool {
        false
    }

    /// Layout: whether their parent means the same without the brackets among the siblings.
    fn has_optional_brackets(&self, _siblings: &Siblings) -> bool {
        false
    }

    /// Layout: whether a comma may follow the last of the siblings.
    fn allows_trailing_comma(&self, _siblings: &Siblings) -> bool {
        false
    }

    /// Layout: whether the sibling at `index` can be left out for any other reason.
    fn is_optional(&self, _siblings: &Siblings, _index: usize) -> bool {
        false
    }

    /// Layout: one spelling for all the ways of writing a token that formatters turn into each other.
    fn spelling<'a>(&self, _kind: &str, text: &'a str) -> Cow<'a, str> {
        text.into()
    }

    /// Layout: the name in a literal that means the same without its quotes.
    fn unquoted<'a>(&self, _literal: Node, _parent: &str, _spelling: &'a str) -> Option<&'a str> {
        None
    }

    /// The highlighting class of a named node, where the rules that all grammars share give none or a wrong one.
    fn highlight(&self, _kind: &str) -> Option<&'static str> {
        None
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
