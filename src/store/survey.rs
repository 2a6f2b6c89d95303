//! The survey's derived tables.

use rusqlite::Connection;

use crate::model::{Entity, Kind, Result};

/// Every table that [`project`] fills. None holds a row number, so that a rebuild compares equal.
pub const TABLES: &[&str] = &[];

/// Replaces the rows of one entity. `None` if it is gone.
pub fn project(_conn: &Connection, _kind: Kind, _id: &str, _entity: Option<&Entity>) -> Result<()> {
    Ok(())
}
