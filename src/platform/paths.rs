//! Paths as the log and git spell them, which is the same on every system.

use std::borrow::Cow;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::links::RealPath;

/// The names that Windows gives to devices, in any folder and with any extension.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];

/// What Finder and Explorer leave in a folder that someone has looked at.
pub const FILE_MANAGERS_FILES: [&str; 3] = [".DS_Store", "desktop.ini", "Thumbs.db"];

pub trait PortablePath {
    /// With `/` between its parts. On macOS its accents are composed, as git composes them there. `None` if
    /// it is not Unicode.
    fn to_portable(&self) -> Option<String>;

    /// The same, with a mark for each byte that is not Unicode.
    fn to_portable_lossy(&self) -> String;
}

impl PortablePath for Path {
    fn to_portable(&self) -> Option<String> {
        self.to_str().map(|path| portable(path.to_owned()))
    }

    fn to_portable_lossy(&self) -> String {
        portable(self.to_string_lossy().into_owned())
    }
}

/// A path or a file's name that this system gave, as [`PortablePath::to_portable`] spells it.
pub fn portable(path: String) -> String {
    if cfg!(windows) {
        path.replace('\\', "/")
    } else if cfg!(target_vendor = "apple") && !path.is_ascii() {
        path.nfc().collect()
    } else {
        path
    }
}

/// The path of this system that another program means. On Windows a `file:` address and Cursor spell `C:/a`
/// as `/C:/a`, and Git Bash as `/c/a`.
pub fn native(path: &Path) -> Cow<'_, Path> {
    let with_drive = path.to_str().filter(|_| cfg!(windows)).and_then(with_drive);
    with_drive.map_or(path.into(), |path| Cow::Owned(path.into()))
}

fn with_drive(path: &str) -> Option<String> {
    let (drive, rest) = path.strip_prefix(['/', '\\'])?.split_at_checked(1)?;
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    let is_drive = drive.bytes().all(|letter| letter.is_ascii_alphabetic()) && rest.starts_with(['/', '\\']);
    is_drive.then(|| format!("{drive}:{rest}"))
}

/// The name that the disk has for `path`, which starts at `root` and has no link in it. Windows and macOS open
/// a file by other spellings too, which git and a teammate's disk would not know.
pub fn spelling_on_disk<'a>(root: &Path, path: &'a str) -> Cow<'a, str> {
    let real = || root.join(path).real_path().ok()?.strip_prefix(root).ok()?.to_portable();
    if cfg!(any(windows, target_vendor = "apple")) {
        real().unwrap_or_else(|| portable(path.to_owned())).into()
    } else {
        path.into()
    }
}

/// Whether a file can have this name on every system. Git for Windows refuses to check out any other.
pub fn is_portable_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    !DEVICES.contains(&stem.as_str())
        && !port.is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']))
        && !name.ends_with(['.', ' '])
        && !name.contains(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c))
}

/// Whether a path starts at a root or a drive on any system, since a teammate's may have written it.
pub fn is_full_path(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// Whether this system can have a file at a path from a project's root, such as a teammate has cited.
pub fn can_exist(path: &str) -> bool {
    !cfg!(windows) || path.split('/').all(is_portable_name)
}

/// Refuses a name with which Windows would open a device, or a hidden stream of another file.
pub(super) fn check_name(path: &Path) -> std::io::Result<()> {
    if cfg!(windows) && path.file_name().is_some_and(|name| !is_portable_name(&name.to_string_lossy())) {
        return Err(std::io::Error::new(std::io::ErrorKind::InvalidFilename, "Windows allows no such name"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_is_read_as_an_address_and_as_git_bash_spell_it() {
        for (path, expected) in [("/C:/a/b", "C:/a/b"), ("/d/a", "d:/a"), (r"\c:\a", r"c:\a")] {
            assert_eq!(with_drive(path).as_deref(), Some(expected));
        }
        for path in ["/src/a", "c/a", "C:/a", "//c/share", "/é/a", "/1/a", "/", "/c"] {
            assert_eq!(with_drive(path), None, "{path}");
        }
    }

    #[test]
    fn a_device_is_no_portable_name_whatever_its_extension() {
        for name in ["aux.md", "Con", "nul.x.md", "COM1.md", "a:b.md", "a?.md", "a."] {
            assert!(!is_portable_name(name), "{name}");
        }
        for name in ["auxiliary.md", "fact.con.md", "com10.md", "com.md", ".gitignore", "é.md"] {
            assert!(is_portable_name(name), "{name}");
        }
    }
}
