//! Party 0 cheats, and the others must abort for the right reason. A party that fails has no columns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use weir_cyclotomic::Wide;
use weir_cyclotomic::bgv::{Bgv, Level};
use weir_party::{Error, Prg};
use weir_testkit::{Envelope, Network, alter_each_message};

use super::*;
use crate::KeyGeneration;
use crate::auth::auth;
use crate::check::{check_macs, wide_mask};
use crate::inputs::input_masks;
use crate::parameters::LONG_RUN;
use crate::shared::{Shared, Triples};
use crate::triple::{checked_truncation, triple, wide_triples};
use crate::truncate::truncate;
use crate::vole::Factor;

const FAILED_PROOF: &str = "party 0 failed a zero-knowledge proof";
const FAILED_MACS: &str = "the MAC check failed";

/// The honest parties' reasons, leaving out those that only saw another party leave.
fn reasons<T>(results: Vec<Result<Finished<T>>>) -> Vec<String> {
    let honest = results.into_iter().skip(1);
    let errors = honest.map(|result| result.err().expect("an honest party finished"));
    let own = errors.filter(|error| !matches!(error, Error::Lost { .. }));
    own.map(|error| error.to_string()).collect()
}

#[track_caller]
fn assert_caught<T>(results: Vec<Result<Finished<T>>>, reason: &str) {
    let reasons = reasons(results);
    let expected = !reasons.is_empty() && reasons.iter().all(|given| given.contains(reason));
    assert!(expected, "{reasons:?}");
}

fn noise(len: usize, bits: u32) -> Wide {
    Wide::random(&mut Prg::from_seed(&[7; 32]), len, bits)
}

/// A long run proves its keys with binary challenges, and a short one with those of the ring.
fn assert_bad_secrets_caught(spoil: impl Fn(&Tables, &mut Secrets) + Sync) {
    for count in [1, LONG_RUN] {
        let tables = toy_tables(&Keys {
            count,
            ..toy_keys()
        });
        let results = Network::new(3).try_run(|party| {
            let mut secrets = Secrets::sample(&tables);
            if party.id() == 0 {
                spoil(&tables, &mut secrets);
            }
            Session::establish(party, &tables, secrets).map(drop)
        });
        assert_caught(results, FAILED_PROOF);
    }
}

fn assert_bad_factor_caught(spoil: impl Fn(&Tables, &mut Factor) + Sync) {
    let tables = toy_tables(&toy_keys());
    let results = Network::new(3).try_run(|party| {
        let session = honest_session(party, &tables)?;
        let mut factors = Factor::sample(party, &session, 2)?;
        if party.id() == 0 {
            spoil(&tables, &mut factors[1]);
        }
        triple(party, &session, factors).map(drop)
    });
    assert_caught(results, FAILED_PROOF);
}

/// A run in which `alter` changes party 0's messages of one length, or only those to `victim`.
fn tampered(
    parties: usize,
    victim: Option<usize>,
    length: impl Fn(&Tables) -> usize,
    alter: impl Fn(&Tables, &mut Vec<u8>) + Send + Sync + 'static,
) -> Vec<Result<Finished<Outcome>>> {
    let tables = Arc::new(toy_tables(&toy_keys()));
    let (length, relays) = (length(&tables), Arc::clone(&tables));
    let network = Network::new(parties).tamper(move |Envelope { from, to, .. }, message| {
        if from == 0 && victim.is_none_or(|victim| victim == to) && message.len() == length {
            alter(&relays, message);
        }
    });
    network.try_run(|party| honest_run(party, &toy_keys(), &tables))
}

/// The length of what step 1 of truncation reveals for two instances.
fn revealed_bytes(tables: &Tables) -> usize {
    2 * Wide::encoded_bytes(tables.packing.capacity(), tables.parameters.widths.key)
}

#[test]
fn a_key_with_a_large_secret_or_error() {
    let key = |bgv: &Bgv, secret_bits, error_bits| {
        let len = bgv.parameters().dimension();
        bgv.secret_key_from(noise(len, secret_bits), noise(len, error_bits))
    };
    assert_bad_secrets_caught(|tables, secrets| secrets.vole = key(&tables.vole, 1, 70));
    assert_bad_secrets_caught(|tables, secrets| secrets.auth = key(&tables.auth, 60, 1));
}

#[test]
fn a_mac_key_that_is_not_a_constant() {
    assert_bad_secrets_caught(|tables, secrets| {
        let (len, bits) = (
            tables.auth.parameters().dimension(),
            tables.parameters.widths.wide(),
        );
        secrets.mac_key_opening = tables.auth.opening(&mut Prg::from_os(), &noise(len, bits));
    });
}

