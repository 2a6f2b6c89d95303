//! The words of ADRs, in the languages that are read: English, French, German, Spanish, Portuguese,
//! Italian, Dutch, Swedish, Norwegian, Danish, Polish, Russian, Turkish, Japanese, Chinese and Korean.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::char::is_combining_mark;

use crate::format::tokenizer;
use crate::model::record::Status;

/// What a heading or a key names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Title,
    Status,
    Date,
    /// A date that stands in for the decision's own.
    OtherDate,
    Metadata,
    Context,
    Outcome,
    Decision,
    Links,
}

const TOPICS: [(Topic, &str); 9] = [
    (
        Topic::Title,
        "title, titre, titel, título, titolo, tytuł, название, başlık, タイトル, 标题, 標題, 제목",
    ),
    (
        Topic::Status,
        "status, state, adr status, decision status, current status, status history, statut, état, zustand, estado, \
         estatus, situação, stato, статус, durum, ステータス, 状態, 状态, 狀態, 상태",
    ),
    (
        Topic::Date,
        "date, decision date, date decided, date of decision, decided, decided on, date accepted, accepted on, \
         date de décision, datum, entscheidungsdatum, fecha, data, data da decisão, dato, дата, tarih, 日付, 決定日, \
         日期, 날짜, 일자, 결정일",
    ),
    (
        Topic::OtherDate,
        "created, created on, created at, date created, creation date, date proposed, proposed on, updated, \
         last updated, last modified, 作成日, 创建日期, 작성일",
    ),
    (
        Topic::Metadata,
        "metadata, meta, meta data, header, info, information, document information, document control, details, \
         properties, overview, summary, status and date, status date, métadonnées, metadaten, metadatos, metadados, \
         metadati, метаданные, メタデータ, 元数据, 메타데이터",
    ),
    (
        Topic::Context,
        "context, context and problem statement, problem statement, problem, background, what, contexte, kontext, \
         contexto, contesto, kontekst, контекст, bağlam, コンテキスト, 背景, 上下文, 배경, 맥락",
    ),
    (Topic::Outcome, "decision outcome, ergebnis der entscheidung, resultado da decisão, 決定結果"),
    (
        Topic::Decision,
        "decision, decisions, the decision, entscheidung, decisão, decisione, besluit, beslissing, beslut, \
         beslutning, decyzja, решение, karar, 決定, 決定事項, 决定, 决策, 決策, 결정",
    ),
    (
        Topic::Links,
        "links, more information, related, related decisions, related adrs, references, liens, enlaces, ссылки",
    ),
];

/// adr-tools wrote "superceded" for years.
const STATUSES: [(Status, &str); 5] = [
    (
        Status::Accepted,
        "accepted, approved, adopted, decided, implemented, active, agreed, final, amended, accepté, acceptée, \
         approuvé, approuvée, adopté, adoptée, validé, validée, akzeptiert, angenommen, beschlossen, entschieden, \
         aceptado, aceptada, aprobado, aprobada, aceito, aceita, aceite, aprovado, aprovada, accettato, accettata, \
         approvato, approvata, geaccepteerd, aanvaard, goedgekeurd, accepterad, godkänd, akseptert, godkjent, \
         accepteret, godkendt, zaakceptowany, zaakceptowana, zaakceptowano, принято, принят, утверждено, \
         kabul edildi, 承認, 承認済, 承認済み, 採用, 採択, 已接受, 已采纳, 已採納, 已批准, 已通过, 接受, 승인, 승인됨, \
         채택, 채택됨",
    ),
    (
        Status::Proposed,
        "proposed, pending, proposal, review, in review, under review, under discussion, proposé, proposée, \
         vorgeschlagen, propuesto, propuesta, proposto, proposta, voorgesteld, föreslagen, foreslått, foreslået, \
         proponowany, proponowana, предложено, önerildi, 提案, 提案中, 提案済み, 提议, 已提议, 提議, 제안, 제안됨",
    ),
    (
        Status::Draft,
        "draft, wip, work in progress, brouillon, entwurf, borrador, rascunho, bozza, utkast, udkast, szkic, черновик, \
         taslak, 下書き, ドラフト, 草案, 草稿, 초안",
    ),
    (
        Status::Rejected,
        "rejected, declined, withdrawn, abandoned, reverted, revoked, cancelled, canceled, rejeté, rejetée, refusé, \
         refusée, abandonné, abandonnée, abgelehnt, verworfen, zurückgezogen, rechazado, rechazada, rejeitado, \
         rejeitada, rifiutato, rifiutata, respinto, respinta, afgewezen, verworpen, avvisad, avvist, afvist, \
         odrzucony, odrzucona, odrzucono, отклонено, отклонён, reddedildi, 却下, 却下済み, 不採用, 棄却, 否決, 已拒绝, \
         拒绝, 已拒絕, 已否决, 거부, 거부됨, 기각, 반려",
    ),
    (
        Status::Superseded,
        "superseded, superceded, superseeded, replaced, deprecated, obsolete, obsoleted, retired, remplacé, \
         remplacée, déprécié, dépréciée, ersetzt, abgelöst, veraltet, überholt, reemplazado, reemplazada, sustituido, \
         sustituida, obsoleto, obsoleta, substituído, substituída, depreciado, depreciada, sostituito, sostituita, \
         deprecato, vervangen, verouderd, ersatt, erstattet, zastąpiony, zastąpiona, заменено, устарело, 廃止, \
         廃止済み, 非推奨, 置換済み, 置き換え済み, 已废弃, 已弃用, 已取代, 已替代, 已廢棄, 폐기, 폐기됨, 대체됨",
    ),
];

