//! Named points at which a test can stop the process or fail its I/O. A release build has none.

use std::io;

#[cfg(debug_assertions)]
type Hook = Box<dyn Fn(&str) -> io::Result<()> + Send + Sync>;

#[cfg(debug_assertions)]
static HOOK: std::sync::OnceLock<Hook> = std::sync::OnceLock::new();

/// Sets what happens at every point, once for the process.
#[cfg(debug_assertions)]
pub fn install(hook: Hook) {
    let _ = HOOK.set(hook);
}

/// Marks the moment before the step `name`, whose failure this result stands for.
#[cfg(debug_assertions)]
pub fn point(name: &str) -> io::Result<()> {
    HOOK.get().map_or(Ok(()), |hook| hook(name))
}

#[cfg(not(debug_assertions))]
#[inline(always)]
pub fn point(_name: &str) -> io::Result<()> {
    Ok(())
}
