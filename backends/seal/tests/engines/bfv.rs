//! SEAL's BFV, with a party that replies to itself.

use weir_party::{Prg, Result};
use weir_seal::BfvKeys;
use weir_triples::{Ahe, PaperInstance};

struct Exchange {
    keys: BfvKeys,
    public_key: Vec<u8>,
    /// The encrypted values, the multipliers, and the masks.
    slots: [Vec<u64>; 5],
    ciphertexts: [Vec<u8>; 2],
}

impl Exchange {
    fn new(instance: &PaperInstance) -> Result<Self> {
        let mut keys = BfvKeys::new(instance)?;
        let public_key = keys.generate_keys()?;
        keys.add_public_key(0, &public_key)?;
        let mut prg = Prg::from_seed(&[3; 32]);
        let mut uniform = |()| {
            (0..instance.degree)
                .map(|_| prg.below(instance.plain))
                .collect()
        };
        let slots: [Vec<_>; 5] = [(); 5].map(&mut uniform);
        let mut ciphertexts = [(); 2].map(|()| vec![0; keys.layout().ciphertext_bytes]);
        for (values, ciphertext) in slots.iter().zip(&mut ciphertexts) {
            keys.worker()?.encrypt(values, ciphertext)?;
        }
        Ok(Self {
            keys,
            public_key,
            slots,
            ciphertexts,
        })
    }

    fn reply(&self) -> Result<Vec<u8>> {
        let [.., x, y, masks] = &self.slots;
        let (mut worker, [first, second]) = (self.keys.worker()?, &self.ciphertexts);
        let mut reply = vec![0; self.keys.layout().reply_bytes];
        worker.set_multipliers([x, y])?;
        worker.multiply_and_mask(0, [first, second], masks, &mut reply)?;
        Ok(reply)
    }
}

fn row(bits: u32) -> Result<PaperInstance> {
    Ok(PaperInstance::for_width(bits)?.remove(0))
}

#[test]
fn a_reply_decrypts_to_the_masked_products() -> Result<()> {
    for bits in [8, 16, 32, 64] {
        let instance = row(bits)?;
        let exchange = Exchange::new(&instance)?;
        let mut found = vec![0; instance.degree];
        exchange
            .keys
            .worker()?
            .decrypt(&exchange.reply()?, &mut found)?;
        for (slot, found) in found.into_iter().enumerate() {
            let [a, b, x, y, mask] = exchange.slots.each_ref().map(|own| u128::from(own[slot]));
            assert_eq!(
                u128::from(found),
                (a * x + b * y + mask) % u128::from(instance.plain)
            );
        }
    }
    Ok(())
}

#[test]
fn the_flood_exceeds_the_real_noise_by_the_stated_level() -> Result<()> {
    for bits in [8, 16, 32, 64] {
        let instance = row(bits)?;
        let budget = |instance: &PaperInstance| {
            let exchange = Exchange::new(instance)?;
            exchange.keys.noise_budget(&exchange.reply()?)
        };
        let flooded = budget(&instance)?;
        let bare = budget(&PaperInstance {
            flood_bits: 1,
            reply_limbs: 3,
            ..instance
        })?;
        assert!(flooded <= 1, "{flooded} bits are left at {bits} bits");
        let due = instance.flooding_level() + instance.degree.ilog2();
        assert!(bare - flooded >= due as i32, "{bare} bits at {bits} bits");
    }
    Ok(())
}

#[test]
fn replies_are_rerandomised() -> Result<()> {
    let exchange = Exchange::new(&row(8)?)?;
    let (first, second) = (exchange.reply()?, exchange.reply()?);
    // The flood leaves the second polynomial alone, so only a fresh encryption can change it.
    let half = first.len() / 2;
    assert!(first[half..] != second[half..]);
    Ok(())
}

#[test]
fn residues_out_of_range_and_wrong_lengths_are_refused() -> Result<()> {
    let instance = row(8)?;
    let mut exchange = Exchange::new(&instance)?;
    let spoil = |bytes: &mut [u8]| bytes[..8].copy_from_slice(&instance.primes[0].to_le_bytes());
    let assert_refused = |result: Result<()>, cause| {
        assert!(result.is_err_and(|error| error.to_string().contains(cause)));
    };
    let (mut reply, mut values) = (exchange.reply()?, vec![0; instance.degree]);
    assert_refused(
        exchange.keys.worker()?.decrypt(&reply[8..], &mut values),
        "length",
    );
    spoil(&mut reply);
    assert_refused(
        exchange.keys.worker()?.decrypt(&reply, &mut values),
        "residue",
    );
    spoil(&mut exchange.ciphertexts[1]);
    assert_refused(
        exchange.reply().map(drop),
        "party 0 sent a bad ciphertext: a residue",
    );
    spoil(&mut exchange.public_key);
    let added = exchange.keys.add_public_key(1, &exchange.public_key);
    assert_refused(added, "party 1 sent a bad public key: a residue");
    Ok(())
}
