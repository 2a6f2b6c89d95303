//! Tests of citing and judging, on real files.
