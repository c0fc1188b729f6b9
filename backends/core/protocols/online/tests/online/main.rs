//! The online phase, on the tuples of a dealer.

mod cheating;
mod dealer;
mod honest;
mod sample;
mod stored;
