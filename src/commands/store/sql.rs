use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::commands::{Command, Context, Group, Paging, Reply, Spec, Stdin, Surface};
use crate::format::table;
use crate::model::Result;

/// The most rows that one call reads.
const MAX_ROWS: usize = 1_000_000;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Table,
    Csv,
}

#[derive(Deserialize, JsonSchema)]
pub struct Sql {
    /// One SELECT statement.
    sql: String,
    format: Option<Format>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Sql {
    type Output = Reply;

    const SPEC: Spec = Spec {
        tool: "run_sql",
        verb: "run-sql",
        short_forms: &["sql"],
        group: Group::Ask,
        summary: "Run one read-only SQL query.",
        guidance: "Views: records_current, finding_state_current, file_standing, claims_current, \
                   evidence_current, concern_coverage, event_log. They do not show live drift.",
        example: "fieldbook sql \"SELECT standing, count(*) AS n FROM records_current GROUP BY 1\"",
        positionals: &["sql"],
        stdin: Stdin::Arguments,
        ..Spec::READ
    };

    fn run(self, cx: &Context) -> Result<Reply> {
        let found = cx.base()?.store().run_query(&self.sql, MAX_ROWS)?;
        if found.is_cut {
            let read = found.rows.len();
            cx.note(format!(
                "Only the first {read} rows were read (the limits are {MAX_ROWS} rows and 64 MiB)."
            ));
        }
        let columns = found.columns;
        let object = |row: Vec<Value>| Ok(Value::Object(columns.iter().cloned().zip(row).collect()));
        let page = cx.page(&self.paging, found.rows, object)?;
        let text = match self.format {
            Some(Format::Csv) => Reply::of_text(table::csv(&columns, &page.items)),
            Some(Format::Table) => Reply::of_text(table::aligned(&columns, &page.items)),
            Some(Format::Json) if cx.surface() == Surface::Terminal => {
                Reply::of_text(format!("{:#}\n", Value::from(&*page.items)))
            }
            None if cx.surface() == Surface::Terminal => {
                let text = table::aligned(&columns, &page.items);
                return Ok(page.into_array().with_text(text));
            }
            Some(Format::Json) | None => return Ok(page.into_array()),
        };
        Ok(text.with_notes(page.cut_note()))
    }
}
