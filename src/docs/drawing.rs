//! Reads a tree of files as `tree` draws it.

use super::selection::file_name;

const BRANCHES: [char; 2] = ['├', '└'];

pub fn is_drawn(line: &str) -> bool {
    line.contains(BRANCHES) || line.contains('│')
}

/// The name of the folder that the last of `lines` draws `mention` in. `None` at the top of a drawing, and in
/// one that is not of files.
pub fn folder_of<'l>(mention: &str, lines: &'l [String]) -> Option<&'l str> {
    let (line, above) = lines.split_last()?;
    let (depth, _) = entry(line).filter(|(_, name)| name.starts_with(mention))?;
    let mut entries = above.iter().rev().take_while(|line| is_drawn(line)).filter_map(|line| entry(line));
    let (_, folder) = entries.find(|(other, _)| *other < depth)?;
    let folder = match folder.split_once(' ') {
        Some((name, _remark)) => name.strip_suffix('/')?,
        None => folder.trim_end_matches('/'),
    };
    Some(file_name(folder))
}

/// The column of a line's branch, and the text after it.
fn entry(line: &str) -> Option<(usize, &str)> {
    let (indent, rest) = line.split_once(BRANCHES)?;
    Some((indent.chars().count(), rest.trim_start_matches('─').trim()))
}
