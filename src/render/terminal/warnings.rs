//! Warnings as sentences.

use super::printer::{Printer, span};
use super::style::{BAD, CAUTION};
use super::value::{label, line};
use super::{joined, time};
use crate::format::escape;
use crate::model::{Side, Warning};
use crate::search;

/// One line for each warning that says more than the standing beside it does.
pub fn write(out: &mut Printer, warnings: &[Warning]) {
    for warning in warnings.iter().filter(|warning| !warning.is_routine()) {
        let mut lines = vec![escape::one_line(&warning.sentence()).into_owned()];
        if let Warning::Contested { sides } = warning {
            lines.extend(sides.iter().map(side));
        }
        let style = if warning.is_severe() { BAD } else { CAUTION };
        out.item(&span(style, "! "), [span(style, lines.join("\n"))]);
    }
}

fn side(side: &Side) -> String {
    let values = side.values.iter().map(|(key, value)| {
        let value = search::opening(&line(value));
        format!("{} = {value}", label(Side::field_name(key)))
    });
    let author = format!("{} by {}", side.event, side.by);
    format!("{}, {}: {}", escape::one_line(&author), time(&side.at), joined(values, "; "))
}
