//! Both ciphers on small keys, with a party that replies to itself.

use weir_factoring::{
    Cipher, Ciphers, Evaluator, Integer, Keys, NativeCiphers, Parameters, Scheme, Sums, dgk,
    paillier, run,
};
use weir_party::{Preset, Prg, Result};
use weir_triples::{Ahe, TripleKeys};

const CIPHERS: [Cipher; 2] = [Cipher::Paillier, Cipher::Dgk];
const SMALL_DGK: dgk::Sizes = dgk::Sizes {
    modulus: 512,
    subgroup: 64,
    plaintext: 8,
};

fn keys(bits: u32, count: u64) -> Keys {
    let preset = Preset::Default;
    Keys {
        triples: TripleKeys {
            bits,
            count,
            preset,
        },
        key_bits: 1024,
    }
}

fn scheme(cipher: Cipher, bits: u32) -> Result<(Scheme<'static>, Vec<u8>)> {
    let parameters = Parameters::new(cipher, &keys(bits, 1 << 20))?;
    let mut scheme = Scheme::new(parameters, &NativeCiphers);
    let public_key = scheme.generate_keys()?;
    scheme.add_public_key(0, &public_key)?;
    Ok((scheme, public_key))
}

fn encrypt(scheme: &Scheme, values: &[u64]) -> Result<Vec<u8>> {
    let mut ciphertext = vec![0; scheme.layout().ciphertext_bytes];
    scheme.worker()?.encrypt(values, &mut ciphertext)?;
    Ok(ciphertext)
}

fn reply(
    scheme: &Scheme,
    encrypted: [&[u8]; 2],
    by: [&[u64]; 2],
    masks: &[u64],
) -> Result<Vec<u8>> {
    let (mut worker, mut reply) = (scheme.worker()?, vec![0; scheme.layout().reply_bytes]);
    worker.set_multipliers(by)?;
    worker.multiply_and_mask(0, encrypted, masks, &mut reply)?;
    Ok(reply)
}

