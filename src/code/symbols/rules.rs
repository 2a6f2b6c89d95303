//! What each language's syntax nodes define.

use tree_sitter::{Node, Range};

use super::segments;
use crate::code::language::Language;
use crate::code::syntax::text_of;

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
        minor: bool,
        is_function: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Function,
    Item,
    Minor,
}

/// A node with what the rules need to know around it.
#[derive(Clone, Copy)]
struct Site<'a> {
    node: Node<'a>,
    parent: Node<'a>,
    in_function: bool,
    text: &'a str,
}

pub fn role(language: Language, node: Node, parent: Node, in_function: bool, text: &str) -> Role {
    let site = Site { node, parent, in_function, text };
    match language {
        Language::Rust => rust(site),
        Language::TypeScript | Language::Tsx | Language::JavaScript => script(site),
        Language::Python => python(site),
        Language::Go => go(site),
        Language::Java => java(site),
        Language::C | Language::Cpp => c(site),
        Language::Json => Role::Opaque,
    }
}

impl<'a> Site<'a> {
    fn field(self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'a>> {
        self.node.children_by_field_name(name, &mut self.node.walk()).filter(Node::is_named).collect()
    }

    fn path(self, name: Node) -> Vec<String> {
        segments(text_of(name, self.text))
    }

    fn defines(self, sort: Sort, names: impl IntoIterator<Item = Node<'a>>) -> Role {
        defines(sort, names.into_iter().map(|name| self.path(name)).collect())
    }

    fn named(self, sort: Sort) -> Role {
        self.defines(sort, self.fields("name"))
    }

    /// A wrapper, unless the node groups several definitions.
    fn wraps_one(self, kinds: &[&str]) -> Role {
        let inner =
            self.node.named_children(&mut self.node.walk()).filter(|n| kinds.contains(&n.kind())).count();
        if inner == 1 { Role::Wrapper } else { Role::Nothing }
    }
}

fn defines(sort: Sort, mut names: Vec<Vec<String>>) -> Role {
    names.retain(|name| !name.is_empty());
    match names.is_empty() {
        true => Role::Nothing,
        false => Role::Defines { names, minor: sort == Sort::Minor, is_function: sort == Sort::Function },
    }
}

fn rust(site: Site) -> Role {
    match site.node.kind() {
        "function_item" | "function_signature_item" => site.named(Sort::Function),
        "mod_item" if site.field("body").is_none() => site.named(Sort::Minor),
        "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" | "associated_type"
        | "const_item" | "static_item" | "mod_item" | "macro_definition" => site.named(Sort::Item),
        "field_declaration" | "enum_variant" => site.named(Sort::Minor),
        "impl_item" => {
            let name = |field| {
                let path = site.path(site.field(field)?);
                Some(path.last()?.split_whitespace().last()?.to_owned())
            };
            Role::Scope(["type", "trait"].into_iter().filter_map(name).collect())
        }
        "token_tree" if site.parent.kind() == "macro_invocation" && !site.in_function => {
            items_in_macro(site.node).map_or(Role::Opaque, Role::Embeds)
        }
        "token_tree" | "use_declaration" | "attribute_item" | "parameters" => Role::Opaque,
        _ => Role::Nothing,
    }
}

/// What stands between a macro's brackets, if it looks like items.
fn items_in_macro(input: Node) -> Option<Range> {
    let tokens: Vec<Node> = input.children(&mut input.walk()).collect();
    let starts_item = |token: &Node| {
        matches!(
            token.kind(),
            "fn" | "struct" | "enum" | "trait" | "impl" | "mod" | "const" | "static" | "type"
        )
    };
    let (open, close) = (tokens.first()?, tokens.last()?);
    tokens.iter().any(starts_item).then(|| Range {
        start_byte: open.end_byte(),
        end_byte: close.start_byte(),
        start_point: open.end_position(),
        end_point: close.start_position(),
    })
}

fn script(site: Site) -> Role {
    // In `open = function open() {}` the assignment has defined the name already.
    let has_own_name = || {
        let given = ["left", "name", "key"].iter().find_map(|field| site.parent.child_by_field_name(field));
        site.field("name")
            .is_some_and(|own| given.and_then(|given| site.path(given).pop()) != site.path(own).pop())
    };
    let is_import =
        || site.field("value").is_some_and(|value| text_of(value, site.text).starts_with("require("));
    let holds_callable = |field| site.field(field).is_some_and(is_callable);
    match site.node.kind() {
        "export_statement" | "ambient_declaration" => Role::Wrapper,
        "lexical_declaration" | "variable_declaration" => site.wraps_one(&["variable_declarator"]),
        "function_declaration" | "generator_function_declaration" | "method_definition" => {
            site.named(Sort::Function)
        }
        "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "type_alias_declaration"
        | "internal_module"
        | "module" => site.named(Sort::Item),
        "function_signature"
        | "method_signature"
        | "abstract_method_signature"
        | "property_signature"
        | "enum_assignment" => site.named(Sort::Minor),
        "property_identifier" if site.parent.kind() == "enum_body" => site.defines(Sort::Minor, [site.node]),
        "public_field_definition" => site.named(Sort::Item),
        "field_definition" => site.defines(Sort::Item, site.field("property")),
        "variable_declarator" if is_import() => Role::Opaque,
        "variable_declarator" if !site.in_function || holds_callable("value") => {
            site.defines(Sort::Item, site.field("name").filter(|name| name.kind() == "identifier"))
        }
        "pair" if holds_callable("value") => site.defines(Sort::Function, site.field("key")),
        "assignment_expression" if site.parent.kind() == "expression_statement" => assignment(site),
        "function_expression" | "class" if has_own_name() => site.named(Sort::Function),
        "arrow_function" | "function_expression" | "generator_function" | "for_statement" => Role::Body,
        "formal_parameters" | "type_annotation" | "import_statement" => Role::Opaque,
        _ => Role::Nothing,
    }
}

