//! Rows of JSON objects as CSV, or as columns for reading.

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::escape;

/// A longer cell is printed whole, but does not widen its column.
const WIDEST_COLUMN: usize = 60;

fn plain(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Text that a spreadsheet would run as a formula is marked as text. Numbers stay numbers.
pub fn csv(columns: &[String], rows: &[Value]) -> String {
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
pub fn aligned(columns: &[String], rows: &[Value]) -> String {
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
