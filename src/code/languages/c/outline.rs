//! Lists the definitions of C and C++. Functions, types and namespaces come from their braces. All else
//! comes from the grammar, which is given the text without what could mislead it.

use std::collections::HashMap;
use std::ops::Range;

use super::scanner;
use crate::code::syntax::definition::{Definition, Extent};
use crate::code::syntax::language::Parse;

pub fn definitions(text: &str, parse: &mut Parse) -> Option<Vec<Definition>> {
    let by_grammar = parse(text)?;
    let Some(scan) = scanner::scan(text) else { return Some(by_grammar) };
    let lines: Vec<&str> = text.lines().collect();
    let mut found = parse(&blanked(text, &scan.consumed))?;
    for declaration in &mut found {
        qualify(declaration, &scan.containers);
        // A macro in a declaration is a syntax error, but leaves no doubt about where it ends.
        let line = |number: usize| lines.get(number - 1).map_or("", |line| line.trim());
        if line(declaration.lines.start).starts_with('#') || line(declaration.lines.end).contains(';') {
            declaration.extent = Extent::Parsed;
        }
    }
    // Where the two agree on a type, the grammar's name has that of a `typedef` in it too.
    let containers = by_name(&scan.containers);
    found.retain(|one| {
        namesakes(&containers, one).all(|known| {
            known.lines == one.lines
                || known.lines.start != one.lines.start && known.lines.end != one.lines.end
        })
    });
    let declared = by_name(&found);
    let missed =
        scan.containers.iter().filter(|one| namesakes(&declared, one).all(|known| known.lines != one.lines));
    let functions = by_name(&scan.functions);
    let is_local = |one: &&Definition| {
        let mut holders = one.qualified.rsplit("::").skip(1).filter_map(|name| functions.get(name)).flatten();
        holders.any(|function| {
            function.lines.contains(one.lines)
                && one.qualified.starts_with(&format!("{}::", function.qualified))
        })
    };
    let all = found.iter().chain(missed).chain(&scan.functions).chain(by_grammar.iter().filter(is_local));
    let known = by_name(&by_grammar);
    let labelled = |one: &Definition| {
        let is_new =
            one.extent == Extent::Parsed && namesakes(&known, one).all(|known| known.lines != one.lines);
        Definition { extent: if is_new { Extent::Recovered } else { one.extent }, ..one.clone() }
    };
    Some(all.map(labelled).collect())
}

/// Puts a declaration in the type or namespace whose braces hold it, unless the grammar has.
fn qualify(declaration: &mut Definition, containers: &[Definition]) {
    let holds = |outer: &&Definition| {
        outer.lines.contains(declaration.lines) && outer.lines.start < declaration.lines.start
    };
    let Some(holder) = containers.iter().find(holds) else { return };
    let mut names = declaration.qualified.split("::");
    if !holder.qualified.split("::").all(|name| names.any(|own| own == name)) {
        let inside = declaration.qualified.split_once(&format!("{}::", holder.name()));
        declaration.qualified =
            format!("{}::{}", holder.qualified, inside.map_or(declaration.name(), |(_, inside)| inside));
    }
}

/// The text with spaces in place of these bytes, line ends aside.
fn blanked(text: &str, ranges: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        bytes[range.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

type ByName<'a> = HashMap<&'a str, Vec<&'a Definition>>;

fn by_name(definitions: &[Definition]) -> ByName<'_> {
    let mut by_name = ByName::new();
    definitions.iter().for_each(|found| by_name.entry(found.name()).or_default().push(found));
    by_name
}

fn namesakes<'a>(known: &'a ByName, of: &Definition) -> impl Iterator<Item = &'a Definition> + use<'a> {
    known.get(of.name()).map_or(&[][..], Vec::as_slice).iter().copied()
}
