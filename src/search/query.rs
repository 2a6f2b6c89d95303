//! What a typed query asks for. Nothing in it is syntax.

use crate::format::tokenizer::{Fragment, Run, fold, runs, unaccented};
use crate::store::search_index::Expression;

/// Words past this many add nothing but time.
const MAX_WORDS: usize = 64;

#[rustfmt::skip]
pub const STOP_WORDS: &[&str] = &[
    "a", "about", "an", "and", "are", "as", "at", "be", "been", "but", "by", "can", "could", "did", "didn t", "do", "does",
    "doesn t", "don t", "for", "from", "had", "has", "have", "how", "i", "if", "in", "into", "is", "isn t", "it", "its", "me",
    "my", "of", "on", "or", "our", "should", "so", "than", "that", "the", "their", "there", "these", "they", "this", "to",
    "us", "was", "we", "were", "what", "when", "where", "which", "who", "why", "will", "with", "would", "you",
];

/// Words that a task or an item may have whatever it is about, though a small base has them only once.
#[rustfmt::skip]
const EVERYDAY_WORDS: &[&str] = &[
    "add", "after", "all", "also", "always", "any", "before", "bug", "change", "check", "code", "create", "each", "every",
    "file", "fix", "get", "implement", "improve", "issue", "just", "keep", "make", "may", "more", "must", "need", "never",
    "new", "no", "not", "now", "one", "only", "out", "please", "refactor", "remove", "same", "set", "some", "support",
    "then", "up", "update", "use", "used", "using", "want", "way", "without", "work",
];

/// Forms of one word that a stemmer does not bring together.
#[rustfmt::skip]
pub const IRREGULAR: &[&[&str]] = &[
    &["begin", "began", "begun"], &["bind", "bound"], &["break", "broke", "broken"], &["build", "built"],
    &["catch", "caught"], &["child", "children"], &["choose", "chose", "chosen"], &["find", "found"],
    &["freeze", "froze", "frozen"], &["give", "gave", "given"], &["grow", "grew", "grown"], &["hang", "hung"],
    &["hide", "hid", "hidden"], &["hold", "held"], &["index", "indices"], &["keep", "kept"], &["know", "knew", "known"],
    &["lose", "lost"], &["make", "made"], &["overwrite", "overwrote", "overwritten"], &["rebuild", "rebuilt"],
    &["rewrite", "rewrote", "rewritten"], &["run", "ran"], &["send", "sent"], &["take", "took", "taken"],
    &["throw", "threw", "thrown"], &["write", "wrote", "written"],
];

/// One thing to look for, as phrases of which any will do. A phrase is words with spaces between.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term(pub Vec<String>);

#[derive(Clone, Debug)]
pub struct Query {
    /// The whole query, [folded](fold).
    pub literal: String,
    /// Its words, as they stand in the index.
    pub words: String,
    /// One term for each thing typed between spaces. A good hit has them all.
    pub terms: Vec<Term>,
    /// The smallest pieces that mean something. A partial hit has any of them.
    pub pieces: Vec<Term>,
    /// The words that were cut into pieces, such as `parseConfig`. A partial hit is better for having one whole.
    pub identifiers: Vec<Term>,
    /// The most telling fragments. There is none in a query of punctuation alone.
    pub fragments: Vec<Fragment>,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let text = unaccented(typed.trim());
        let terms = text.split_whitespace().filter_map(whole_term).take(MAX_WORDS).collect();
        let pieces = runs(&text).flat_map(pieces).take(MAX_WORDS).map(Term::of_phrase).collect();
        let fragments = runs(&text).take(MAX_WORDS).map(fragment).collect();
        let compounds = runs(&text).take(MAX_WORDS).filter(|run| parts(run) != words(run));
        let identifiers = compounds.map(|run| Term(vec![words(&run)])).collect();
        let mut all_words = String::new();
        runs(&text).for_each(|run| run.push_words(&mut all_words));
        let is_telling = |term: &Term| term.0.iter().all(|phrase| !STOP_WORDS.contains(&phrase.as_str()));
        Self {
            literal: fold(&text),
            words: all_words.trim_end().to_owned(),
            terms: best(terms, is_telling),
            pieces: best(pieces, |piece| is_telling(piece) && piece.0.iter().all(|word| word.len() > 1)),
            identifiers: best(identifiers, |_| true),
            fragments: best(fragments, |part: &Fragment| {
                part.text.len() > 2 && !STOP_WORDS.contains(&part.text.as_str())
            }),
        }
    }

    /// The fragment that says all that the query does, if that is one word and nothing else.
    pub fn only_word(&self) -> Option<&Fragment> {
        self.fragments.first().filter(|first| first.text == self.literal)
    }
}

