"""The parts of scripts/measure-drift."""
