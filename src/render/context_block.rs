//! The block that starts an agent's conversation. It names bases by relative paths and has no
//! timestamp, so that it can be kept in a committed file.

pub mod ranked;

use super::pack;
use crate::format::escape::one_line;
use crate::knowledge::records::context::{Content, Excerpt, Limits, Size};

const HEADING: &str = "## Project memory (Fieldbook)\n\n";

const HOW_TO_READ: &str = "Read records through Fieldbook, not from their files: only it says whether one \
still holds. `kb_query` finds a record by its wording, `kb_pack` gives one with its neighbours, `kb_catalog` \
lists them all, and `describe_locus` says what is known about a path. In a shell these are `fieldbook \
query`, `pack`, `catalog` and `why`.";

/// How many bases an overview names before it only counts the rest.
const BASES_NAMED: usize = 20;

/// Empty unless there is an `opening`.
pub fn without_base(opening: &str) -> String {
    if opening.is_empty() { String::new() } else { format!("{HEADING}{}\n", opening.trim_end()) }
}

/// The fullest block that fits: as pinned, else as indexes, else only the sizes.
pub fn block(opening: &str, excerpts: &[Excerpt], limits: Limits) -> String {
    let fitting = |allows_whole: bool| {
        let forms = excerpts.iter().map(|Excerpt { size, whole, index }| {
            Some((size, whole.as_ref().filter(|_| allows_whole).or(index.as_ref())?))
        });
        let block = render(opening, &forms.collect::<Option<Vec<_>>>()?);
        Some(block).filter(|block| limits.allow(block))
    };
    fitting(true).or_else(|| fitting(false)).unwrap_or_else(|| {
        overview(opening, &excerpts.iter().map(|one| &one.size).collect::<Vec<_>>(), limits.budget)
    })
}

fn render(opening: &str, bases: &[(&Size, &Content)]) -> String {
    let mut text =
        format!("{HEADING}{opening}{HOW_TO_READ}{}\n", naming(bases.iter().map(|(size, _)| *size)));
    for (Size { path, records, .. }, content) in bases {
        let path = one_line(path);
        match content {
            _ if *records == 0 => text.push_str(&format!("\n### {path}: no records yet\n")),
            Content::Whole(whole, stubs) => {
                text.push_str(&format!("\n### {path}: {} in full\n", counted(*records)));
                text.extend(whole.iter().map(|whole| format!("\n#### {}", pack::record(whole))));
                text.extend((!stubs.is_empty()).then_some("\n#### Superseded\n"));
                text.extend(stubs.iter().map(|stub| pack::stub(stub) + "\n"));
            }
            Content::Index(lines) => {
                text.push_str(&format!("\n### {path}: an index of {}\n\n", counted(*records)));
                for (line, warnings) in lines {
                    let marks: String =
                        warnings.iter().map(|warning| format!(" · **{}**", warning.kind())).collect();
                    text.extend([line, &marks, "\n"]);
                }
            }
        }
    }
    text
}

/// What stands in for a block that is over its budget. Part of an index would read as all of it.
fn overview(opening: &str, bases: &[&Size], budget: usize) -> String {
    let mut text = format!(
        "{HEADING}{opening}The records do not fit the {budget} tokens of this block, so none is shown.\n\n"
    );
    for Size { path, records, tokens, .. } in bases.iter().take(BASES_NAMED) {
        text.push_str(&format!(
            "- {}: {}, about {tokens} tokens in full\n",
            one_line(path),
            counted(*records)
        ));
    }
    if bases.len() > BASES_NAMED {
        text.push_str(&format!("- and {} more, which `kb_pins` lists\n", bases.len() - BASES_NAMED));
    }
    format!(
        "{text}\n{HOW_TO_READ} `kb_load` gives a whole base, if it fits.{}\n",
        naming(bases.iter().copied())
    )
}

fn naming<'a>(mut bases: impl Iterator<Item = &'a Size>) -> &'static str {
    if bases.any(|base| !base.is_default) { " Name a base with `bundlePath` (`--bundle`)." } else { "" }
}

fn counted(records: usize) -> String {
    format!("{records} record{}", if records == 1 { "" } else { "s" })
}
