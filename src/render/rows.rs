//! The result of an SQL query: as JSON, as CSV, or as columns for reading.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

use super::terminal::Printer;
use super::{Output, Page};
use crate::format::escape;

/// A longer cell is printed whole, but does not widen its column.
const WIDEST_COLUMN: usize = 60;

/// Values by the name of their column.
type Row = Map<String, Value>;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Json,
    Table,
    Csv,
}

/// One object for each row. With the format `table` or `csv` there is text instead.
#[derive(JsonSchema)]
#[schemars(with = "Vec<Row>")]
pub struct Rows {
    pub columns: Vec<String>,
    pub page: Page<Row>,
    /// Without one, a person gets a table and a program JSON.
    pub format: Option<Format>,
}

impl Serialize for Rows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.page.items.serialize(serializer)
    }
}

impl Output for Rows {
    fn terminal(&self, out: &mut Printer) {
        let rows = &self.page.items;
        out.preformatted(&match self.format {
            Some(Format::Json) => escape::json_for_terminal(&format!("{:#}", serde_json::json!(rows))),
            Some(Format::Csv) => csv(&self.columns, rows),
            Some(Format::Table) | None => aligned(&self.columns, rows),
        });
    }

    fn text(&self) -> Option<String> {
        match self.format? {
            Format::Json => None,
            Format::Table => Some(aligned(&self.columns, &self.page.items)),
            Format::Csv => Some(csv(&self.columns, &self.page.items)),
        }
    }

    fn has_json(&self) -> bool {
        matches!(self.format, Some(Format::Json) | None)
    }

    fn notes(&self) -> Vec<String> {
        self.page.cut_note().into_iter().collect()
    }
}

fn plain(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Text that a spreadsheet would run as a formula is marked as text. Numbers stay numbers.
fn csv(columns: &[String], rows: &[Row]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let cell =
        |cell: &Value| cell.as_str().map_or_else(|| plain(cell), |text| escape::csv_cell(text).into_owned());
    // Writing to memory cannot fail.
    let _ = writer.write_record(columns.iter().map(|name| escape::csv_cell(name).into_owned()));
    for row in rows {
        let _ = writer.write_record(columns.iter().map(|name| cell(&row[name])));
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// One line for each row, under a ruled heading.
fn aligned(columns: &[String], rows: &[Row]) -> String {
    let safe = |text: &str| escape::terminal(&escape::one_line(text)).into_owned();
    let heading: Vec<String> = columns.iter().map(|name| safe(name)).collect();
    let body: Vec<Vec<String>> =
        rows.iter().map(|row| columns.iter().map(|name| safe(&plain(&row[name]))).collect()).collect();
    let width =
        |column: usize| body.iter().chain([&heading]).map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns.len()).map(|column| width(column).min(WIDEST_COLUMN)).collect();
    let rule: Vec<String> = widths.iter().map(|width| "-".repeat(*width)).collect();
    let line = |row: &Vec<String>| {
        let padded = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())))
        };
        format!("{}\n", row.iter().zip(&widths).map(padded).collect::<Vec<_>>().join("  ").trim_end())
    };
    [&heading, &rule].into_iter().chain(&body).map(line).collect()
}