#[test]
fn oversized_noise_in_a_factor() {
    assert_bad_factor_caught(|_, factor| factor.opening.error = noise(TOY_INDEX - 1, 70));
}

#[test]
fn oversized_noise_on_the_mac_key() {
    assert_bad_secrets_caught(|tables, secrets| {
        secrets.mac_key_opening.ephemeral = noise(tables.auth.parameters().dimension(), 70);
    });
}

/// Section 5: a coefficient that the packing leaves empty is set, so that products spill into
/// other values. The noise is honest, so only the proof of message knowledge can tell.
#[test]
fn a_mis_packed_factor() {
    assert_bad_factor_caught(|tables, factor| {
        let mut plaintext = tables.packing.pack(&factor.values);
        let monomial = Wide::small(TOY_INDEX - 1, 1, |coefficients| coefficients[11] = 1);
        plaintext.add(&monomial);
        factor.opening = tables.vole.opening(&mut Prg::from_os(), &plaintext);
    });
}

/// The cheater's replies use another share of α than the one that it encrypted.
#[test]
fn a_vole_reply_with_another_mac_key() {
    let tables = toy_tables(&toy_keys());
    let results = Network::new(3).try_run(|party| {
        let mut session = honest_session(party, &tables)?;
        if party.id() == 0 {
            session.mac_key.add(&Wide::small(1, 1, |one| one[0] = 1));
        }
        triple(party, &session, Factor::sample(party, &session, 1)?).map(drop)
    });
    assert_caught(results, FAILED_MACS);
}

/// Alters party 0's replies to party 1, given as their three ciphertexts.
fn altered_reply(alter: fn(&mut [Vec<u8>])) -> Vec<Result<Finished<Outcome>>> {
    let length = |tables: &Tables| 6 * tables.vole.polynomial_bytes(Level::Switched);
    tampered(3, Some(1), length, move |_, message| {
        let mut replies: Vec<_> = message.chunks(message.len() / 3).map(Vec::from).collect();
        alter(&mut replies);
        *message = replies.concat();
    })
}

/// Another of its replies is a valid packing, so the shares of c are merely shifted.
#[test]
fn a_vole_reply_shifted_by_a_valid_packing() {
    let results = altered_reply(|replies| replies[1] = replies[2].clone());
    assert_caught(results, FAILED_MACS);
}

#[test]
fn a_vole_reply_that_is_no_packing() {
    let results = altered_reply(|replies| replies[1][..64].fill(0));
    assert_caught(results, "not a valid packing");
}

#[test]
fn a_wrong_reply_in_auth() {
    let length = |tables: &Tables| 2 * tables.auth.polynomial_bytes(Level::Switched);
    let results = tampered(3, Some(2), length, |_, message| message[0] ^= 1);
    assert_caught(results, FAILED_MACS);
}

#[test]
fn wrong_low_bits_in_truncation() {
    let results = tampered(2, None, revealed_bytes, |_, message| message[0] ^= 1);
    assert_caught(results, "the truncation check failed");
}

/// One random combination would lose an error in the top one of the low bits to an even weight, and
/// a plain sum would lose two such errors.
#[test]
fn low_bits_that_do_not_cancel_never_pass_truncation() {
    let tables = toy_tables(&toy_keys());
    let (widths, len) = (tables.parameters.widths, tables.packing.capacity());
    Network::new(2).run(|party| {
        let session = honest_session(party, &tables)?;
        let (wide, _) = wide_triples(party, &session, Factor::sample(party, &session, 1)?)?;
        for position in 0..24 {
            let [mut a, b, mut c] = wide[0].parts().map(Shared::clone);
            let error = Wide::small(len, 1, |bits| bits[position..][..2].fill(party.id() as i64));
            let spoiled = [&mut a.mac, &mut c.value, &mut c.mac]
                .into_iter()
                .nth(position % 3);
            (spoiled.unwrap()).add(&error.shifted_up(widths.truncated() - 1));
            let result = truncate(party, &session, vec![Triples { a, b, c }]);
            assert!(result.is_err_and(|error| error.to_string() == "the truncation check failed"));
        }
        Ok(())
    });
}

#[test]
fn low_bits_in_truncation_that_were_not_committed() {
    let length = |tables: &Tables| {
        let subset_sums = Wide::encoded_bytes(64, tables.parameters.widths.truncated());
        6 * Wide::encoded_bytes(tables.packing.capacity(), 1) + subset_sums
    };
    let results = tampered(2, None, length, |_, message| message[0] ^= 1);
    assert_caught(results, "party 0 opened a commitment to another value");
}

