//! The backend whose lattice engines are Microsoft SEAL's.

fn main() -> std::process::ExitCode {
    weir_protocols::serve(&weir_seal::engines())
}
