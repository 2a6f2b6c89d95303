//! Results laid out for a person.
//!
//! Every layout works from the JSON that a program would get, and takes a missing key as empty. A
//! command without a layout of its own gets the generic one.

mod generic;
mod knowledge;
mod markdown;
mod page;
mod records;
mod survey;
#[cfg(test)]
mod tests;
mod tone;
mod value;
mod warnings;
mod writes;

use page::{Page, plain, span};
use serde_json::Value;

/// What is being written to.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub colour: bool,
}

pub fn result(tool: &str, result: &Value, screen: Screen) -> String {
    let layout = match tool {
        "kb_query" => records::hits,
        "kb_list" => records::list,
        "kb_show" => records::show,
        "kb_load" => records::load,
        "kb_trace" => records::trace,
        "kb_log" => records::log,
        "kb_validate" => records::problems,
        "kb_types" => records::types,
        "kb_write" | "kb_write_decision" | "kb_no_decision" => writes::written,
        "kb_status" => writes::status,
        "kb_supersede" => writes::superseded,
        "kb_answer" => writes::answered,
        "kb_verify" => writes::verified,
        "commit_phase_gate" => writes::committed,
        "import_adr" => records::import,
        "search" => knowledge::hits,
        "describe_locus" => knowledge::locus,
        "get_brief" => knowledge::brief,
        "get_next_steps" => survey::steps,
        "get_survey" => survey::listing,
        "review" => survey::review,
        _ => generic::result,
    };
    let mut page = Page::new(screen);
    layout(&mut page, result);
    if let Some(cursor) = result["next_cursor"].as_str() {
        page.gap();
        page.say([
            span(tone::DIM, "There is more: repeat with "),
            span(tone::NAME, format!("--cursor {cursor}")),
        ]);
    }
    page.finish()
}

/// A result that is text. The listings in markdown are laid out; the rest is shown as it is.
pub fn text(tool: &str, text: &str, screen: Screen) -> String {
    let mut page = Page::new(screen);
    match tool {
        "kb_catalog" | "kb_index" | "kb_pack" => markdown::write_listing(&mut page, text),
        _ => return crate::format::escape::terminal(text).into_owned(),
    }
    page.finish()
}

/// An error, hint or note, hanging from its label.
pub fn diagnostic(label: &str, text: &str, screen: Screen) -> String {
    let style = match label {
        "hint" => tone::NAME,
        "note" => tone::CAUTION,
        _ => tone::BAD,
    };
    let mut page = Page::new(screen);
    page.say([span(style.bold(), format!("{label}: ")), plain(text)]);
    page.finish()
}