/// Party 0 claims a top revealed bit that is not that of its a. With α and that b even, Figure 5's
/// check passes, so one run in four reaches the check that follows it.
#[test]
fn a_lie_that_truncation_misses_fails_the_second_mac_check() {
    let keys = Keys {
        keygen: KeyGeneration::Dealer,
        ..toy_keys()
    };
    let tables = toy_tables(&keys);
    let (widths, len) = (tables.parameters.widths, tables.packing.capacity());
    let lie = Wide::small(len, 1, |bits| bits[0] = 1).shifted_up(widths.truncated() - 1);
    let reaches_second_check = |_| {
        let results = Network::new(2).try_run(|party| {
            let session = honest_session(party, &tables)?;
            let (mut wide, mask) =
                wide_triples(party, &session, Factor::sample(party, &session, 1)?)?;
            if party.id() == 0 {
                wide[0].a.value.add(&lie);
            }
            checked_truncation(party, &session, wide, &mask).map(drop)
        });
        reasons(results) == [FAILED_MACS]
    };
    assert!((0..100).any(reaches_second_check));
}

/// A single combination would miss each of these errors every other time, as it would that lie if
/// the liar adjusted its opening.
#[test]
fn an_error_in_the_top_bit_never_survives_truncation() {
    let tables = toy_tables(&toy_keys());
    let (widths, len) = (tables.parameters.widths, tables.packing.capacity());
    Network::new(2).run(|party| {
        let session = honest_session(party, &tables)?;
        let (wide, masks) = wide_triples(party, &session, Factor::sample(party, &session, 1)?)?;
        for position in (0..len).step_by(4) {
            let [mut a, b, mut c] = wide[0].parts().map(Shared::clone);
            let error = Wide::small(len, 1, |bits| bits[position] = party.id() as i64);
            let spoiled = if position % 8 == 0 { &mut a } else { &mut c };
            spoiled.mac.add(&error.shifted_up(widths.wide() - 1));
            let result = checked_truncation(party, &session, vec![Triples { a, b, c }], &masks);
            assert!(result.is_err_and(|error| error.to_string() == FAILED_MACS));
        }
        Ok(())
    });
}

#[test]
fn a_false_opening() {
    let tables = toy_tables(&toy_keys());
    let results = Network::new(3).try_run(|party| {
        let session = honest_session(party, &tables)?;
        let mut shares = auth(party, &session, 1, |pieces| pieces.sum())?.remove(0);
        let mask = wide_mask(&shares, 0, tables.parameters.widths);
        if party.id() == 0 {
            shares.value.add(&noise(shares.value.len(), 1));
        }
        check_macs(party, &session, &[&shares], &mask)
    });
    assert_caught(results, FAILED_MACS);
}

/// Party 0's first message after Auth is the seed of its shares of party 1's masks.
#[test]
fn a_false_share_of_an_input_mask() {
    let tables = toy_tables(&toy_keys());
    let reply_bytes = 2 * tables.auth.polynomial_bytes(Level::Switched);
    let after_reply = AtomicBool::new(false);
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == 0 && after_reply.swap(message.len() == reply_bytes, Ordering::Relaxed) {
            message[0] ^= 1;
        }
    });
    let results = network.try_run(|party| input_masks(party, &honest_session(party, &tables)?, 9));
    assert_caught(results, FAILED_MACS);
}

#[test]
fn different_broadcasts_to_different_parties() {
    let lengths: [fn(&Tables) -> usize; 5] = [
        |tables| tables.vole.polynomial_bytes(Level::Fresh),
        |tables| 2 * tables.auth.polynomial_bytes(Level::Fresh),
        |tables| 2 * tables.vole.polynomial_bytes(Level::Fresh),
        revealed_bytes,
        // Whether a prover answers.
        |_| 1,
    ];
    for length in lengths {
        let results = tampered(3, Some(1), length, |_, message| message[0] ^= 1);
        assert_caught(results, "inconsistent broadcast");
    }
}

#[test]
fn an_answer_that_is_neither_yes_nor_no() {
    let results = tampered(2, None, |_| 1, |_, answer| answer[0] = 2);
    assert_caught(results, "neither answered a challenge nor withdrew");
}

#[test]
fn any_one_altered_message_aborts_the_run_or_changes_nothing() {
    let keys = Keys {
        count: 1,
        input_masks: 10,
        keygen: KeyGeneration::Dealer,
        ..toy_keys()
    };
    let tables = toy_tables(&keys);
    let aborted = alter_each_message(
        |party| honest_run(party, &keys, &tables),
        |parties| assert_right(&keys, parties),
    );
    assert!(aborted > 60, "{aborted}");
}
