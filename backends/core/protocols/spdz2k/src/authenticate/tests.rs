use weir_party::{Preset, toss_coin};

use super::*;
use crate::Keys;

fn authenticator(party: &Party) -> Result<Authenticator<3>> {
    let keys = Keys {
        bits: 64,
        mac_bits: 64,
        count: 0,
        input_masks: 0,
        preset: Preset::Default,
    };
    let (parameters, prg) = (&Parameters::new(&keys)?, &mut Prg::from_os());
    let key: u64 = prg.random();
    let session = Session::connect(party, parameters.variant, key.into())?;
    Authenticator::new(party, parameters, &session, key, 0)
}

/// One batch, in which party 0 adds `shift` to one entry towards party 2 and proves each vector
/// honestly. Entry 3 is the mask. Returns the weight of entry 2.
fn input_batch(
    party: &Party,
    authenticator: &mut Authenticator<3>,
    entry: usize,
    shift: Wide<3>,
) -> Result<u64> {
    let mut inputs = authenticator.own_inputs(party, Prg::from_os().vector(5));
    let mut vectors = [inputs.values.clone(), inputs.values.clone()];
    if party.id() == 0 {
        vectors[1][entry] += shift;
    }
    for (vole, vector) in authenticator.voles.iter_mut().zip(&vectors) {
        inputs
            .sent
            .push(vole.send(party, vector, &mut inputs.macs[party.id()])?);
    }
    authenticator.receive(party, &mut inputs)?;
    let coin = &toss_coin(party)?;
    for ((vole, vector), sent) in authenticator.voles.iter().zip(&vectors).zip(&inputs.sent) {
        vole.prove(party, vector, sent, &inputs.vole_weights(coin))?;
    }
    authenticator.verify(party, &mut inputs, coin)?;
    Ok(Prg::derive(coin, "inputs", 0).vector(4)[2])
}

/// The second batch's mask makes up for the first batch's error, whose weight is known by then.
fn authenticate(party: &Party, shift: u64) -> Result<()> {
    let (mut authenticator, shift) = (authenticator(party)?, Wide::from(shift) << 127);
    let weight = input_batch(party, &mut authenticator, 2, shift)?;
    input_batch(party, &mut authenticator, 3, -(shift * weight))?;
    let (key, zeros) = (authenticator.key.into(), &mut Zeros::connect(party)?);
    let (ring, combinations) = (&authenticator.ring, &authenticator.combinations);
    check_consistency(party, ring, key, combinations, zeros)
}

#[test]
fn different_inputs_to_different_peers_are_caught() {
    weir_testkit::run(3, |party| authenticate(party, 0));
    for result in weir_testkit::Network::new(3).try_run(|party| authenticate(party, 1)) {
        assert_eq!(
            result.unwrap_err().to_string(),
            "inconsistent authentication: the MAC check failed"
        );
    }
}

#[test]
fn both_checks_mask_the_inputs() {
    let run = weir_testkit::run(2, |party| {
        let mut authenticator = authenticator(party)?;
        let mut inputs = authenticator.send(party, vec![Wide::ZERO; 9], &mut Prg::from_os())?;
        authenticator.receive(party, &mut inputs)?;
        authenticator.prove(party, &mut inputs, &[0; 32])?;
        authenticator.verify(party, &mut inputs, &[0; 32])?;
        let weights = inputs.vole_weights(&[0; 32]);
        // Were either mask missing, one of these would be zero or follow from the other.
        let opened = authenticator.combinations.sums()[0].value;
        Ok([
            opened,
            masked_combination(&inputs.values, &weights) - opened * weights[9],
        ])
    });
    assert!(!run[0].output.contains(&Wide::ZERO));
}
