//! Honest runs and cheaters, in the smallest secure ring.

use weir_lattice::NativeRing;
use weir_party::Preset;
use weir_testkit::Network;

use super::*;
use crate::Security::{Active, Passive};
use crate::testing::{BadKey, assert_caught, assert_products, inflate, keys};

#[test]
fn shares_sum_to_the_products() {
    let cells = [
        (keys(30, 1, Passive), 2),
        (keys(128, 40_000, Passive), 2),
        (keys(61, 20_000, Active), 2),
        (
            OleKeys {
                preset: Preset::Paper,
                ..keys(60, 9000, Passive)
            },
            1,
        ),
    ];
    for (keys, threads) in cells {
        let network = Network::new(2).threads(threads);
        assert_products(&network.run(|party| run(party, &keys, &NativeRing)), &keys);
    }
}

#[test]
fn flooding_allows_for_the_slack() {
    let [passive, active] = [Passive, Active]
        .map(|security| Parameters::choose(&keys(120, 1 << 24, security)).unwrap());
    let proven = active.proofs.unwrap().shape.proven(0);
    assert!(active.bfv.noise_bound().to_f64() >= proven * 2_f64.powi(119 + 14));
    assert!(passive.bfv.modulus_bits() + 30 < active.bfv.modulus_bits());
}

/// Runs `test` in an insecure ring, with parameters for an active run of two batches a party.
fn in_toy_ring(test: impl Fn(&Party, &Bfv, Option<Proofs>, &Columns) -> Result<()> + Sync) {
    const DEGREE: usize = 2048;
    let keys = keys(30, 4 * DEGREE as u64, Active);
    let plain = crate::modulus::plain_primes(30, Preset::Default).unwrap();
    let scale = weir_lattice::primes::largest(50, 1 << 16, 3, &[]).unwrap();
    let (_, noise) = parameters::noise(&keys, DEGREE, &plain);
    let parameters = weir_lattice::bfv::Parameters::published(DEGREE, &plain, &scale, noise);
    let bfv = Bfv::new(&NativeRing, parameters.unwrap()).unwrap();
    Network::new(2).try_run(|party| {
        let (proofs, _) = parameters::noise(&keys, DEGREE, &plain);
        test(
            party,
            &bfv,
            proofs,
            &Columns::new(party, &keys, bfv.plain())?,
        )
        .unwrap();
        Err::<(), _>(weir_party::Error::Cancelled)
    });
}

#[test]
fn bad_keys_are_caught() {
    for cheat in BadKey::ALL {
        in_toy_ring(|party, bfv, proofs, _| {
            let (secret, mut key) = generate_keys(party, bfv)?;
            if party.id() == 1 {
                cheat.spoil(bfv.ring(), &mut key);
            }
            assert_caught(
                party,
                1,
                AheOle::set_up(party, bfv, proofs, (secret, key)).map(drop),
                0,
            );
            Ok(())
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Cheat {
    OversizedNoise,
    OtherKey,
    WitnessOfAnotherBatch,
}

/// Sends two queries, of which the second is bad, and tries to prove them.
fn cheat(party: &Party, protocol: &AheOle, columns: &Columns, cheat: Cheat) -> Result<()> {
    let (bfv, mut thread) = (protocol.bfv, protocol.thread(party, columns));
    let mut queries = vec![thread.query(1)?];
    let mut witnesses = vec![thread.witness()];
    queries.push(thread.query(3)?);
    witnesses.push(thread.witness());
    match cheat {
        Cheat::OversizedNoise => {
            let mut c0 = bfv.decode(&queries[1])?.c0;
            inflate(bfv.ring(), &mut c0, &mut witnesses[1], 0, 1 << 30);
            bfv.ring().pack(&c0, &mut queries[1][32..]);
        }
        Cheat::OtherKey => {
            let (other, _) = thread.worker.generate_keys();
            thread
                .worker
                .encrypt(&other, &thread.input, &mut queries[1]);
            witnesses[1] = thread.witness();
        }
        Cheat::WitnessOfAnotherBatch => witnesses[1] = witnesses[0].clone(),
    }
    queries.iter().try_for_each(|query| party.send(0, query))?;
    let theirs = [thread.receive_query()?, thread.receive_query()?];
    let shape = &protocol.proofs.as_ref().unwrap().shape;
    protocol.prove(party, shape, (&queries, &witnesses), &theirs)
}

#[test]
fn bad_queries_are_caught_before_any_reply() {
    for kind in [
        Cheat::OversizedNoise,
        Cheat::OtherKey,
        Cheat::WitnessOfAnotherBatch,
    ] {
        in_toy_ring(|party, bfv, proofs, columns| {
            let protocol = AheOle::set_up(party, bfv, proofs, generate_keys(party, bfv)?)?;
            let result = match party.id() {
                0 => schedule::run(party, &protocol, columns),
                _ => cheat(party, &protocol, columns, kind),
            };
            assert_caught(party, 1, result, 0);
            Ok(())
        });
    }
}

#[test]
fn an_active_reply_absorbs_a_halved_error() {
    in_toy_ring(|party, bfv, proofs, columns| {
        let protocol = AheOle::set_up(party, bfv, proofs, generate_keys(party, bfv)?)?;
        let (ring, mut thread) = (bfv.ring(), protocol.thread(party, columns));
        let mut query = thread.query(0)?;
        let (mut c0, mut half) = (bfv.decode(&query)?.c0, ring.zero());
        ring.transform_small(&mut half, &vec![1; ring.degree()]);
        ring.scale(&mut half, &((ring.modulus().clone() + 1) / 2));
        ring.add(&mut c0, &half);
        ring.pack(&c0, &mut query[32..]);
        party.send(protocol.peer, &query)?;
        let u = thread.input.limb(0)[0];
        thread.answer(1, &thread.receive_query()?)?;
        thread.open(0)?;

        let mut mine = [u, 0, 0, 0];
        party
            .column("x", 1)?
            .read(ring.degree() as u64, &mut mine[1..2])?;
        party.column("z", 1)?.read(0, &mut mine[2..3])?;
        party
            .column("z", 1)?
            .read(ring.degree() as u64, &mut mine[3..])?;
        let theirs = weir_party::exchange(party, bytemuck::cast_slice(&mine))?;
        let [_, v, _, minus_r]: [u64; 4] = bytemuck::pod_read_unaligned(&theirs[protocol.peer]);
        let m = bfv.plain().modulus().to_u64_wrapping();
        assert_eq!((mine[2] + minus_r) % m, u * v % m);
        Ok(())
    });
}