/// The first words of a text that say what it is about, with identifiers in their parts.
pub fn telling_terms(text: &str) -> Vec<Term> {
    let text = unaccented(text);
    let words = runs(&text).filter(|run| !run.after.starts_with("'t")).flat_map(pieces);
    let is_telling = |word: &String| {
        (word.len() > 1 || word.starts_with(|c: char| c.is_ascii_digit()))
            && !STOP_WORDS.contains(&word.as_str())
    };
    words.filter(is_telling).map(Term::of_phrase).filter(|term| !term.is_everyday()).take(MAX_WORDS).collect()
}

/// The distinct items that are good, or all distinct items if none is.
fn best<T: PartialEq>(items: Vec<T>, is_good: impl Fn(&T) -> bool) -> Vec<T> {
    let any_is_good = items.iter().any(&is_good);
    let mut kept = Vec::new();
    for item in items {
        if (!any_is_good || is_good(&item)) && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

impl Term {
    fn of_phrase(phrase: String) -> Self {
        match IRREGULAR.iter().find(|forms| forms.contains(&phrase.as_str())) {
            Some(forms) => Self(forms.iter().map(|form| (*form).to_owned()).collect()),
            None => Self(vec![phrase]),
        }
    }

    pub fn expression(&self) -> Expression {
        Expression::any_phrase(&self.0).unwrap_or_else(|| Expression::phrase(""))
    }

    pub fn is_everyday(&self) -> bool {
        let is_listed = |word: &str| EVERYDAY_WORDS.contains(&word);
        self.0.iter().any(|word| is_listed(word) || word.strip_suffix('s').is_some_and(is_listed))
    }

    /// The term as a part of any word, if it is one word that is long enough to be telling.
    pub fn as_fragment(&self) -> Option<Fragment> {
        let [word] = self.0.as_slice() else { return None };
        (word.len() > 2 && !word.contains(' ')).then(|| Fragment {
            text: word.clone(),
            open_start: true,
            open_end: true,
        })
    }
}

/// `src/a.rs` is the phrase `src a rs`, and `parseConfig` is `parseconfig` or `parse config`.
fn whole_term(typed: &str) -> Option<Term> {
    let runs: Vec<Run> =
        runs(typed).filter(|run| !(run.text == "s" && run.before.ends_with('\''))).take(MAX_WORDS).collect();
    if let [only] = runs.as_slice()
        && let Some(name) = only.with_symbol()
    {
        return Some(Term(vec![name]));
    }
    let whole = runs.iter().map(words).collect::<Vec<_>>().join(" ");
    let in_parts = runs.iter().map(parts).collect::<Vec<_>>().join(" ");
    match whole {
        whole if whole.is_empty() => None,
        whole if whole == in_parts => Some(Term::of_phrase(whole)),
        whole => Some(Term(vec![whole, in_parts])),
    }
}

fn pieces(run: Run) -> Vec<String> {
    let parts = run.with_symbol().unwrap_or_else(|| parts(&run));
    let parts: Vec<&str> = parts.split(' ').collect();
    let width = if run.is_ideographic() { parts.len().min(2) } else { 1 };
    parts.windows(width).map(|window| window.join(" ")).collect()
}

fn fragment(run: Run) -> Fragment {
    let is_word = !run.is_ideographic();
    Fragment {
        text: words(&run),
        open_start: is_word && run.before.is_empty(),
        open_end: is_word && run.after.is_empty(),
    }
}

fn words(run: &Run) -> String {
    let mut words = String::new();
    run.push_words(&mut words);
    words.split_whitespace().take(MAX_WORDS).collect::<Vec<_>>().join(" ")
}

fn parts(run: &Run) -> String {
    let mut parts = String::new();
    run.push_parts(&mut parts);
    if parts.is_empty() {
        words(run)
    } else {
        parts.split_whitespace().take(MAX_WORDS).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(terms: &[Term]) -> Vec<String> {
        terms.iter().map(|term| term.0.join("|")).collect()
    }

    #[test]
    fn a_question_keeps_the_words_that_tell() {
        let query = Query::new("Why don’t we choose Postgres's parseConfig in src/a.rs or C++?");
        let terms = ["choose|chose|chosen", "postgres", "parseconfig|parse config", "src a rs", "cplusplus"];
        assert_eq!(shown(&query.terms), terms);
        assert_eq!(shown(&Query::new("to be").terms), ["to", "be"]);
        assert_eq!(shown(&Query::new("数据库 x").pieces), ["数 据", "据 库"]);
    }

    #[test]
    fn only_the_ends_of_a_substring_can_be_inside_a_word() {
        let ends = |part: &Fragment| (part.open_start, part.open_end);
        let found: Vec<_> = Query::new("usy time out").fragments.iter().map(ends).collect();
        assert_eq!(found, [(true, false), (false, false), (false, true)]);
        assert!(Query::new("\"*").fragments.is_empty());
    }
}
