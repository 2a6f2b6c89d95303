//! Checks the source's citations at their commits.

use super::importer::{Importer, paragraphs, provenance};
use super::report::Remark;
use crate::format::amanuensis::{self as rows, Reference, line_ranges};
use crate::model::cited::{Citation, Cited, LineRange};
use crate::model::entities::{CitedEvidence, Evidence, Provenance};
use crate::model::vocabulary::EvidenceKind;
use crate::model::{Code, EntityType, Error, Id, Kind, Result, secrets};
use crate::survey::write;

pub fn import(importer: &mut Importer) -> Result<()> {
    let rows = &importer.survey.evidence;
    for (done, row) in (0..).zip(rows) {
        importer.tx.progress("Checking citations", done, rows.len() as u64);
        let parts = parts_of(importer, row, true)?;
        importer.evidence.insert(&row.id, parts);
    }
    Ok(())
}

/// The evidence for a place that the source names in a text column. It has the weakest kind unless one is given.
pub fn of_reference(
    importer: &mut Importer,
    reference: &Reference,
    owner: &Provenance,
    kind: Option<EvidenceKind>,
) -> Result<Vec<CitedEvidence>> {
    let owned = |text: Option<&str>| text.map(str::to_owned);
    let ref_sha = owned(reference.commit.or(owner.ref_sha.as_deref()));
    let kind = Some(kind.unwrap_or(EvidenceKind::PatternMatched).to_string());
    let (file_path, symbol, line_range) =
        (reference.file_path.to_owned(), owned(reference.symbol), owned(reference.lines));
    let id = serde_json::json!([file_path, symbol, line_range, ref_sha, kind]).to_string();
    let collected_at = owner.at.clone();
    let row = rows::Evidence {
        id,
        file_path,
        symbol,
        line_range,
        ref_sha,
        kind,
        excerpt: None,
        note: None,
        collected_at,
    };
    parts_of(importer, &row, false)
}

/// One piece of evidence for each range of the row, as a citation here has one range.
fn parts_of(importer: &mut Importer, row: &rows::Evidence, is_counted: bool) -> Result<Vec<CitedEvidence>> {
    let ranges = row.line_range.as_deref().and_then(line_ranges);
    let ranges = ranges.map_or(vec![None], |ranges| ranges.into_iter().map(Some).collect());
    let mut parts = Vec::new();
    for (index, lines) in ranges.iter().enumerate() {
        let id: Id<Evidence> = importer.derived_id("ev", &format!("{}\n{}\n{index}", row.id, row.file_path));
        if !if is_counted && index == 0 { importer.count(&id)? } else { importer.is_new(&id)? } {
            parts.extend(importer.known_evidence(&id)?);
            continue;
        }
        let (cited, difference) = check(importer, row, *lines, ranges.len() > 1)?;
        match (&cited.unchecked, &difference) {
            (Some(why), _) => {
                let reason = format!("{}: {why}", cited.location());
                importer.report.unchecked.push(Remark { kind: Kind::Evidence, id: id.to_string(), reason });
            }
            (None, difference) => {
                importer.report.checked += 1;
                difference.iter().for_each(|difference| {
                    importer.remark(&id, format!("{}: {difference}", cited.location()))
                });
            }
        }
        // As with the cited lines, a quote of a secret is not kept.
        let is_shown = |quote: &&String| cited.text.as_ref().is_some_and(|text| text.contains(*quote));
        let quote = row
            .excerpt
            .as_ref()
            .filter(|quote| index == 0 && !is_shown(quote) && secrets::find(quote).is_none());
        // A checked file without marks is one whose text must stay out of the log.
        let quote =
            quote.filter(|_| cited.marks.is_some()).map(|quote| format!("Quoted in Amanuensis: {quote}"));
        let note =
            paragraphs([row.note.clone(), difference.map(|text| format!("On import: {text}.")), quote]);
        let (kind, recorded) = (importer.word(&id, &row.kind), provenance(&row.collected_at, &None));
        importer.push(Evidence::create(&id).kind(kind).note(&note).cited(&cited).recorded(&recorded));
        let evidence = Evidence { id, is_contested: false, kind, note, cited: Some(cited), recorded };
        parts.extend(evidence.into_cited().inspect(|evidence| importer.remember_evidence(evidence)));
    }
    Ok(parts)
}

/// The citation by as much of the row as holds at its commit, with what did not hold. Lines count for more
/// than a symbol, which Amanuensis never checked. The whole file is cited only if the row names no part of it.
fn check(
    importer: &mut Importer,
    row: &rows::Evidence,
    lines: Option<LineRange>,
    is_one_of_several: bool,
) -> Result<(Cited, Option<String>)> {
    let unchecked = |why: String| {
        let place = Citation {
            symbol: row.symbol.clone(),
            line_range: lines,
            ref_sha: row.ref_sha.clone(),
            ..Citation::of(&row.file_path)
        };
        Cited::unchecked(place, why)
    };
    let mut first_fault = row
        .line_range
        .as_ref()
        .filter(|_| lines.is_none())
        .map(|text| format!("{text:?} is no list of line ranges"));
    let Some(commit) = importer.commit(row.ref_sha.as_deref())? else {
        return Ok((unchecked(missing_commit(&row.ref_sha)), first_fault));
    };
    let (symbol, quote) = (row.symbol.as_ref(), row.excerpt.as_ref());
    let mut attempts = vec![(lines, symbol, quote.filter(|_| lines.is_none())), (lines, None, None)];
    // One symbol or quote cannot stand in for each of several ranges.
    if !is_one_of_several {
        attempts.extend([(None, symbol, quote), (None, symbol, None), (None, None, quote)]);
    }
    let names_a_part = row.line_range.is_some() || symbol.is_some() || quote.is_some();
    attempts.retain(|attempt| !names_a_part || *attempt != (None, None, None));
    attempts.dedup();
    for (line_range, symbol, excerpt) in attempts {
        let (symbol, excerpt, ref_sha) = (symbol.cloned(), excerpt.cloned(), Some(commit.clone()));
        let citation = Citation { line_range, symbol, excerpt, ref_sha, ..Citation::of(&row.file_path) };
        match write::check_citation(importer.tx, &citation) {
            Ok(cited) => return Ok((cited, first_fault)),
            Err(error) => drop(first_fault.get_or_insert(fault_of(error)?)),
        }
    }
    Ok((unchecked(first_fault.unwrap_or_default()), None))
}

pub fn missing_commit(sha: &Option<String>) -> String {
    match sha {
        Some(sha) => format!("this clone has no commit {sha:.10}"),
        None => "the source names no commit".to_owned(),
    }
}

/// What is wrong with the source. A failure of git or the disk says nothing of that, and ends the import.
pub fn fault_of(error: Error) -> Result<String> {
    match error.code() {
        Code::GitFailed | Code::GitTimeout | Code::Io | Code::Busy | Code::Internal => Err(error),
        // The message may quote the source's excerpt.
        Code::ExcerptNotFound => Ok("its quote is not in the cited place".to_owned()),
        _ => Ok(error.message().to_owned()),
    }
}
