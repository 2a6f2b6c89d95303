//! The period between a `since` and an `until`, as people type them.

use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::dates;
use crate::model::{Error, Result, time};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// Both ends are included, and either may be open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Period {
    since: Option<Timestamp>,
    until: Option<Timestamp>,
}

impl Period {
    /// A day or a month counts from its start as `since`, and to its end as `until`. Days are those of UTC.
    pub fn read(since: Option<&str>, until: Option<&str>, now: Timestamp) -> Result<Self> {
        let read = |key: &str, text: &str| {
            first_and_last(text.trim(), now).ok_or_else(|| {
                let shown: String = text.chars().take(80).collect();
                let hint = "Give a real day as YYYY-MM-DD, a month as YYYY-MM, an ISO-8601 time, `today`, \
                            `yesterday`, or an age such as 12h, 7d or 2w.";
                Error::invalid(format!("`{key}` is {shown:?}, which is no date, or could mean two"), hint)
            })
        };
        let since = since.map(|text| read("since", text)).transpose()?.map(|(first, _)| first);
        let until = until.map(|text| read("until", text)).transpose()?.map(|(_, last)| last);
        if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
            let message =
                format!("`since` ({}) is after `until` ({})", time::format(since), time::format(until));
            return Err(Error::invalid(message, "Swap the two."));
        }
        Ok(Self { since, until })
    }

    pub fn is_unbounded(&self) -> bool {
        self.since.is_none() && self.until.is_none()
    }

    /// Whether a stored time lies in it. One that is absent or cannot be read lies only in an unbounded period.
    pub fn contains(&self, at: Option<&str>) -> bool {
        let is_inside =
            |at| self.since.is_none_or(|since| since <= at) && self.until.is_none_or(|until| at <= until);
        self.is_unbounded() || at.and_then(time::parse).is_some_and(is_inside)
    }
}

/// The first and the last moment that `text` stands for.
fn first_and_last(text: &str, now: Timestamp) -> Option<(Timestamp, Timestamp)> {
    let (text, today) = (text.to_lowercase(), Offset::UTC.to_datetime(now).date());
    let moment = if text.contains(':') { time::parse(&text) } else { ago(&text, now) };
    let (first, last) = match (text.as_str(), dates::whole(&text)) {
        _ if moment.is_some() || text.contains(':') => return moment.zip(moment),
        ("today", _) => (today, today),
        ("yesterday", _) => (today.yesterday().ok()?, today.yesterday().ok()?),
        (_, Some(day)) => (day, day),
        (month, None) => {
            let first: jiff::civil::Date = format!("{month}-01").parse().ok()?;
            (first, first.last_of_month())
        }
    };
    let start = |day: jiff::civil::Date| Offset::UTC.to_timestamp(day.into()).ok();
    let end = start(last)?.checked_add(DAY - SignedDuration::from_nanos(1)).unwrap_or(Timestamp::MAX);
    Some((start(first)?, end))
}

/// The moment of an age such as `7d` or `2 weeks ago`. Months and years have no fixed length, and are no ages.
fn ago(text: &str, now: Timestamp) -> Option<Timestamp> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let hours = match unit.trim_end_matches("ago").trim() {
        "h" | "hour" | "hours" => 1,
        "d" | "day" | "days" => 24,
        "w" | "week" | "weeks" => 7 * 24,
        _ => return None,
    };
    now.checked_sub(SignedDuration::from_hours(hours * i64::from(count.parse::<u32>().ok()?))).ok()
}
