//! SEAL's engines against the native ones, and against the paper.

mod bfv;
mod fuzz;
mod ring;
