//! Names and digests: which ids are allowed, and how new ones are made.

use jiff::Timestamp;
use serde_json::Value;
use sha2::{Digest, Sha256};
use uuid::{Builder, Uuid};

use super::{Error, Result};

/// Folders at the top of a base that hold no records.
pub const RESERVED_FOLDERS: [&str; 3] = ["findings", "survey", "log"];

/// Leaves room for `.md` within the 255 bytes that file systems allow a name.
const MAX_SEGMENT_BYTES: usize = 250;

/// Whether `<id>.md` is a contained, unreserved path inside a base.
pub fn is_record_id(id: &str) -> bool {
    let plain = |segment: &str| {
        (1..=MAX_SEGMENT_BYTES).contains(&segment.len())
            && !segment.starts_with('.')
            && !segment.chars().any(|c| c == '\\' || c.is_control())
    };
    let is_any = |name: &str, of: &[&str]| of.iter().any(|other| name.eq_ignore_ascii_case(other));
    let name = id.rsplit('/').next().unwrap_or(id);
    id.len() <= 1000
        && id.split('/').all(plain)
        && !is_any(name, &["index", "log"])
        && !id.split_once('/').is_some_and(|(top, _)| is_any(top, &RESERVED_FOLDERS))
}

/// Whether `slug` is lower-case words joined by single hyphens.
pub fn is_slug(slug: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    slug.len() <= 200 && slug.split('-').all(is_word)
}

/// The nearest slug to any text; empty if it has no ASCII letter or digit.
pub fn slugify(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    use unicode_normalization::char::is_combining_mark;
    let plain: String = text.nfkd().filter(|c| !is_combining_mark(*c)).take(120).collect();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// Whether `name` can be the id of a survey entity, and so the name of a file.
pub fn is_name(name: &str) -> bool {
    name.len() <= 100
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-".contains(&b))
}

/// Refuses an `argument` whose value is not a [name](is_name).
pub fn check_name(argument: &str, name: &str) -> Result<()> {
    if is_name(name) {
        return Ok(());
    }
    Err(Error::invalid(
        format!("`{argument}` cannot be {name:?}"),
        "Use up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit.",
    ))
}

/// A short id with 50 random bits, so that two branches do not pick the same one.
pub fn random_id(prefix: &str) -> String {
    short_id(prefix, Uuid::new_v4().as_bytes())
}

/// An id of the same form as a [random one](random_id) that every clone derives alike.
pub fn derived_id(prefix: &str, content: &str) -> String {
    short_id(prefix, content.as_bytes())
}

fn short_id(prefix: &str, seed: &[u8]) -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let digest = Sha256::digest(seed);
    let letters: String =
        digest.iter().take(10).map(|byte| ALPHABET[usize::from(byte & 31)] as char).collect();
    format!("{prefix}-{letters}")
}

/// 32 random hex digits.
pub fn new_generation() -> String {
    sha256([*Uuid::new_v4().as_bytes(), *Uuid::new_v4().as_bytes()].concat())[..32].to_owned()
}

/// A UUIDv7 for an event written at `at`. The events of one write sort by their `ordinal`.
pub fn event_id(at: Timestamp, ordinal: usize) -> String {
    let mut bits = uuid_bits(Uuid::new_v4().as_bytes());
    bits[..2].copy_from_slice(&(ordinal.min(0xFFF) as u16).to_be_bytes());
    uuid_v7(at.as_millisecond().unsigned_abs(), &bits)
}

/// A UUIDv7 made from content alone, for an event that every clone must write alike.
pub fn derived_event_id(content: &str) -> String {
    uuid_v7(0, &uuid_bits(content.as_bytes()))
}

fn uuid_bits(seed: &[u8]) -> [u8; 10] {
    let digest = Sha256::digest(seed);
    std::array::from_fn(|index| digest[index])
}

fn uuid_v7(millis: u64, bits: &[u8; 10]) -> String {
    Builder::from_unix_timestamp_millis(millis, bits).into_uuid().to_string()
}

/// The SHA-256 of `bytes`, in hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The SHA-256 of a value as canonical JSON: compact, with the keys sorted.
pub fn canonical_hash(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sha256(sorted.to_string())
}

/// A fast digest for noticing change, in the signed form that SQLite stores.
pub fn fingerprint(bytes: &[u8]) -> i64 {
    xxhash_rust::xxh3::xxh3_64(bytes).cast_signed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_id_stays_inside_the_base() {
        for id in ["fact.a", "tables/orders", "a b/ç", "tables/log/x"] {
            assert!(is_record_id(id), "{id}");
        }
        let refused = ["", "../x", "/x", "a//b", "a/../b", ".local/x", "a\\b", "a\nb", "INDEX"];
        for id in refused.into_iter().chain(["t/log", "findings/x", "Survey/x", ".git/config"]) {
            assert!(!is_record_id(id), "{id}");
        }
    }

    #[test]
    fn the_ids_of_one_write_sort_in_its_order() {
        assert!((0..300).map(|ordinal| event_id(Timestamp::UNIX_EPOCH, ordinal)).is_sorted());
    }

    #[test]
    fn slugs() {
        assert_eq!(slugify("Use Café: v2!"), "use-cafe-v2");
        assert!(is_slug("use-cafe-v2"));
        assert!(!is_slug("a--b") && !is_slug("A") && !is_slug(""));
    }
}