fn is_callable(value: Node) -> bool {
    matches!(value.kind(), "arrow_function" | "function_expression" | "generator_function" | "class")
}

/// `Box.prototype.open = function () {}`, `exports.LIMIT = 3`, and chains of them.
fn assignment(site: Site) -> Role {
    let (mut value, mut names) = (site.node, Vec::new());
    while value.kind() == "assignment_expression"
        && let Some(right) = value.child_by_field_name("right")
    {
        let left = value.child_by_field_name("left").filter(|left| left.kind() != "subscript_expression");
        names.extend(left.map(|left| site.path(left)));
        value = right;
    }
    let is_export = names.iter().flatten().any(|part| part == "exports");
    for name in &mut names {
        name.retain(|part| !matches!(part.as_str(), "module" | "exports" | "prototype" | "this"));
    }
    match (is_callable(value), is_export) {
        (true, _) => defines(Sort::Function, names),
        (false, true) => defines(Sort::Minor, names),
        (false, false) => Role::Nothing,
    }
}

fn python(site: Site) -> Role {
    match site.node.kind() {
        "decorated_definition" => Role::Wrapper,
        "function_definition" => {
            let is_overload =
                |node: Node| node.kind() == "decorator" && text_of(node, site.text).ends_with("overload");
            let is_stub = site.parent.kind() == "decorated_definition"
                && site.parent.named_children(&mut site.parent.walk()).any(is_overload);
            site.named(if is_stub { Sort::Minor } else { Sort::Function })
        }
        "class_definition" => site.named(Sort::Item),
        "type_alias_statement" => site.defines(Sort::Item, site.field("left")),
        "assignment" if !site.in_function => match site.field("left") {
            Some(left) if left.kind() == "identifier" => site.defines(Sort::Minor, [left]),
            Some(left) if left.kind() == "pattern_list" => {
                site.defines(Sort::Minor, left.named_children(&mut left.walk()))
            }
            _ => Role::Opaque,
        },
        "call" | "string" | "parameters" => Role::Opaque,
        _ => Role::Nothing,
    }
}

fn go(site: Site) -> Role {
    match site.node.kind() {
        "function_declaration" => site.named(Sort::Function),
        "method_declaration" => {
            let receiver =
                site.field("receiver").and_then(|list| list.named_child(0)?.child_by_field_name("type"));
            let name = receiver.into_iter().chain(site.field("name")).flat_map(|part| site.path(part));
            defines(Sort::Function, vec![name.collect()])
        }
        "type_spec" | "type_alias" => site.named(Sort::Item),
        "const_spec" | "var_spec" if !site.in_function => site.named(Sort::Item),
        "field_declaration" | "method_elem" if !site.in_function => site.named(Sort::Minor),
        "func_literal" => Role::Body,
        _ => Role::Nothing,
    }
}

fn java(site: Site) -> Role {
    match site.node.kind() {
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => site.named(Sort::Item),
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => site.named(Sort::Function),
        "field_declaration" | "constant_declaration" => {
            let declarators = site.fields("declarator");
            site.defines(Sort::Minor, declarators.iter().filter_map(|one| one.child_by_field_name("name")))
        }
        "enum_constant" => site.named(Sort::Minor),
        _ => Role::Nothing,
    }
}

fn c(site: Site) -> Role {
    let declared = || site.fields("declarator").into_iter().filter_map(declared_name);
    match site.node.kind() {
        "template_declaration" => Role::Wrapper,
        "template_parameter_list" | "parameter_list" | "friend_declaration" => Role::Opaque,
        "function_definition" => site.defines(Sort::Function, declared()),
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            match site.field("body") {
                Some(_) => site.named(Sort::Item),
                None => Role::Nothing,
            }
        }
        "preproc_def" | "preproc_function_def" | "alias_declaration" | "concept_definition" => {
            site.named(Sort::Item)
        }
        "namespace_definition" | "enumerator" => site.named(Sort::Minor),
        "type_definition" => {
            let has_body = site.field("type").is_some_and(|of| of.child_by_field_name("body").is_some());
            site.defines(if has_body { Sort::Item } else { Sort::Minor }, declared())
        }
        "declaration" | "field_declaration" if !site.in_function => {
            let has_value = site.fields("declarator").iter().any(|one| one.kind() == "init_declarator");
            site.defines(if has_value { Sort::Item } else { Sort::Minor }, declared())
        }
        _ => Role::Nothing,
    }
}

/// The name inside a declarator such as `*(*name[3])(int)`.
fn declared_name(mut node: Node) -> Option<Node> {
    while node.kind().ends_with("declarator") {
        node = node.child_by_field_name("declarator").or_else(|| node.named_child(0))?;
    }
    Some(node)
}
