//! How to begin: what an empty base could import or check, and the parts into which the code falls.

mod found;
mod opening;
mod parts;
mod subsystems;

pub use found::{Found, found_in};
pub use opening::Opening;
pub use subsystems::proposed_subsystems;
