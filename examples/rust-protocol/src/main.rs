//! The tutorial's protocol, as a backend of its own.

mod and_triples;

fn main() -> std::process::ExitCode {
    weir_party::process::serve(|_protocol, keys, party| {
        and_triples::run(party, &keys.parse()?, &weir_ot::SoftSpoken)
    })
}
