//! Times and dates as they are written in events and records. The clock is always passed in.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

/// UTC with milliseconds, so that text order is time order.
pub fn format(time: Timestamp) -> String {
    format!("{time:.3}")
}

/// Reads an ISO-8601 time or date. One without an offset is taken as UTC.
pub fn parse(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
}

/// Whether `text` is a real calendar date, written `YYYY-MM-DD`.
pub fn is_date(text: &str) -> bool {
    text.len() == 10 && text.as_bytes()[4] == b'-' && text.parse::<Date>().is_ok()
}

/// Whole days from the UTC date of `from` to that of `to`.
pub fn days_between(from: Timestamp, to: Timestamp) -> i64 {
    to.as_second().div_euclid(86_400) - from.as_second().div_euclid(86_400)
}

/// Whether a `stale_after` value has passed. A date holds to the end of its day.
pub fn has_passed(stale_after: &str, now: Timestamp) -> bool {
    parse(stale_after).is_some_and(|limit| {
        if is_date(stale_after.trim()) { days_between(limit, now) > 0 } else { limit < now }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_holds_to_the_end_of_its_day() {
        let at = |text| parse(text).unwrap();
        assert!(!has_passed("2026-03-01", at("2026-03-01T23:59:59Z")));
        assert!(has_passed("2026-03-01", at("2026-03-02T00:00:00Z")));
        assert!(!has_passed("soon", at("2026-03-02")));
    }

    #[test]
    fn times_are_written_in_utc_with_milliseconds() {
        assert_eq!(format(parse("2026-03-01T10:00:00+02:00").unwrap()), "2026-03-01T08:00:00.000Z");
        assert!(!is_date("2026-02-30"));
    }
}
