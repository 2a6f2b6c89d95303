//! Results laid out for a person.
//!
//! Every layout works from the JSON that a program would get, and takes a missing key as empty. A
//! command without a layout of its own gets the generic one.

mod knowledge;
mod records;
mod survey;
#[cfg(test)]
mod tests;
mod writes;

use serde_json::Value;

use crate::render::terminal::{Printer, Screen, fields, markdown};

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
        _ => fields::result,
    };
    let mut out = Printer::new(screen);
    layout(&mut out, result);
    out.more(result["next_cursor"].as_str());
    out.finish()
}

/// A result that is text. The listings in markdown are laid out; the rest is shown as it is.
pub fn text(tool: &str, text: &str, screen: Screen) -> String {
    let mut out = Printer::new(screen);
    match tool {
        "kb_catalog" | "kb_index" | "kb_pack" => markdown::write_listing(&mut out, text),
        _ => return crate::format::escape::terminal(text).into_owned(),
    }
    out.finish()
}
