//! Outputs laid out for a person at a terminal.

mod answers;
pub mod docs;
pub mod fields;
mod import;
pub mod markdown;
pub mod next_steps;
pub mod printer;
pub mod record_writes;
pub mod records;
pub mod search;
pub mod style;
mod survey_import;
mod survey_items;
#[cfg(test)]
mod tests;
pub(super) mod value;
pub mod warnings;
mod words;

pub use printer::{Printer, Screen, Span, dim, inline, name, plain, spaced, span, word};
pub use words::{actor, counted, joined, time};

/// An error, hint or note, hanging from its label.
pub fn diagnostic(label: &str, text: &str, screen: Screen) -> String {
    let style = match label {
        "hint" => style::NAME,
        "note" => style::CAUTION,
        _ => style::BAD,
    };
    let mut out = Printer::new(screen);
    out.paragraph([span(style.bold(), format!("{label}: ")), plain(text)]);
    out.finish()
}
