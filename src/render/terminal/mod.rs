//! Outputs laid out for a person at a terminal.

pub mod fields;
pub mod markdown;
pub mod printer;
pub mod style;
pub mod value;
pub mod warnings;

pub use printer::{Printer, Screen, Span, dim, name, plain, spaced, span, word};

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