#[test]
fn a_reply_decrypts_to_the_masked_products() -> Result<()> {
    let mut prg = Prg::from_seed(&[1; 32]);
    for (cipher, bits) in CIPHERS
        .into_iter()
        .flat_map(|c| [1, 13, 32, 64].map(|b| (c, b)))
    {
        let (scheme, _) = scheme(cipher, bits)?;
        let (layout, low) = (scheme.layout(), u64::MAX >> (64 - bits));
        // The first slots hold the largest values, whose sums come closest to a carry.
        let mut draw = |words: usize, low: u64| -> Vec<u64> {
            let word = |index| {
                if index < 2 * words {
                    low
                } else {
                    prg.random::<u64>() & low
                }
            };
            (0..layout.slots * words).map(word).collect()
        };
        let [a, b, x, y] = [(); 4].map(|()| draw(1, low));
        let masks = draw(layout.mask_words(), u64::MAX);
        let encrypted = [&encrypt(&scheme, &a)?[..], &encrypt(&scheme, &b)?];
        let mut found = vec![0; layout.slots];
        scheme
            .worker()?
            .decrypt(&reply(&scheme, encrypted, [&x, &y], &masks)?, &mut found)?;
        for (i, found) in found.into_iter().enumerate() {
            let sum = a[i]
                .wrapping_mul(x[i])
                .wrapping_add(b[i].wrapping_mul(y[i]));
            let expected = sum.wrapping_add(masks[i * layout.mask_words()]);
            assert_eq!(
                found & low,
                expected & low,
                "{cipher:?}, {bits} bits, slot {i}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_small_count_takes_a_small_batch() {
    for cipher in CIPHERS {
        for (bits, count, produced) in [(64, 1, 8), (5, 17, 24)] {
            let keys = keys(bits, count);
            let parties = weir_testkit::run(3, |party| run(party, &keys, cipher, &NativeCiphers));
            assert_eq!(parties[0].output.produced, produced);
            for row in 0..produced as usize {
                let [a, b, c] = ["a", "b", "c"].map(|name| {
                    let shares = parties.iter().map(|party| party.columns[name][row]);
                    shares.fold(0, u64::wrapping_add)
                });
                assert_eq!((a.wrapping_mul(b) ^ c) << (64 - bits), 0);
            }
        }
    }
}

#[test]
fn ciphertexts_and_replies_are_randomised() -> Result<()> {
    for cipher in CIPHERS {
        let (scheme, _) = scheme(cipher, 8)?;
        let ones = vec![1; scheme.layout().slots];
        let encrypted = encrypt(&scheme, &ones)?;
        assert!(encrypted[..128] != encrypt(&scheme, &ones)?[..128]);
        let again = || reply(&scheme, [&encrypted; 2], [&ones; 2], &ones);
        assert!(again()?[..128] != again()?[..128]);
    }
    Ok(())
}

#[test]
fn paillier_masks_smudge_every_slot() -> Result<()> {
    let (scheme, _) = scheme(Cipher::Paillier, 8)?;
    let layout = scheme.layout();
    assert_eq!(layout.mask_bits, 2 * 8 + 1 + 40);
    let (zeros, masks) = (vec![0; layout.slots], vec![u64::MAX; layout.slots]);
    let reply = reply(
        &scheme,
        [&encrypt(&scheme, &zeros)?; 2],
        [&zeros; 2],
        &masks,
    )?;
    let mut found = zeros;
    scheme.worker()?.decrypt(&reply, &mut found)?;
    assert!(
        found
            .iter()
            .all(|slot| slot.trailing_ones() == layout.mask_bits)
    );
    Ok(())
}

/// Replies to encryptions of zero without randomness: powers of the key's base alone.
fn bare_replies(evaluator: &dyn Evaluator, prg: &mut Prg) -> Vec<Integer> {
    let [ones, zeros] = [1, 0].map(|value| vec![Integer::from(value); 8]);
    let sums = Sums {
        ciphertexts: &ones,
        scalars: &[1; 8],
        scalar_bits: 1,
        terms: 1,
    };
    evaluator.evaluate(&sums, &zeros, prg)
}

/// Modulo a square m², the base 1 + m shows its exponent: (1 + m)^r = 1 + r·m.
#[test]
fn a_reply_drowns_the_randomness_of_its_sum() -> Result<()> {
    let m: Integer = (Integer::from(1) << 1024) - 1;
    let base: Integer = m.clone() + 1;
    let paillier = NativeCiphers.paillier_evaluator(
        &paillier::PublicKey {
            n: m.clone(),
            h_n: base.clone(),
        },
        8,
    )?;
    let dgk = NativeCiphers.dgk_evaluator(
        &dgk::PublicKey {
            sizes: SMALL_DGK,
            n: m.clone().square(),
            g: base.clone(),
            h: base,
        },
        8,
    )?;
    for (evaluator, due) in [(paillier, 512 + 64 + 8 + 40), (dgk, 2 * 64 + 64)] {
        let replies = bare_replies(&*evaluator, &mut Prg::from_seed(&[2; 32]));
        let exponents = replies.into_iter().map(|reply| reply / &m);
        assert!(exponents.map(|r| r.significant_bits()).max() >= Some(due));
    }
    Ok(())
}

#[test]
fn jacobi_symbols_tell_nothing_about_dgk_plaintexts() {
    let prg = &mut Prg::from_seed(&[3; 32]);
    for _ in 0..16 {
        let dgk::PublicKey { n, g, h, .. } = dgk::SecretKey::generate(SMALL_DGK, prg).public;
        assert_eq!(
            (g.jacobi(&n), h.jacobi(&n), n.significant_bits()),
            (1, 1, 512)
        );
    }
}

#[test]
fn numbers_out_of_range_are_refused() -> Result<()> {
    for cipher in CIPHERS {
        let (mut scheme, mut public_key) = scheme(cipher, 8)?;
        let (layout, mut values) = (scheme.layout(), vec![0; scheme.layout().slots]);
        for byte in [0, 0xff] {
            let bad = vec![byte; layout.ciphertext_bytes];
            let refused = reply(&scheme, [&bad; 2], [&values; 2], &values);
            assert!(refused.is_err_and(|error| error.blame() == Some(0)));
            assert!(
                scheme
                    .worker()?
                    .decrypt(&bad[..layout.reply_bytes], &mut values)
                    .is_err()
            );
            public_key[128..].fill(byte);
            assert!(scheme.add_public_key(1, &public_key).is_err());
        }
        assert!(
            scheme
                .add_public_key(1, &vec![1; public_key.len()])
                .is_err()
        );
    }
    Ok(())
}

#[test]
fn dgk_refuses_a_number_outside_its_group() -> Result<()> {
    let (scheme, _) = scheme(Cipher::Dgk, 8)?;
    let layout = scheme.layout();
    let decrypted = scheme
        .worker()?
        .decrypt(&vec![1; layout.reply_bytes], &mut vec![0; layout.slots]);
    assert!(decrypted.is_err());
    Ok(())
}
