//! Symbols, citations and where they have moved.
