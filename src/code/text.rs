//! Words, lines and paths, in any language.

use super::digest::{ShortHash, short_hash};

/// The hash of a line without its spaces, quotes and separators, unless it is blank.
pub fn line_key(line: &[u8], scratch: &mut Vec<u8>) -> Option<ShortHash> {
    let line = line.trim_ascii();
    scratch.clear();
    scratch.extend(line.iter().filter(|byte| !matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b',' | b';')));
    (!line.is_empty()).then(|| short_hash(scratch))
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !is_word_byte(*byte)).filter(|word| !word.is_empty())
}

/// Git's own test: a NUL near the start.
pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some()
}

/// Text with CRLF turned to LF, so that clones agree whatever their `core.autocrlf`.
pub fn with_lf(bytes: Vec<u8>) -> Vec<u8> {
    if memchr::memchr(b'\r', &bytes).is_none() || is_binary(&bytes) {
        return bytes;
    }
    let is_kept = |(at, byte): &(usize, &u8)| **byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect()
}

/// The width in bytes of the white space that starts a line.
pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether the line starts as a comment does in some common language.
pub fn is_comment_line(line: &str) -> bool {
    ["#", "//", "--", "/*", "* ", "*/", ";"].iter().any(|mark| line.trim_start().starts_with(mark))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}
