//! Reads a file that is to be imported.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::model::limits::MAX_INPUT_BYTES;

/// Gives one byte more than the limit of a larger file, or else the reason why it cannot be read. A link is
/// not followed: a cloned folder could point it at any file, and the text would be committed.
pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    if !path.symlink_metadata().is_ok_and(|about| about.is_file()) {
        return Err("it is a link, or no plain file".to_owned());
    }
    let mut bytes = Vec::new();
    let reading =
        fs::File::open(path).and_then(|file| file.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes));
    reading.map(|_| bytes).map_err(|cause| format!("it cannot be read: {cause}"))
}
