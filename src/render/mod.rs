//! Turns typed results into text for people and agents. It decides nothing.
