//! A markdown formatter's version of our pages.

use super::{add_finding, problems, put_script};
use crate::support::Repo;

/// Does what formatters do: pads tables, renumbers and re-marks lists, changes escapes and emphasis, wraps
/// lines, and formats quoted code.
const FORMATTER: &str = r#"perl -pi -e '
    s/---/ :---- /g if /^\|---/; s/^- /* /; s/^\d+\. /1. /; s/\*\*/__/g; s/wraps_around/wraps\\_around/;
    s/^No check/No\ncheck/; s/\x27ok\x27$/"ok";/; s/x=>x\+\.50/(x) => x + 0.5/' "$@""#;

const STAGED: &str = "pages=$(git diff --cached --name-only | grep -E 'INDEX|findings/|survey/') || exit 0";

fn project() -> Repo {
    let repo = Repo::new();
    repo.put("src/a.js", "function ok() {\n  const f = x=>x+.50\n  return 'ok'\n}\n");
    repo.commit_all("Add a script");
    put_script(&repo, "../format", FORMATTER);
    repo.write_fact("a");
    add_finding(&repo, "f1", "src/a.js:ok");
    repo
}

fn format_pages(repo: &Repo) {
    let script = "../format .fieldbook/INDEX.md .fieldbook/findings/*.md .fieldbook/survey/*.md";
    repo.finish(repo.command("sh").args(["-c", script]), b"").ok();
}

#[test]
fn formatted_pages_are_left_alone() {
    let repo = project();
    repo.run(&["commit", "As written"]).ok();
    format_pages(&repo);
    assert!(repo.read(".fieldbook/findings/f1.md").contains("(x) => x + 0.5\n  return \"ok\";"));
    repo.commit_all("Format");
    let synced = repo.json(&["sync"]);
    assert_eq!((&synced["written"], &synced["saved"]), (&0.into(), &0.into()));
    repo.run(&["index"]).ok();
    assert_eq!(repo.json(&["commit", "Nothing"])["committed"], false);
    assert_eq!((repo.status(), problems(&repo, "pages")), (String::new(), vec![]));
    repo.run(&["review", "HEAD~1...HEAD", "--fail-on", "unsynced"]).ok();
}

#[test]
fn quoted_markup_may_be_formatted_too() {
    for (file, written, formatted) in
        [("a.md", "* *one*\n* two", "- _one_\n- two"), ("a.html", "<img src=x>", "<img src=\"x\" />")]
    {
        let repo = Repo::new();
        repo.put(file, format!("{written}\n"));
        add_finding(&repo, "f1", &format!("{file}:1-{}", written.lines().count()));
        let page = repo.read(".fieldbook/findings/f1.md");
        assert!(page.contains(written), "{page}");
        repo.put(".fieldbook/findings/f1.md", page.replace(written, formatted));
        assert_eq!(problems(&repo, "pages"), [""; 0]);
    }
}

#[test]
fn a_change_of_content_is_no_formatting() {
    let repo = project();
    repo.run(&["sync"]).ok();
    for (page, from, to) in [
        ("findings/f1.md", "**HIGH**", "**LOW**"),
        ("findings/f1.md", "No check", "Nocheck"),
        ("findings/f1.md", "x+.50", "x-.50"),
        ("findings/f1.md", "x+.50", "x+50"),
        ("findings/f1.md", "## History", "<<<<<<< ours\n## History"),
        ("INDEX.md", "(fact.a.md)", "(fact.b.md)"),
        ("survey/overview.md", "| 0 | 1 |", "| 1 | 0 |"),
    ] {
        let (path, written) = (format!(".fieldbook/{page}"), repo.at(".fieldbook").read(page));
        repo.put(&path, written.replace(from, to));
        assert!(problems(&repo, "pages").concat().ends_with(page), "{to}");
        repo.run(&["sync"]).ok();
        assert_eq!(repo.read(&path), written);
    }
}

#[test]
fn a_hook_that_fixes_and_fails_lets_the_second_try_through() {
    let repo = project();
    put_script(&repo, ".git/hooks/pre-commit", &format!("{STAGED}\n../format $pages\ngit diff --quiet"));
    assert!(repo.run(&["commit", "First"]).refused("git_failed").contains("commit again"));
    assert_eq!(repo.json(&["commit", "Second"])["committed"], true);
    assert_eq!(repo.status(), "");
}

#[test]
fn a_hook_that_fixes_and_adds_leaves_a_clean_checkout() {
    let repo = project();
    put_script(&repo, ".git/hooks/pre-commit", &format!("{STAGED}\n../format $pages\ngit add $pages"));
    assert_eq!(repo.json(&["commit", "Once"])["committed"], true);
    assert!(repo.git(&["show", "HEAD:.fieldbook/INDEX.md"]).contains("\n* ["));
    assert_eq!(repo.status(), "");
}

#[test]
fn no_commit_is_made_of_a_change_that_a_hook_undoes() {
    for ending in ["git add $pages", "exit 1"] {
        let repo = project();
        repo.run(&["sync"]).ok();
        let written = repo.read(".fieldbook/INDEX.md");
        format_pages(&repo);
        let head = repo.commit_all("Format");
        put_script(&repo, ".git/hooks/pre-commit", &format!("{STAGED}\n../format $pages\n{ending}"));
        repo.put(".fieldbook/INDEX.md", written);
        assert_eq!(repo.json(&["commit", "Empty"])["committed"], false);
        assert_eq!((repo.git(&["rev-parse", "HEAD"]), repo.status()), (head, String::new()));
    }
}
