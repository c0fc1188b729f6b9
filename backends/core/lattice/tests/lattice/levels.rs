//! Every set of instructions, each in a process of its own.

use std::env;
use std::process::Command;

use weir_lattice::bfv::{Bfv, Parameters};
use weir_lattice::{Integer, NativeRing, Result, Sign};
use weir_party::cpu;

use crate::prg;

/// Carries the best level's [`transcript`] to the lower ones.
const EXPECTED: &str = "WEIR_TEST_TRANSCRIPT";

/// A hash of the keys, ciphertexts, replies and plaintexts of seeded exchanges.
fn transcript() -> Result<String> {
    let mut hash = blake3::Hasher::new();
    // These have primes of 29 to 50 bits.
    for bits in [56, 99, 168] {
        let bfv = Bfv::new(
            &NativeRing,
            Parameters::blinded(&(Integer::from(1) << bits), 1)?,
        )?;
        let (plain, degree) = (bfv.plain(), bfv.ring().degree());
        let mut worker = bfv.worker(prg());
        let (secret, public) = worker.generate_keys();
        let values: Vec<u64> = prg().vector(degree);
        let (mut slots, mut decrypted) = (bfv.ring().zero(), plain.zero());
        plain.set_integers(&mut slots, &values, 24, Sign::Centred);
        let mut ciphertext = vec![0; bfv.ciphertext_bytes()];
        worker.encrypt(&secret, &slots, &mut ciphertext);
        worker.lift_blinded(&mut slots);
        let (products, key) = ([(&ciphertext[..], &slots)], bfv.decode(&public)?);
        let mut replies = [(); 2].map(|()| vec![0; bfv.reply_bytes()]);
        worker.evaluate(&key, &products, &slots, &mut replies[0])?;
        worker.evaluate_blinded(&products, &slots, &mut replies[1])?;
        for reply in &replies {
            let mut words = vec![0; degree];
            worker.decrypt_integers(&secret, reply, &mut decrypted, &mut words)?;
            let signed = values.iter().map(|&value| (value as i64) << 40 >> 40);
            assert!(signed.map(|x| (x * x + x) as u64).eq(words));
            hash.update(reply)
                .update(bytemuck::cast_slice(decrypted.residues()));
        }
        hash.update(&public).update(&ciphertext);
    }
    Ok(hash.finalize().to_string())
}

#[test]
fn lower_levels_pass_the_same_tests_and_give_the_same_bits() {
    let own = transcript().unwrap();
    if let Ok(expected) = env::var(EXPECTED) {
        return assert_eq!(own, expected);
    }
    for level in cpu::levels().filter(|&level| level != cpu::level()) {
        let run = Command::new(env::current_exe().unwrap())
            .env("WEIR_SIMD", level.name())
            .env(EXPECTED, &own)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&run.stdout);
        assert!(run.status.success(), "{level:?}: {report}");
    }
}
