use std::sync::Mutex;

use weir_lattice::NativeRing;
use weir_party::{Outcome, Party, Phase, Preset, Result};
use weir_testkit::Network;
use weir_triples::rlwe::{Compact, PlaintextCrt, run_default, run_interpolation, run_paper};
use weir_triples::{Ahe, AheWorker, Layout, NativeBfv, PaperInstance, TripleKeys, ahe};

use crate::assert_right_triples;

const PRESETS: [Preset; 2] = [Preset::Default, Preset::Paper];

fn protocol(bits: u32, count: u64, preset: Preset) -> impl Fn(&Party) -> Result<Outcome> {
    let keys = TripleKeys {
        bits,
        count,
        preset,
    };
    move |party| match preset {
        Preset::Default => run_default(party, &keys, &NativeRing),
        Preset::Paper => run_paper(party, &keys, &NativeBfv),
    }
}

fn scheme(bits: u32, preset: Preset) -> Result<Box<dyn Ahe>> {
    let instances = PaperInstance::for_width(bits)?;
    Ok(match preset {
        Preset::Default => Box::new(Compact::new(&NativeRing, bits)?),
        Preset::Paper => Box::new(PlaintextCrt::new(&NativeBfv, bits, &instances)?),
    })
}

#[test]
fn every_width_gives_right_triples() {
    let default = (1..=64).map(|bits| (bits, Preset::Default));
    for (bits, preset) in default.chain([1, 8, 9, 16, 32, 33, 64].map(|b| (b, Preset::Paper))) {
        let parties = Network::new(2).run(protocol(bits, 1, preset));
        assert_right_triples(&parties, bits, 1);
        assert_eq!(parties[0].output.statistical_bits, Some(40));
    }
}

#[test]
fn the_interpolation_packing_gives_right_triples() {
    for (bits, parties) in [(1, 2), (8, 3), (15, 2), (33, 2), (64, 2)] {
        let keys = TripleKeys {
            bits,
            count: 10_000,
            preset: Preset::Default,
        };
        let parties =
            Network::new(parties).run(|party| run_interpolation(party, &keys, &NativeRing));
        assert_right_triples(&parties, bits, keys.count);
    }
}

#[test]
fn parties_and_threads_share_out_the_batches() {
    for (parties, threads, count, preset) in [
        (2, 1, 500_000, Preset::Default),
        (2, 4, 20_000, Preset::Default),
        (5, 2, 40_000, Preset::Default),
        (3, 2, 20_000, Preset::Paper),
    ] {
        let network = Network::new(parties).threads(threads);
        let parties = network.run(protocol(16, count, preset));
        assert_right_triples(&parties, 16, count);
        let a = &parties[0].columns["a"];
        assert!(a.chunks(8192).skip(1).all(|batch| *batch != a[..8192]));
    }
}

#[test]
fn a_triple_costs_the_stated_bytes() {
    let bytes = |bits, preset| {
        let layout = scheme(bits, preset).unwrap().layout();
        (2 * layout.ciphertext_bytes + layout.reply_bytes).div_ceil(layout.slots)
    };
    let widths = [64, 32, 16, 8];
    assert_eq!(widths.map(|b| bytes(b, Preset::Default)), [146, 98, 74, 62]);
    assert_eq!(
        widths.map(|b| bytes(b, Preset::Paper)),
        [448, 256, 224, 224]
    );
}

/// A scheme that records the masks that it adds and what it decrypts.
struct Watched<'a, T: ?Sized> {
    inner: Box<T>,
    seen: &'a Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    masks: Vec<u64>,
    plaintexts: Vec<u64>,
}

impl Ahe for Watched<'_, dyn Ahe> {
    fn layout(&self) -> Layout {
        self.inner.layout()
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        self.inner.generate_keys()
    }

    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()> {
        self.inner.add_public_key(owner, key)
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        let (inner, seen) = (self.inner.worker()?, self.seen);
        Ok(Box::new(Watched { inner, seen }))
    }
}

