//! The lines that keep a base from stopping a merge.

/// Each pattern with the attributes that it needs. Whatever a union makes of a page, `sync` writes it
/// afresh.
const RULES: [(&str, &str); 4] = [
    ("log.jsonl", "text eol=lf merge=union"),
    ("INDEX.md", "merge=union"),
    ("survey/**", "merge=union"),
    ("decision.none.md", "merge=union"),
];

/// What git ignores in the segments layout, where nothing relies on a merge attribute.
const SEGMENT_IGNORES: [&str; 3] = ["/INDEX.md", "/survey/", "/decision.none.md"];

/// What must be appended to a `.gitattributes` that holds `existing`; empty if nothing. A merge
/// attribute that is already there, whatever it says, is the user's choice.
pub fn missing_attributes(existing: &str) -> String {
    let is_settled = |pattern: &str| {
        existing.lines().any(|line| {
            let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
            let names_merge =
                |word: &str| word.trim_start_matches(['-', '!']).split('=').next() == Some("merge");
            words.next().is_some_and(|first| first.trim_matches('"').trim_start_matches('/') == pattern)
                && words.any(names_merge)
        })
    };
    let missing = RULES.iter().filter(|(pattern, _)| !is_settled(pattern));
    on_own_lines(existing, missing.map(|(pattern, attributes)| format!("{pattern} {attributes}")))
}

/// What must be appended to the `.gitignore` of a base in the segments layout.
pub fn missing_segment_ignores(existing: &str) -> String {
    missing_lines(existing, &SEGMENT_IGNORES)
}

/// What must be appended to a base's `.gitignore` to outweigh a rule further out, such as `*.jsonl`.
pub fn missing_log_exceptions(existing: &str) -> String {
    missing_lines(existing, &["!/log.jsonl", "!/log/", "!/log/*.jsonl"])
}

/// `existing` without the lines that the segments layout adds.
pub fn without_segment_ignores(existing: &str) -> String {
    existing.split_inclusive('\n').filter(|line| !SEGMENT_IGNORES.contains(&line.trim())).collect()
}

/// What must be appended to `existing` for it to hold each of `wanted` as a line.
pub fn missing_lines(existing: &str, wanted: &[&str]) -> String {
    let missing = wanted.iter().filter(|wanted| !existing.lines().any(|line| line.trim() == **wanted));
    on_own_lines(existing, missing.map(|line| line.to_string()))
}

/// An ignore pattern for exactly the folder at `path`.
pub fn folder_pattern(path: &str) -> String {
    let escaped = path.chars().flat_map(|c| "\\*?[".contains(c).then_some('\\').into_iter().chain([c]));
    format!("/{}/", escaped.collect::<String>())
}

fn on_own_lines(existing: &str, lines: impl Iterator<Item = String>) -> String {
    let added: String = lines.map(|line| line + "\n").collect();
    let is_mid_line = !added.is_empty() && !existing.is_empty() && !existing.ends_with('\n');
    if is_mid_line { format!("\n{added}") } else { added }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merge_attribute_of_the_users_stays() {
        for line in ["log.jsonl merge", "log.jsonl\t-merge", "  /log.jsonl  text  merge=ours\r\n"] {
            assert!(!missing_attributes(line).contains("log.jsonl"), "{line}");
        }
        for line in ["", "# log.jsonl merge=ours\n", "log.jsonl text\n", "old-log.jsonl merge\n"] {
            assert!(missing_attributes(line).starts_with("log.jsonl text eol=lf merge=union\n"), "{line}");
        }
    }

    #[test]
    fn lines_are_added_once_and_on_their_own() {
        let added = missing_attributes("*.md text");
        assert!(added.starts_with("\nlog.jsonl"));
        assert_eq!(missing_attributes(&format!("*.md text{added}")), "");
    }
}
