//! Plans and applies changes to agent hosts' configuration.