impl AheWorker for Watched<'_, dyn AheWorker + '_> {
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        self.inner.encrypt(values, ciphertext)
    }

    fn set_multipliers(&mut self, multipliers: [&[u64]; 2]) -> Result<()> {
        self.inner.set_multipliers(multipliers)
    }

    fn multiply_and_mask(
        &mut self,
        owner: usize,
        ciphertexts: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()> {
        self.seen.lock().expect("no panic").masks.extend(masks);
        (self.inner).multiply_and_mask(owner, ciphertexts, masks, reply)
    }

    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()> {
        self.inner.decrypt(reply, values)?;
        self.seen
            .lock()
            .expect("no panic")
            .plaintexts
            .extend(&*values);
        Ok(())
    }
}

/// What two parties see of one batch.
fn watch(bits: u32, preset: Preset) -> Seen {
    let (seen, count) = (Mutex::default(), 1);
    Network::new(2).run(|party| {
        party.begin(Phase::Setup)?;
        let (inner, seen) = (scheme(bits, preset)?, &seen);
        let keys = TripleKeys {
            bits,
            count,
            preset,
        };
        ahe::make_triples(party, &keys, &mut Watched { inner, seen })
    });
    seen.into_inner().expect("no panic")
}

#[test]
fn masks_of_several_words_fill_their_width() {
    for (preset, top_bits) in [(Preset::Default, 40), (Preset::Paper, 41)] {
        let masks = watch(64, preset).masks;
        let column = |i| masks[i..].iter().step_by(3).fold(0, |all, word| all | word);
        assert_eq!(
            [0, 1, 2].map(column),
            [u64::MAX, u64::MAX, (1 << top_bits) - 1]
        );
    }
}

#[test]
fn the_owner_sees_only_smudged_products() {
    // At 8 bits a whole plaintext fits in a word, and unmasked it would be below 2^17.
    for (preset, width) in [(Preset::Default, 55), (Preset::Paper, 57)] {
        let plaintexts = watch(8, preset).plaintexts;
        let sizes = plaintexts.iter().map(|&d| (d as i64).abs() as f64);
        let mean = sizes.sum::<f64>() / plaintexts.len() as f64 / 2_f64.powi(width);
        assert!((0.47..0.53).contains(&mean), "{mean}");
    }
}

#[test]
fn a_reply_to_zero_multipliers_looks_random() {
    for preset in PRESETS {
        let mut scheme = scheme(8, preset).unwrap();
        let (key, layout) = (scheme.generate_keys().unwrap(), scheme.layout());
        scheme.add_public_key(0, &key).unwrap();
        let (mut worker, zeros) = (scheme.worker().unwrap(), vec![0; layout.slots]);
        let (mut query, mut reply) = (
            vec![0; layout.ciphertext_bytes],
            vec![0; layout.reply_bytes],
        );
        worker.encrypt(&zeros, &mut query).unwrap();
        worker.set_multipliers([&zeros; 2]).unwrap();
        (worker.multiply_and_mask(0, [&query; 2], &zeros, &mut reply)).unwrap();
        // Its end is c₁, which only re-randomising keeps from zero.
        let (words, _) = reply[reply.len() - 4096..].as_chunks::<8>();
        assert!(words.iter().all(|&word| u64::from_le_bytes(word) > 1 << 8));
    }
}

#[test]
fn rubbish_in_any_message_names_its_sender() {
    for preset in PRESETS {
        // Party 0 sends a key and two ciphertexts, and party 1 a key and a reply.
        // The default preset's keys are empty.
        let messages = [(0, 0), (0, 1), (0, 2), (1, 1)].into_iter();
        for (sender, index) in messages.skip(usize::from(preset == Preset::Default)) {
            let network = Network::new(2).tamper(move |envelope, payload| {
                if (envelope.from, envelope.index) == (sender, index) {
                    payload.fill(0xff);
                }
            });
            let results = network.try_run(protocol(8, 1, preset));
            let error = results[1 - sender].as_ref().unwrap_err();
            assert_eq!(error.blame(), Some(sender));
            assert!(error.to_string().contains("not below its modulus"));
        }
    }
}
