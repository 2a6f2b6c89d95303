use schemars::JsonSchema;
use serde::Deserialize;

use crate::commands::{Command, Context, Group, Paging, Spec, Stdin};
use crate::model::Result;
use crate::render::rows::{Format, Rows};

/// The most rows that one call reads.
const MAX_ROWS: usize = 1_000_000;

#[derive(Deserialize, JsonSchema)]
pub struct Sql {
    /// One SELECT statement.
    sql: String,
    format: Option<Format>,
    #[serde(flatten)]
    paging: Paging,
}

impl Command for Sql {
    type Output = Rows;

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

    fn run(self, cx: &Context) -> Result<Rows> {
        let found = cx.base()?.store().run_query(&self.sql, MAX_ROWS)?;
        if found.is_cut {
            let read = found.rows.len();
            cx.note(format!(
                "Only the first {read} rows were read (the limits are {MAX_ROWS} rows and 64 MiB)."
            ));
        }
        let columns = found.columns;
        let page = cx.page(&self.paging, found.rows, |row| Ok(columns.iter().cloned().zip(row).collect()))?;
        Ok(Rows { columns, page, format: self.format })
    }
}