/// The most words that a phrase for a status has.
const LONGEST_STATUS: usize = 3;

/// Words that qualify a status, as [`label`] spells them.
pub const DOUBTS: [&str; 19] = [
    "not",
    "partially",
    "partly",
    "part",
    "never",
    "maybe",
    "non",
    "pas",
    "partiellement",
    "nicht",
    "teilweise",
    "nao",
    "parcialmente",
    "parzialmente",
    "niet",
    "gedeeltelijk",
    "nie",
    "не",
    "частично",
];

/// Words with which an ADR speaks of itself, before what it says.
pub const FILLERS: [&str; 27] = [
    "this",
    "adr",
    "decision",
    "record",
    "document",
    "proposal",
    "is",
    "was",
    "has",
    "been",
    "now",
    "later",
    "and",
    "status",
    "note",
    "warning",
    "caution",
    "important",
    "danger",
    "info",
    "update",
    "cet",
    "cette",
    "est",
    "a",
    "ete",
    "x",
];

/// These two are looked for in text whose ASCII letters alone are in lower case.
pub const REPLACED: [&str; 21] = [
    "superseded by",
    "superceded by",
    "superseeded by",
    "replaced by",
    "obsoleted by",
    "deprecated by",
    "deprecated in favor of",
    "deprecated in favour of",
    "remplacé par",
    "remplacée par",
    "ersetzt durch",
    "abgelöst durch",
    "reemplazado por",
    "reemplazada por",
    "sustituido por",
    "sustituida por",
    "substituído por",
    "substituída por",
    "sostituito da",
    "sostituita da",
    "vervangen door",
];
pub const REPLACES: [&str; 9] = [
    "supersedes",
    "supercedes",
    "superseeds",
    "replaces",
    "remplace ",
    "reemplaza a",
    "substitui ",
    "sostituisce",
    "vervangt",
];

/// A heading or key as lower-case words, without its numbering, markup and accents.
pub fn label(text: &str) -> String {
    let plain: String = tokenizer::fold(text).chars().filter(|c| !is_combining_mark(*c)).collect();
    let words = plain.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn by_label<T: Copy>(table: &[(T, &str)]) -> HashMap<String, T> {
    table
        .iter()
        .flat_map(|(meaning, phrases)| phrases.split(',').map(|phrase| (label(phrase), *meaning)))
        .collect()
}

/// What a heading or key names. One in two languages, such as `状態 (Status)`, is read by its first.
pub fn topic(name: &str) -> Option<Topic> {
    static KNOWN: LazyLock<HashMap<String, Topic>> = LazyLock::new(|| by_label(&TOPICS));
    KNOWN.get(&label(name.split(['(', '（', '/']).next()?)).copied()
}

/// The status that these words of a [`label`] start with.
pub fn leading_status(words: &[&str]) -> Option<Status> {
    static KNOWN: LazyLock<HashMap<String, Status>> = LazyLock::new(|| by_label(&STATUSES));
    (1..=LONGEST_STATUS.min(words.len())).find_map(|count| KNOWN.get(&words[..count].join(" ")).copied())
}

/// The status that `text` names, if it holds nothing else.
pub fn only_status(text: &str) -> Option<Status> {
    let words = label(text);
    leading_status(&[&words])
}
