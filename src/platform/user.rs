//! Where each system keeps a user's files. The caller reads the variables.

/// The variables that name the home folder, the best first. On Windows the agents' hosts pass over `HOME`.
pub const HOME_VARIABLES: &[&str] = if cfg!(windows) { &["USERPROFILE", "HOME"] } else { &["HOME"] };

/// Whether other programs hand a command line to PowerShell, and not to a POSIX shell.
pub const SHELL_IS_POWERSHELL: bool = cfg!(windows);

pub const NAME_VARIABLE: &str = if cfg!(windows) { "USERNAME" } else { "USER" };

/// The folder in which desktop programs keep their settings: the variable that can move it, and its usual
/// path from the home folder.
pub const SETTINGS_FOLDER: (Option<&str>, &str) = if cfg!(windows) {
    (Some("APPDATA"), "AppData/Roaming")
} else if cfg!(target_vendor = "apple") {
    (None, "Library/Application Support")
} else {
    (Some("XDG_CONFIG_HOME"), ".config")
};
