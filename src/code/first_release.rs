//! Shares a log with the first release, which parsed fewer languages, read no keys, and was misled by C's macros.
//!
//! What it stored as a definition may be only a part of one, or a call. And it cannot find every
//! definition that is stored now.

use super::languages::family;
use super::source::Source;
use super::syntax::definition::{Definition, Extent};
use super::unparsed;
use crate::model::cited::{Cited, Marks};

/// The families of languages whose definitions are found just as they were.
const UNCHANGED: [&str; 5] = ["go", "java", "javascript", "python", "rust"];

fn is_unchanged(path: &str) -> bool {
    family(path).is_some_and(|family| UNCHANGED.contains(&family))
}

/// Whether the citation is of a definition whose lines the first release may have got wrong.
pub fn may_be_misplaced(cited: &Cited) -> bool {
    cited.marks.as_ref().is_some_and(|marks| marks.definition && marks.revision == 0)
        && !is_unchanged(&cited.file_path)
}

/// Tells new marks of a definition from those of the first release. If that would look for the definition
/// at other lines, it is made to say that it cannot read them, instead of giving a wrong verdict.
pub fn label(marks: &mut Marks, source: &Source, definition: &Definition) {
    if is_unchanged(source.path()) {
        return;
    }
    marks.revision = 1;
    let would_be_found = match family(source.path()) {
        Some("c") => definition.extent != Extent::Recovered,
        _ => unparsed::occurrences(source, &definition.qualified, |_| true)
            .iter()
            .any(|guess| guess.lines == definition.lines),
    };
    if !would_be_found {
        marks.lines.insert_str(0, Marks::LATER_RULES);
    }
}
