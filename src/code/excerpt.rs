//! Finds a quotation, ignoring white space, with `...` for a gap.

use memchr::memmem;

use super::source::Source;
use crate::model::cited::LineRange;

/// Every place inside `region` where the excerpt stands, each as tightly as it can.
pub fn find(source: &Source, region: LineRange, excerpt: &str) -> Vec<LineRange> {
    let (mut text, mut line_ends) = (String::new(), Vec::new());
    for line in source.slice(region).split('\n') {
        text.extend(line.split_whitespace());
        line_ends.push(text.len());
    }
    let line = |offset: usize| region.start + line_ends.partition_point(|end| *end <= offset);
    let quote: String = excerpt.split_whitespace().collect();
    // Three dots can be code, such as a spread or an ellipsis, so the literal reading goes first.
    let mut spans = spans(text.as_bytes(), &[&quote]);
    if spans.is_empty() {
        let parts: Vec<&str> =
            quote.split("...").flat_map(|part| part.split('…')).filter(|part| !part.is_empty()).collect();
        spans = self::spans(text.as_bytes(), &parts);
    }
    let mut found: Vec<LineRange> =
        spans.into_iter().map(|(start, end)| LineRange::new(line(start), line(end - 1))).collect();
    found.dedup();
    found
}

/// The shortest spans that hold all `parts` in order.
fn spans(text: &[u8], parts: &[&str]) -> Vec<(usize, usize)> {
    let mut spans = Vec::new();
    let mut from = 0;
    while parts.first().is_some_and(|first| !first.is_empty()) {
        let forward =
            |at: usize, part: &&str| Some(at + memmem::find(&text[at..], part.as_bytes())? + part.len());
        let Some(end) = parts.iter().try_fold(from, forward) else { break };
        let start = parts.iter().try_rfold(end, |at, part| memmem::rfind(&text[..at], part.as_bytes()));
        spans.extend(start.map(|start| (start, end)));
        from = end;
    }
    spans
}

/// The line that reads most like the first line of the excerpt, if any is close.
pub fn nearest_line(source: &Source, excerpt: &str) -> Option<usize> {
    let head = |line: &str| line.split_whitespace().flat_map(str::chars).take(120).collect::<String>();
    let wanted = excerpt.lines().map(head).find(|line| line.len() > 3)?;
    let scored = source
        .text()
        .lines()
        .zip(1..)
        .take(20_000)
        .map(|(line, number)| (strsim::sorensen_dice(&wanted, &head(line)), number));
    scored
        .filter(|(similarity, _)| *similarity >= 0.6)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, number)| number)
}
