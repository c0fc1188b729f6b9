//! Tests of `weir-party`, through its public interface.

mod channel;
mod commitments;
mod pipeline;
mod random;
