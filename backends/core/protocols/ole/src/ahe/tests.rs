//! Honest runs and cheaters, in the smallest secure ring.

use weir_lattice::{Evaluation, Integer, NativeRing, bfv, primes};
use weir_testkit::Network;

use super::*;
use crate::Security::{self, Active, Passive};
use crate::modulus::plain_primes;
use crate::testing::{BadKey, assert_caught, assert_products, inflate, keys, relay};

fn paper(bits: u32, count: u64, security: Security) -> OleKeys {
    OleKeys {
        preset: Preset::Paper,
        ..keys(bits, count, security)
    }
}

#[test]
fn shares_sum_to_the_products() {
    let cells = [
        (keys(30, 1, Passive), 2),
        (keys(128, 40_000, Passive), 2),
        (keys(61, 20_000, Active), 2),
        (paper(60, 9000, Passive), 1),
        (paper(60, 20_000, Active), 2),
    ];
    for (keys, threads) in cells {
        let network = Network::new(2).threads(threads);
        assert_products(&network.run(|party| run(party, &keys, &NativeRing)), &keys);
    }
}

#[test]
fn flooding_allows_for_the_slack() {
    let active = Parameters::choose(&paper(120, 1 << 24, Active)).unwrap();
    let proven = active.proofs.unwrap().shape.proven(0);
    assert!(active.bfv.noise_bound().to_f64() >= proven * 2_f64.powi(119 + 14));
}

const DEGREE: usize = 1024;

/// The products under one proof: two batches for each party.
const GROUP: u64 = 4 * DEGREE as u64;

/// The paper's active run, in an insecure ring.
struct Toy {
    bfv: Bfv,
}

impl Toy {
    fn noise() -> (Option<Proofs>, Integer) {
        let plain = plain_primes(30, Preset::Default).unwrap();
        parameters::noise(&keys(30, GROUP, Active), DEGREE, &plain)
    }

    fn new() -> Self {
        let plain = plain_primes(30, Preset::Default).unwrap();
        let scale = primes::largest(50, 1 << 16, 3, &[]).unwrap();
        let parameters = bfv::Parameters::published(DEGREE, &plain, &scale, Self::noise().1);
        let bfv = Bfv::new(&NativeRing, parameters.unwrap()).unwrap();
        Self { bfv }
    }

    fn set_up(&self, party: &Party, count: u64) -> Result<(AheOle<'_>, Columns<'_>)> {
        let key_pair = generate_keys(party, &self.bfv)?;
        Ok((
            AheOle::set_up(party, &self.bfv, Self::noise().0, key_pair)?,
            Columns::new(party, &keys(30, count, Active), self.bfv.plain())?,
        ))
    }
}

#[test]
fn bad_keys_are_caught() {
    let Toy { bfv } = &Toy::new();
    for cheat in BadKey::ALL {
        assert_caught(1, 0, |party| {
            let (secret, mut key) = generate_keys(party, bfv)?;
            if party.id() == 1 {
                cheat.spoil(bfv.ring(), &mut key);
            }
            AheOle::set_up(party, bfv, Toy::noise().0, (secret, key)).map(drop)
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
    let toy = Toy::new();
    for kind in [
        Cheat::OversizedNoise,
        Cheat::OtherKey,
        Cheat::WitnessOfAnotherBatch,
    ] {
        assert_caught(1, 0, |party| {
            let (protocol, columns) = toy.set_up(party, GROUP)?;
            match party.id() {
                0 => schedule::run(party, &protocol, &columns),
                _ => cheat(party, &protocol, &columns, kind),
            }
        });
    }
}

#[test]
fn a_proof_replayed_with_its_queries_is_caught() {
    let toy = Toy::new();
    relay::assert_replay_is_caught(1, GROUP, |party, count| {
        let (protocol, columns) = toy.set_up(party, count)?;
        relay::mark(party)?;
        schedule::run(party, &protocol, &columns)
    });
}

#[test]
fn no_altered_message_but_a_reply_gives_a_wrong_product() {
    let (toy, keys) = (Toy::new(), keys(30, GROUP, Active));
    let reply_bytes = toy.bfv.reply_bytes();
    // Modulo m, which comes first after the seed, a query is just its sender's input.
    let (query_bytes, plain) = (toy.bfv.ciphertext_bytes(), toy.bfv.plain().packed_bytes());
    let unproved = move |length| match length {
        _ if length == reply_bytes => 0..length,
        _ if length == query_bytes => 32..32 + plain,
        _ => 0..0,
    };
    relay::assert_no_altered_message_gives_a_wrong_product(1, &keys, unproved, |party| {
        let (protocol, columns) = toy.set_up(party, GROUP)?;
        schedule::run(party, &protocol, &columns)?;
        Ok(columns.outcome())
    });
}

/// The limit of `preset: paper`: a forged reply can put the key into a share.
#[test]
fn a_reply_is_not_proved() {
    let Toy { bfv } = &Toy::new();
    let (plain, mut worker) = (bfv.plain(), bfv.worker(Prg::from_seed(&[1; 32])));
    let (secret, _) = worker.generate_keys();
    let (mut c1, mut share, mut key) = (plain.zero::<Evaluation>(), plain.zero(), plain.zero());
    c1.residues_mut()
        .fill(1 << bfv.parameters().spare_bits()[1]);
    let mut reply = vec![0; bfv.reply_bytes()];
    plain.pack(&c1, &mut reply[bfv.reply_bytes() - plain.packed_bytes()..]);
    worker.decrypt(&secret, &reply, &mut share).unwrap();
    plain.transform_small(&mut key, secret.coefficients());
    assert!(share == key);
}

#[test]
fn an_active_reply_absorbs_a_halved_error() {
    let toy = Toy::new();
    weir_testkit::run(2, |party| {
        let (bfv, (protocol, columns)) = (&toy.bfv, toy.set_up(party, GROUP)?);
        let (ring, mut thread) = (bfv.ring(), protocol.thread(party, &columns));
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
