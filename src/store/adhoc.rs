//! A user's own query: one read-only statement, under an authorizer, a deadline and size limits.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rusqlite::backup::Backup;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ffi};
use serde_json::Value;

use super::{Store, open};
use crate::model::limits::MAX_INPUT_BYTES;
use crate::model::{Code, Error, Result};

const DEADLINE: Duration = Duration::from_secs(5);
const MAX_COLUMNS: i32 = 100;
const MAX_RESULT_BYTES: usize = 64 << 20;

/// Pragmas that only describe the schema.
const DESCRIBING_PRAGMAS: [&str; 5] = ["table_info", "table_xinfo", "table_list", "index_list", "index_info"];

pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// Whether the query had more rows than were read.
    pub is_cut: bool,
}

impl Store {
    /// Runs `sql` on a connection of its own, so that its limits end with it.
    pub fn run_query(&self, sql: &str, max_rows: usize) -> Result<Table> {
        let path = self.conn.path().filter(|path| !path.is_empty()).map(Path::new);
        let readers = path.map(open::readers_lock).unwrap_or_default();
        let mut conn = match path {
            Some(path) => open::connect_read_only(path)?,
            None => {
                let mut copy = Connection::open_in_memory()?;
                Backup::new(&self.conn, &mut copy)?.step(-1)?;
                copy
            }
        };
        let deadline = Instant::now() + DEADLINE;
        conn.set_limit(Limit::SQLITE_LIMIT_LENGTH, 2 * MAX_INPUT_BYTES as i32)?;
        conn.set_limit(Limit::SQLITE_LIMIT_COLUMN, MAX_COLUMNS)?;
        conn.authorizer(Some(authorize))?;
        conn.progress_handler(200, Some(move || Instant::now() > deadline))?;
        // The handler is not called inside one long function call, so the wait has a deadline too.
        let (sql, (sender, table)) = (sql.to_owned(), mpsc::channel());
        let read = move || {
            readers.acquire();
            let table = read_table(&conn, &sql, max_rows);
            drop(conn);
            readers.release();
            sender.send(table)
        };
        std::thread::Builder::new().spawn(read).map_err(Error::internal)?;
        let interrupted = || rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_INTERRUPT), None);
        table.recv_timeout(DEADLINE).unwrap_or_else(|_| Err(interrupted())).map_err(explain)
    }
}

fn read_table(conn: &Connection, sql: &str, max_rows: usize) -> rusqlite::Result<Table> {
    let mut statement = conn.prepare(sql)?;
    if statement.column_count() == 0 || !statement.readonly() {
        return Err(rusqlite::Error::InvalidQuery);
    }
    let mut columns: Vec<String> = Vec::new();
    for (index, name) in statement.column_names().enumerate() {
        let mut name = name.to_owned();
        while columns.contains(&name) {
            name = format!("{name}:{}", index + 1);
        }
        columns.push(name);
    }
    let (mut table, mut bytes) = (Table { columns, rows: Vec::new(), is_cut: false }, 0);
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let cells: Vec<ValueRef> =
            (0..table.columns.len()).map(|index| row.get_ref(index)).collect::<rusqlite::Result<_>>()?;
        bytes += cells.iter().map(size_as_json).sum::<usize>();
        if table.rows.len() == max_rows || bytes > MAX_RESULT_BYTES {
            table.is_cut = true;
            break;
        }
        table.rows.push(cells.into_iter().map(to_json).collect());
    }
    Ok(table)
}

fn authorize(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => Authorization::Allow,
        // FTS5 asks for `data_version` itself.
        AuthAction::Pragma { pragma_name: "data_version", pragma_value: None } => Authorization::Allow,
        AuthAction::Pragma { pragma_name, .. } if DESCRIBING_PRAGMAS.contains(&pragma_name) => {
            Authorization::Allow
        }
        _ => Authorization::Deny,
    }
}

fn size_as_json(cell: &ValueRef) -> usize {
    size_of::<Value>()
        + match cell {
            ValueRef::Text(text) => text.len(),
            ValueRef::Blob(bytes) => 2 * bytes.len(),
            _ => 0,
        }
}

fn to_json(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => hex::encode(bytes).into(),
    }
}

fn explain(cause: rusqlite::Error) -> Error {
    use rusqlite::ErrorCode::{AuthorizationForStatementDenied, OperationInterrupted};
    let fact = match (cause.sqlite_error_code(), &cause) {
        (Some(OperationInterrupted), _) => {
            format!("the query ran past the limit of {} s", DEADLINE.as_secs())
        }
        (Some(AuthorizationForStatementDenied), _) | (_, rusqlite::Error::InvalidQuery) => {
            "the statement is not a read-only query".to_owned()
        }
        (_, rusqlite::Error::MultipleStatement) => "there is more than one statement".to_owned(),
        _ => format!("SQLite refused the query: {cause}"),
    };
    let hint = "Give one SELECT over the views records_current, finding_state_current, file_standing, \
                claims_current, evidence_current, concern_coverage and event_log.";
    Error::new(Code::SqlRefused, fact, hint)
}
