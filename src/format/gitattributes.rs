//! The lines that keep a base from stopping a merge.

use globset::GlobBuilder;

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

/// What keeps LF in every file that we write, whatever git would convert.
const LINE_END_RULES: [&str; 6] = [
    "*.md eol=lf",
    "*.jsonl eol=lf",
    ".gitattributes eol=lf",
    ".gitignore eol=lf",
    ".log-layout eol=lf",
    ".storage-mode eol=lf",
];

/// A `.gitattributes` in a folder above the base.
pub struct OuterRules {
    /// The base's path from that folder.
    pub base: String,
    pub text: String,
}

/// What must be appended to a base's `.gitattributes` that holds `existing`; empty if nothing. A merge
/// attribute that covers a file already, whatever it says, is the user's choice. Further out that takes a
/// pattern which names the base's folder: a project's `*.jsonl` was written for other files.
pub fn missing_attributes(existing: &str, outer: impl Iterator<Item = OuterRules>) -> String {
    let mut missing = RULES.to_vec();
    let sample = |pattern: &str| pattern.replace("**", "overview.md");
    // Every write comes here, and nearly always finds our own patterns, which need no matcher.
    missing.retain(|(ours, _)| !merge_patterns(existing).any(|pattern| pattern == *ours));
    missing.retain(|(ours, _)| !merge_patterns(existing).any(|pattern| covers(pattern, &sample(ours))));
    if missing.is_empty() {
        return String::new();
    }
    for OuterRules { base, text } in outer {
        let folder = base.rsplit('/').next().unwrap_or_default();
        for pattern in merge_patterns(&text).filter(|pattern| pattern.split('/').any(|part| part == folder)) {
            missing.retain(|(ours, _)| !covers(pattern, &format!("{base}/{}", sample(ours))));
        }
    }
    // The file marks a folder as a base, so it is needed even without a rule.
    if missing.is_empty() && existing.is_empty() {
        return "# The merge rules for this folder are further out.\n".to_owned();
    }
    on_own_lines(existing, missing.iter().map(|(pattern, attributes)| format!("{pattern} {attributes}")))
}

/// The pattern of each line that sets or unsets `merge`, as the built-in `binary` does.
fn merge_patterns(text: &str) -> impl Iterator<Item = &str> {
    let names_merge = |word: &str| {
        word == "binary" || word.trim_start_matches(['-', '!']).split('=').next() == Some("merge")
    };
    text.lines().filter_map(move |line| {
        let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
        let pattern = words.next().filter(|first| !first.starts_with('#'))?;
        words.any(names_merge).then(|| pattern.trim_matches('"'))
    })
}

/// As git matches: a pattern without a slash goes by the file's name, at any depth.
fn covers(pattern: &str, path: &str) -> bool {
    let path = if pattern.contains('/') { path } else { path.rsplit('/').next().unwrap_or(path) };
    let glob = GlobBuilder::new(pattern.trim_start_matches('/')).literal_separator(true).build();
    glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
}

/// What must be appended to a base's `.gitattributes` for git to leave its line ends as they are.
pub fn missing_line_end_rules(existing: &str) -> String {
    missing_lines(existing, &LINE_END_RULES)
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
    fn missing_attributes(existing: &str) -> String {
        super::missing_attributes(existing, std::iter::empty())
    }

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
