use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::model::Code;

/// A project and a home folder side by side.
struct Desk {
    _dir: tempfile::TempDir,
    root: PathBuf,
    machine: Machine,
}

impl Desk {
    fn new(files: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().real_path().unwrap();
        let (project, home, program) = (root.join("p"), root.join("h"), root.join("it's here/fieldbook"));
        let desk = Self {
            machine: Machine { project, home: Some(home), program, ..Machine::default() },
            root,
            _dir: dir,
        };
        for (path, text) in [("p/a", ""), ("h/a", ""), ("it's here/fieldbook", "")].iter().chain(files) {
            desk.write(path, text);
        }
        desk
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    fn install(&self, host: Host, scope: Scope) {
        install(&self.machine, host, scope).unwrap().apply().unwrap();
    }

    fn uninstall(&self, host: Host, scope: Scope) {
        uninstall(&self.machine, host, scope).unwrap().apply().unwrap();
    }

    fn everything(&self) -> BTreeMap<PathBuf, Option<String>> {
        fn walk(dir: &Path, found: &mut BTreeMap<PathBuf, Option<String>>) {
            for path in fs::read_dir(dir).into_iter().flatten().map(|entry| entry.unwrap().path()) {
                walk(&path, found);
                found.insert(path.clone(), fs::read_to_string(path).ok());
            }
        }
        let mut found = BTreeMap::new();
        walk(&self.root, &mut found);
        found
    }

    /// The faults found, after which none is left.
    fn mend(&self) -> Vec<Fault> {
        let problems = diagnose(&self.machine);
        problems.iter().for_each(|problem| problem.plan(&self.machine).unwrap().apply().unwrap());
        assert!(diagnose(&self.machine).is_empty(), "{:?}", diagnose(&self.machine));
        problems.iter().map(|problem| problem.fault).collect()
    }
}

#[test]
fn every_host_and_scope_installs_once_is_healthy_and_leaves_no_trace() {
    for (host, scope) in Host::ALL.into_iter().flat_map(|host| [(host, Scope::Project), (host, Scope::User)])
    {
        let desk = Desk::new(&[]);
        let before = desk.everything();
        desk.install(host, scope);
        let installed = desk.everything();
        let names_machine =
            installed.values().flatten().any(|text| text.contains(&desk.root.to_portable_lossy()));
        assert_eq!(names_machine, scope == Scope::User);
        desk.install(host, scope);
        assert_eq!(desk.everything(), installed);
        assert_eq!(desk.mend(), []);
        desk.uninstall(host, scope);
        assert_eq!(desk.everything(), before, "{host:?} {scope:?}");
    }
}

#[test]
fn uninstalling_restores_empty_containers_and_odd_layouts() {
    let json = [
        "",
        "{}",
        "{\n}\n",
        "// only a comment\n",
        "{\"mcpServers\": {}, \"hooks\": {\"sessionStart\": []}}",
        "{\"version\":1,\"mcpServers\":{\"é\":{\"command\":\"x\"}},\"hooks\":{\"stop\":[{\"command\":\"x\"}]}}\n",
        "{\r\n\t\"version\": 1\r\n}",
    ];
    let toml =
        ["", "a = 1", "[mcp_servers]\n", "mcp_servers = {}\n", "# only a comment\n", "a = 1\r\nb = 2\n"];
    let cursor =
        json.map(|text| (Host::Cursor, vec![("p/.cursor/mcp.json", text), ("p/.cursor/hooks.json", text)]));
    let codex = toml.map(|text| (Host::Codex, vec![("p/.codex/config.toml", text), ("p/AGENTS.md", text)]));
    for (host, files) in cursor.into_iter().chain(codex) {
        let desk = Desk::new(&files);
        let before = desk.everything();
        desk.install(host, Scope::Project);
        assert_eq!(desk.mend(), [], "{files:?}");
        desk.uninstall(host, Scope::Project);
        assert_eq!(desk.everything(), before);
    }
}

#[test]
fn edits_made_after_installing_survive_uninstalling() {
    let desk = Desk::new(&[("p/.claude/settings.json", "{}")]);
    desk.install(Host::Claude, Scope::Project);
    let mut settings = desk.json("p/.claude/settings.json");
    let theirs = json!({"type": "command", "command": "fieldbook context | head"});
    settings["hooks"]["SessionStart"][0]["hooks"].as_array_mut().unwrap().push(theirs.clone());
    desk.write("p/.claude/settings.json", &settings.to_string());
    desk.uninstall(Host::Claude, Scope::Project);
    let left = json!({"hooks": {"SessionStart": [{"matcher": "startup|resume|clear", "hooks": [theirs]}]}});
    assert_eq!(desk.json("p/.claude/settings.json"), left);
}

#[test]
fn instructions_that_two_hosts_share_stay_until_both_are_gone() {
    let desk = Desk::new(&[("p/AGENTS.md", "Ours.\n")]);
    desk.install(Host::Codex, Scope::Project);
    desk.install(Host::Claude, Scope::Project);
    assert!(!desk.root.join("p/CLAUDE.md").exists());
    desk.uninstall(Host::Codex, Scope::Project);
    assert_eq!(desk.read("p/AGENTS.md").matches("fieldbook-guide:begin").count(), 1);
    desk.uninstall(Host::Claude, Scope::Project);
    assert_eq!(desk.read("p/AGENTS.md"), "Ours.\n");
}

#[test]
#[cfg(unix)]
fn a_shared_folder_of_skills_does_not_make_a_host_look_set_up() {
    let desk = Desk::new(&[("p/.agents/skills/other/SKILL.md", ""), ("p/.claude/settings.json", "{}")]);
    symlink("../.agents/skills", desk.root.join("p/.claude/skills")).unwrap();
    let before = desk.everything();
    desk.install(Host::Codex, Scope::Project);
    assert_eq!(desk.mend(), []);
    desk.install(Host::Claude, Scope::Project);
    for host in [Host::Codex, Host::Claude] {
        desk.uninstall(host, Scope::Project);
        assert_eq!(desk.mend(), []);
    }
    assert_eq!(desk.everything(), before);
}

#[test]
#[cfg(unix)]
fn no_link_leads_a_write_out_of_the_project() {
    let desk = Desk::new(&[("h/notes.md", "Mine.\n")]);
    symlink("../h/notes.md", desk.root.join("p/CLAUDE.md")).unwrap();
    desk.install(Host::Claude, Scope::Project);
    assert_eq!(desk.read("h/notes.md"), "Mine.\n");
    symlink("../h/not-yet", desk.root.join("p/.cursor")).unwrap();
    assert_eq!(install(&desk.machine, Host::Cursor, Scope::Project).unwrap_err().code(), Code::PathRefused);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_puts_the_earlier_ones_back() {
    let desk = Desk::new(&[("p/.mcp.json", "{}")]);
    let plan = install(&desk.machine, Host::Claude, Scope::Project).unwrap();
    // A dangling link reads as "no file yet", and then cannot be made a folder.
    symlink("nowhere", desk.root.join("p/.claude")).unwrap();
    let before = desk.everything();
    assert_eq!(plan.apply().unwrap_err().code(), Code::Io);
    assert_eq!(desk.everything(), before);
}

#[test]
fn a_file_that_changed_since_the_plan_is_not_overwritten() {
    let desk = Desk::new(&[("h/.claude.json", "{}")]);
    let plan = install(&desk.machine, Host::Claude, Scope::User).unwrap();
    desk.write("h/.claude.json", "{\"a\": 1}");
    assert_eq!(plan.apply().unwrap_err().code(), Code::Busy);
    assert_eq!(desk.read("h/.claude.json"), "{\"a\": 1}");
}

#[test]
fn mending_an_entry_keeps_the_options_that_a_user_added() {
    let desk = Desk::new(&[]);
    desk.install(Host::Codex, Scope::User);
    let entry = "[mcp_servers.fieldbook]\ncommand = '/gone/fieldbook' # mine\n\
        args = ['mcp', '--workspace=/other', '--tools', 'core']\ncwd = '/other'\ntool_timeout_sec = 5\n";
    desk.write("h/.codex/config.toml", entry);
    assert_eq!(desk.mend(), [Fault::Stale, Fault::WronglyBound, Fault::WronglyBound]);
    let mended = desk.read("h/.codex/config.toml").replace(&desk.root.to_portable_lossy(), "");
    insta::assert_snapshot!(mended, @r#"
    [mcp_servers.fieldbook]
    command = "/it's here/fieldbook" # mine
    args = ["mcp", "--tools", "core"]
    tool_timeout_sec = 5
    "#);
}

#[test]
fn a_path_of_a_teammates_system_is_one_machines_on_any_other() {
    for folder in ["/home/ann", "C:/Users/ann"] {
        let desk = Desk::new(&[]);
        desk.install(Host::Claude, Scope::Project);
        let entry = json!({"command": format!("{folder}/fieldbook"), "args": ["mcp"], "cwd": folder});
        desk.write("p/.mcp.json", &json!({"mcpServers": {"fieldbook": entry}}).to_string());
        assert_eq!(desk.mend(), [Fault::Stale, Fault::WronglyBound], "{folder}");
    }
}

#[test]
fn a_moved_program_makes_the_server_and_the_hooks_stale() {
    let mut desk = Desk::new(&[("new/fieldbook", "")]);
    desk.install(Host::Claude, Scope::User);
    let old = std::mem::replace(&mut desk.machine.program, desk.root.join("new/fieldbook"));
    assert_eq!(desk.mend(), []);
    fs::remove_file(old).unwrap();
    assert_eq!(desk.mend(), [Fault::Stale; 3]);
}

#[test]
fn only_an_entry_that_adds_nothing_is_a_duplicate() {
    let desk = Desk::new(&[]);
    desk.install(Host::Claude, Scope::Project);
    let entry = |args: &[&str]| json!({"command": "fieldbook", "args": args});
    let (plain, other) = (entry(&["mcp"]), entry(&["mcp", "--workspace", "vendor/lib"]));
    desk.write(
        "p/.mcp.json",
        &json!({"mcpServers": {"fieldbook": plain, "kb": plain, "lib": other}}).to_string(),
    );
    let project = desk.machine.project.to_str().unwrap();
    let local = json!({"projects": {project: {"trusted": true, "mcpServers": {"fieldbook": plain}}}});
    desk.write("h/.claude.json", &local.to_string());
    assert_eq!(desk.mend(), [Fault::Duplicate; 2]);
    assert_eq!(desk.json("p/.mcp.json"), json!({"mcpServers": {"fieldbook": plain, "lib": other}}));
    assert_eq!(desk.json("h/.claude.json"), json!({"projects": {project: {"trusted": true}}}));
}

#[test]
fn a_program_from_a_package_runner_is_copied_to_where_it_lasts() {
    for (lent, folder) in [
        ("npx/1/node_modules/.bin", "npx/1/node_modules/fieldbook-linux-x64/bin"),
        ("uv/archive/1/bin", "uv/archive/1/bin"),
    ] {
        let mut desk = Desk::new(&[("uv/CACHEDIR.TAG", ""), ("uv/archive/1/pyvenv.cfg", "")]);
        let program = |folder: &str| format!("{folder}/fieldbook{EXE_SUFFIX}");
        desk.write(&program(lent), "#!launcher");
        desk.write(&program(folder), "first");
        desk.machine.program = desk.root.join(program(folder));
        desk.machine.search_path = vec![desk.root.join(lent)];
        let notes =
            |desk: &Desk| install(&desk.machine, Host::Claude, Scope::Project).unwrap().notes.concat();
        assert!(notes(&desk).starts_with("~/.local/bin is not on your PATH"));
        desk.machine.search_path.push(desk.root.join("h/.local/bin"));
        assert_eq!(notes(&desk), "");
        assert!(!desk.root.join("h/.local").exists());

        desk.install(Host::Claude, Scope::User);
        assert_eq!(desk.read(&program("h/.local/bin")), "first");
        let server = desk.json("h/.claude.json")["mcpServers"]["fieldbook"]["command"].take();
        assert_eq!(Path::new(server.as_str().unwrap()), desk.root.join(program("h/.local/bin")));
        desk.write(&program(folder), "second");
        desk.install(Host::Claude, Scope::Project);
        assert_eq!(desk.read(&program("h/.local/bin")), "second");

        desk.write("npm/bin/fieldbook", "#!launcher");
        desk.machine.search_path.insert(1, desk.root.join("npm/bin"));
        assert!(notes(&desk).contains("is a launcher"));
    }
}

#[test]
fn a_program_in_a_lasting_environment_is_not_copied() {
    let mut desk =
        Desk::new(&[("tool/CACHEDIR.TAG", ""), ("tool/pyvenv.cfg", ""), ("tool/bin/fieldbook", "")]);
    desk.machine.program = desk.root.join("tool/bin/fieldbook");
    assert!(install(&desk.machine, Host::Claude, Scope::User).unwrap().program.is_none());
}

#[test]
fn a_hook_of_an_earlier_release_is_rewritten_in_place_with_its_options() {
    let desk = Desk::new(&[]);
    desk.install(Host::Claude, Scope::Project);
    let mut settings = desk.json("p/.claude/settings.json");
    let earlier = "fieldbook context --profile session-start --format json --budget 900";
    settings["hooks"]["SessionStart"][0]["hooks"][0] = json!({"command": earlier, "timeout": 3});
    let mut expected = settings.clone();
    expected["hooks"]["SessionStart"][0]["hooks"][0]["command"] = format!("{earlier}; exit 0").into();
    settings["hooks"]["Stop"][0]["hooks"][0]["command"] = "fieldbook hook claude || exit 0".into();
    desk.write("p/.claude/settings.json", &settings.to_string());
    assert_eq!(desk.mend(), [Fault::Stale]);
    assert_eq!(desk.json("p/.claude/settings.json"), expected);
}
