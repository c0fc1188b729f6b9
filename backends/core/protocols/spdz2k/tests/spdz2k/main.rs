//! SPDZ2k's preprocessing, with its parties on threads.

mod cheating;
mod honest;
