//! One party of a protocol run.
