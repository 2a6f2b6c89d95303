//! From the bytes that an editor saved to text with LF line ends.

use std::borrow::Cow;

/// Bytes that are neither UTF-8 nor UTF-16, from this line on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotUnicode {
    pub line: usize,
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and with any line ends.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotUnicode> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)?),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)?),
        [1..=0x7F, 0, ..] => Cow::Owned(utf16(bytes, u16::from_le_bytes)?),
        [0, 1..=0x7F, ..] => Cow::Owned(utf16(bytes, u16::from_be_bytes)?),
        _ => Cow::Borrowed(utf8(bytes)?.trim_start_matches('\u{feff}')),
    };
    Ok(if text.contains('\r') { Cow::Owned(with_lf(&text)) } else { text })
}

/// Turns CRLF, and a CR on its own, into LF.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The number, from 1, of the line that follows `before`.
pub fn line_after(before: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', before).count() + 1
}

fn utf8(bytes: &[u8]) -> Result<&str, NotUnicode> {
    str::from_utf8(bytes).map_err(|error| NotUnicode { line: line_after(&bytes[..error.valid_up_to()]) })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, NotUnicode> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| NotUnicode { line: line_after(text.as_bytes()) })?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(NotUnicode { line: line_after(text.as_bytes()) }) }
}
