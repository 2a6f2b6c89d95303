"""Runs real agent hosts against a stand-in for their model."""
