//! Keeps the context block in a file of agent instructions, for hosts that have no start-up hook.

use std::path::Path;

use super::user_file;
use crate::format::managed_block::{self, RECORDS, STRAUSS_RECORDS, StrayMarker};
use crate::model::Result;

/// Makes the file at `path` hold `block`, or no block if that is empty, and says what that took.
pub fn sync(path: &Path, block: &str) -> Result<&'static str> {
    let old = user_file::read(path)?;
    let (new, action) = merge(old.as_deref(), block).map_err(|stray| user_file::unreadable(path, stray))?;
    if new == old.unwrap_or_default() {
        return Ok("unchanged");
    }
    user_file::replace(path, &new).map(|()| action)
}

fn merge(old: Option<&str>, block: &str) -> Result<(String, &'static str), StrayMarker> {
    let text = old.unwrap_or_default();
    let has = |marker| managed_block::find(text, marker).map(|found| found.is_some());
    let marker = if !has(RECORDS)? && has(STRAUSS_RECORDS)? { STRAUSS_RECORDS } else { RECORDS };
    if block.is_empty() {
        return Ok((managed_block::remove(text, marker)?, "removed"));
    }
    let action = match old {
        None => "created",
        Some(_) if has(marker)? => "replaced",
        Some(_) => "appended",
    };
    // A record may quote any marker, such as the guide's, and must not thereby make one.
    Ok((managed_block::put(text, marker, &block.replace("<!--", "&lt;!--"))?, action))
}
