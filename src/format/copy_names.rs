//! The names that sync services, file managers, editors and merge tools give to their copies of a file.

/// Words that say "conflict" in the names of Dropbox, Nextcloud, Seafile and Unison, in lower case.
const CONFLICT_WORDS: [&str; 8] =
    ["conflict", "conflit", "konflikt", "конфликт", "競合", "冲突", "衝突", "충돌"];

/// What `git mergetool` calls the versions that it hands to a tool.
const MERGE_VERSIONS: [&str; 4] = ["BASE", "LOCAL", "REMOTE", "BACKUP"];

/// Whether no person would have chosen this name, which is a path without its extension.
pub fn is_marked(name: &str) -> bool {
    let digits_follow = |mark: &str, least: usize| {
        let mut rests = name.split(mark).skip(1);
        rests.any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() >= least)
    };
    // The services add a date, which tells their remark from a title such as "Gaza (conflict)".
    let is_dated_remark = |remark: &str| {
        let remark = remark.split(')').next().unwrap_or(remark).to_lowercase();
        CONFLICT_WORDS.iter().any(|word| remark.contains(word))
            && (remark.contains("conflicted copy") || remark.bytes().filter(u8::is_ascii_digit).count() >= 6)
    };
    let is_merge_version = |version: &&str| {
        name.contains(version)
            && (digits_follow(&format!("_{version}_"), 1) || digits_follow(&format!(".{version}."), 1))
    };
    digits_follow(".sync-conflict-", 8)
        || digits_follow("_conflict-", 8)
        || name.split('(').skip(1).any(is_dated_remark)
        || MERGE_VERSIONS.iter().any(is_merge_version)
        || name.split('/').any(|part| part.starts_with("~$"))
}

/// Each name of which `name` may be a copy, longest first, with what was added to it. Only the last
/// part of a path is looked at.
pub fn originals(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    let cuts = name.rmatch_indices([' ', '(', '[', '-', '_', '.', '~']).map(|(cut, _)| cut);
    cuts.take_while(move |cut| *cut > start).map(|cut| name.split_at(cut))
}

/// Whether `name` is `original` with something added, as in `log 2` or `log-LAPTOP`.
pub fn extends(name: &str, original: &str) -> bool {
    name.starts_with(original) && originals(name).any(|(shorter, _)| shorter == original)
}

/// Whether this is what a tool adds to a name, and not more words: a number after a space, a remark in
/// brackets, "copy", "orig", or a computer's name as OneDrive has it.
pub fn is_tool_suffix(suffix: &str) -> bool {
    let lower = suffix.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_copy_word = |word: &str| {
        ["copy", "kopie", "copie", "copia", "orig", "bak", "backup", "old", "tmp", "conf"].contains(&word)
            || CONFLICT_WORDS.contains(&word)
    };
    let continues_slug = suffix.starts_with('-')
        && suffix.bytes().all(|byte| byte == b'-' || byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    !continues_slug
        && (suffix.strip_prefix(' ').is_some_and(is_number)
            || suffix.trim_start().starts_with(['(', '['])
            || suffix.strip_prefix('-').is_some_and(|host| host.starts_with(char::is_uppercase))
            || suffix.starts_with('~')
            || words.any(is_copy_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_needs_more_than_the_word_conflict() {
        for name in [
            "fact.a (Ana's conflicted copy)",
            "fact.a (Copie en conflit de PC 2026-12-25)",
            "fact.a.sync-conflict-20261225-101010-ABCDEFG",
            "fact.a_conflict-20261225-101010",
            "fact.a_REMOTE_12",
            "tables (conflicted copy 2026-12-25 101010)/orders",
        ] {
            assert!(is_marked(name), "{name}");
        }
        for name in ["decision.sync-conflict-handling", "Merging (conflict rules)", "API_BASE_URL", "x 2"] {
            assert!(!is_marked(name), "{name}");
        }
    }

    #[test]
    fn a_longer_slug_is_no_suffix_of_a_tool() {
        for suffix in [" 2", " copy 3", " - Copy", " (1)", "[Conflict]", "-DESKTOP-4F2K", ".orig"] {
            assert!(is_tool_suffix(suffix), "{suffix}");
        }
        for suffix in ["-2", "-copy", "-v2", " and more", "_notes"] {
            assert!(!is_tool_suffix(suffix), "{suffix}");
        }
    }
}
