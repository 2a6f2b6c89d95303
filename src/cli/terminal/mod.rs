//! Results laid out for a person.
//!
//! Every layout works from the JSON that a program would get, and takes a missing key as empty. A
//! command without a layout of its own gets the generic one.

mod knowledge;
mod records;
mod survey;

use serde_json::Value;

use crate::render::terminal::{Printer, Screen, fields};

pub fn result(tool: &str, result: &Value, screen: Screen) -> String {
    let layout = match tool {
        "kb_query" => records::hits,
        "search" => knowledge::hits,
        "review" => survey::review,
        _ => fields::result,
    };
    let mut out = Printer::new(screen);
    layout(&mut out, result);
    out.more(result["next_cursor"].as_str());
    out.finish()
}
