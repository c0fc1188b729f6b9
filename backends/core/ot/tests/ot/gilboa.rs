use weir_ot::{Corrections, Gilboa, OtEngine, OtLink, SoftSpoken, Variant};
use weir_party::{Party, Prg, Result};

use crate::{looks_random, tapped};

type Groups = Vec<[u64; 128]>;

/// Shares of party 1's `x` times party 0's `y`.
fn multiply(
    party: &Party,
    link: &mut dyn OtLink,
    mut gilboa: Gilboa,
    x: &Groups,
    y: &Groups,
) -> Result<Groups> {
    let mut shares = vec![[0; 128]; x.len()];
    if party.id() == 0 {
        gilboa.respond(party, 1, link, y, &mut shares)?;
    } else {
        gilboa.request(party, link, &gilboa.choices(x), &mut shares)?;
        gilboa.finish(party, 0, x, &mut shares)?;
    }
    Ok(shares)
}

fn link(party: &Party) -> Result<Box<dyn OtLink>> {
    SoftSpoken
        .connect(party, Variant::SOFTSPOKEN.with_four())?
        .link(party, 1 - party.id(), 0)
}

#[test]
fn shares_add_up_to_the_product_at_every_width() {
    let mut prg = Prg::from_seed(&[3; 32]);
    let (x, y): (Groups, Groups) = (prg.vector(3), prg.vector(3));
    for corrections in [
        Corrections::Whole,
        Corrections::Trimmed,
        Corrections::Paired,
    ] {
        let run = weir_testkit::run(2, |party| {
            let mut link = link(party)?;
            let products =
                |bits| multiply(party, &mut *link, Gilboa::new(bits, corrections), &x, &y);
            (1..=64).map(products).collect::<Result<Vec<_>>>()
        });
        for bits in 1..=64 {
            let [first, second] = [0, 1].map(|party| run[party].output[bits - 1].as_flattened());
            for (j, (x, y)) in x.as_flattened().iter().zip(y.as_flattened()).enumerate() {
                let error = first[j]
                    .wrapping_add(second[j])
                    .wrapping_sub(x.wrapping_mul(*y));
                assert_eq!(error << (64 - bits), 0, "{bits} bits, {corrections:?}");
            }
        }
    }
}

#[test]
fn corrections_and_shares_hide_constant_factors() {
    let ((network, log), zeros) = (tapped(), vec![[0; 128]; 2]);
    let run = network.run(|party| {
        multiply(
            party,
            &mut *link(party)?,
            Gilboa::new(64, Corrections::Paired),
            &zeros,
            &zeros,
        )
    });
    assert!(looks_random(log.lock().last().unwrap()));
    assert!(looks_random(bytemuck::cast_slice(&run[1].output)));
}
