use super::*;

fn keys(bits: u32, mac_bits: u32, preset: Preset) -> Keys {
    Keys {
        bits,
        mac_bits,
        preset,
        count: 1 << 20,
        ..Keys::default()
    }
}

/// Tables 1 and 3. Auth's rows are those of the paper's narrower plaintexts and inputs.
#[test]
fn the_paper_preset_has_the_published_sizes() {
    use KeyGeneration::{Dealer, Secure};
    for (k, s, keygen, spare, rows, vole, auth) in [
        (32, 32, Dealer, 9, 3, [387, 144], [220, 105]),
        (64, 64, Dealer, 11, 5, [616, 242], [380, 201]),
        (128, 64, Dealer, 11, 5, [744, 306], [508, 265]),
        (32, 32, Secure, 9, 3, [426, 144], [249, 105]),
        (64, 64, Secure, 11, 5, [656, 242], [410, 201]),
        (128, 64, Secure, 11, 5, [784, 306], [538, 265]),
    ] {
        let keys = Keys {
            keygen,
            ..keys(k, s, Preset::Paper)
        };
        let chosen = Parameters::choose(&keys, 2, 1).unwrap();
        let moduli = |scheme: Scheme| [scheme.bgv.modulus_bits, scheme.bgv.switched_bits];
        let narrow = Usage {
            plain_bits: k + 2 * s,
            reply_bits: k + 2 * s,
            factor_bits: k,
            ..chosen.auth.usage
        };
        assert_eq!((chosen.spare_bits(), chosen.batch()), (spare, 4 * rows));
        assert_eq!(chosen.auth.bgv.index, 21851);
        assert_eq!(moduli(chosen.vole), vole);
        assert_eq!(moduli(narrow.scheme(&keys, chosen.soundness)), auth);
    }
}

#[test]
fn the_default_preset_is_secure_at_every_width() {
    for (k, s) in [(1, 46), (32, 46), (61, 53), (64, 64), (128, 64)] {
        for (rejection_sampling, count) in [(true, 1), (false, 1 << 20), (true, LONG_RUN)] {
            let keys = Keys {
                rejection_sampling,
                count,
                ..keys(k, s, Preset::Default)
            };
            let chosen = Parameters::choose(&keys, 2, 1).unwrap();
            for scheme in [chosen.vole, chosen.auth] {
                assert!(scheme.bgv.is_within_standard() && scheme.statistical_bits() >= 40);
            }
            assert!(chosen.soundness >= 40);
            for (proof, bgv) in [
                (chosen.message_proof, chosen.vole.bgv),
                (chosen.constant_proof, chosen.auth.bgv),
            ] {
                let bits = bgv.plain_bits - bgv.reply_bits + 1;
                assert_eq!(proof.challenges, Challenges::Integers { bits });
                assert!(bits * proof.rows as u32 >= chosen.soundness + 4);
            }
        }
    }
}

#[test]
fn the_batch_shrinks_to_the_count_and_to_memory() {
    let batch = |keys: &Keys, parties| Parameters::choose(keys, parties, 1).map(|p| p.batch());
    let mut keys = keys(64, 64, Preset::Default);
    assert_eq!(batch(&keys, 2).unwrap(), 16);
    assert!(batch(&keys, 16).unwrap() < 16);
    let widest = Keys {
        bits: 128,
        ..keys.clone()
    };
    assert_eq!(
        Parameters::choose(&widest, 16, 2).unwrap().slots.index,
        PAPER_INDEX
    );
    keys.proof_batch = Some(20);
    assert!(matches!(batch(&keys, 16), Err(Error::Unsupported(_))));
    keys.count = 1000;
    assert_eq!(batch(&keys, 2).unwrap(), 1);
}

#[test]
fn the_ring_is_the_smallest_secure_one_that_holds_the_count() {
    for (bits, mac_bits, count, preset, index) in [
        (32, 46, 1, Preset::Default, 23311),
        (64, 64, 1, Preset::Default, 32377),
        (128, 64, 16472, Preset::Default, 32377),
        (64, 64, 16473, Preset::Default, 43691),
        (64, 64, 21846, Preset::Default, 65537),
        (64, 64, 1, Preset::Paper, 43691),
        (64, 64, 1 << 30, Preset::Paper, 43691),
    ] {
        let keys = Keys {
            count,
            ..keys(bits, mac_bits, preset)
        };
        assert_eq!(Parameters::choose(&keys, 2, 1).unwrap().slots.index, index);
    }
}

#[test]
fn the_documented_sets_have_their_levels() {
    use Preset::{Default, Paper};
    for (preset, k, s, count, moduli, statistical) in [
        (Default, 32, 46, 1, [580, 188], 40),
        (Default, 64, 64, 1, [726, 254], 42),
        (Default, 32, 46, 1 << 20, [558, 173], 40),
        (Default, 64, 64, 1 << 20, [673, 227], 42),
        (Default, 128, 64, 1 << 20, [801, 291], 42),
        (Default, 64, 64, LONG_RUN, [645, 227], 42),
        (Paper, 32, 32, 1 << 20, [426, 144], 8),
        (Paper, 64, 64, 1 << 20, [656, 242], 39),
    ] {
        let keys = Keys {
            count,
            ..keys(k, s, preset)
        };
        let chosen = Parameters::choose(&keys, 2, 1).unwrap();
        let (vole, outcome) = (chosen.vole.bgv, crate::output::outcome(&chosen, count));
        assert_eq!([vole.modulus_bits, vole.switched_bits], moduli);
        assert_eq!(outcome.statistical_bits, Some(statistical));
    }
}

#[test]
fn a_short_mac_key_needs_the_paper_preset() {
    let error = Parameters::choose(&keys(32, 32, Preset::Default), 2, 1).unwrap_err();
    assert!(error.to_string().contains("`mac_bits` must be from 46"));
}
