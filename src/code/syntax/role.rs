//! What a syntax node defines: the terms in which a language states its rules.

use tree_sitter::{Node, Range};

use super::node::text_of;

/// What a node means for the list of definitions.
pub enum Role {
    Nothing,
    /// Holds no definitions.
    Opaque,
    /// Holds code that the grammar leaves unparsed, as the input of `cfg_unix! { ... }` is.
    Embeds(Range),
    /// Code that runs, whose variables are local.
    Body,
    /// Belongs to the definition inside it, as `export` does.
    Wrapper,
    /// Qualifies the definitions inside it without being one, as `impl` does.
    Scope(Vec<String>),
    /// Each name is a list of segments.
    Defines {
        names: Vec<Vec<String>>,
        kind: Kind,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Its variables are local.
    Function,
    Item,
    /// A prototype, field or variant, which yields to a full definition of the same name.
    Secondary,
}

/// A node with what the rules need to know around it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub node: Node<'a>,
    pub parent: Node<'a>,
    pub in_function: bool,
    pub text: &'a str,
    /// Splits a name as the language does.
    pub segments: &'a dyn Fn(&str) -> Vec<String>,
}

impl<'a> Context<'a> {
    pub fn field(self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    pub fn fields(self, name: &str) -> Vec<Node<'a>> {
        self.node.children_by_field_name(name, &mut self.node.walk()).filter(Node::is_named).collect()
    }

    /// The same context for a child.
    pub fn at(self, node: Node<'a>) -> Self {
        Self { node, parent: self.node, ..self }
    }

    pub fn children(self, kind: &str) -> Vec<Node<'a>> {
        self.node.children(&mut self.node.walk()).filter(|child| child.kind() == kind).collect()
    }

    pub fn child(self, kind: &str) -> Option<Node<'a>> {
        self.children(kind).into_iter().next()
    }

    /// The segments of the name that a node spells.
    pub fn path(self, name: Node) -> Vec<String> {
        (self.segments)(text_of(name, self.text))
    }

    pub fn defines(self, kind: Kind, names: impl IntoIterator<Item = Node<'a>>) -> Role {
        defines(kind, names.into_iter().map(|name| self.path(name)).collect())
    }

    /// Defines what has a keyword in place of a name, as `init` does.
    pub fn defines_word(self, kind: Kind, word: &str) -> Role {
        defines(kind, vec![vec![word.to_owned()]])
    }

    /// Defines what the node has in its `name` field.
    pub fn named(self, kind: Kind) -> Role {
        self.defines(kind, self.fields("name"))
    }

    /// A wrapper, unless the node groups several definitions.
    pub fn wraps_one(self, kinds: &[&str]) -> Role {
        let inner =
            self.node.named_children(&mut self.node.walk()).filter(|n| kinds.contains(&n.kind())).count();
        if inner == 1 { Role::Wrapper } else { Role::Nothing }
    }
}

pub fn defines(kind: Kind, mut names: Vec<Vec<String>>) -> Role {
    names.retain(|name| !name.is_empty());
    match names.is_empty() {
        true => Role::Nothing,
        false => Role::Defines { names, kind },
    }
}
