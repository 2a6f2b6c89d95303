//! Finds items by their words: retrievers give scored candidates.
