use rug::Integer;
use rug::integer::Order;
use weir_party::Prg;

use super::*;
use crate::{NativeRing, Sign};

/// Keys, and two messages with their ciphertexts and multipliers.
struct Exchange<'a> {
    worker: Worker<'a>,
    secret: SecretKey,
    /// None for blinded replies.
    public: Option<Ciphertext>,
    ciphertexts: [Vec<u8>; 2],
    multipliers: [Poly<Evaluation>; 2],
    addend: Poly<Evaluation>,
    expected: Poly<Evaluation>,
}

fn bfv(plain_bits: u32) -> Bfv {
    let parameters = Parameters::blinded(&(Integer::from(1) << (plain_bits - 1)), 2);
    Bfv::new(&NativeRing, parameters.unwrap()).unwrap()
}

impl<'a> Exchange<'a> {
    /// Each coefficient of the multipliers is `multiplier`.
    fn new(bfv: &'a Bfv, multiplier: &Integer, blinded: bool) -> Self {
        let (plain, mut prg) = (bfv.plain(), Prg::from_seed(&[1; 32]));
        let mut worker = bfv.worker(Prg::from_seed(&[2; 32]));
        let (secret, public) = worker.generate_keys();
        let [first, second, addend] = [(); 3].map(|()| {
            let mut poly = plain.zero();
            plain.set_uniform(&mut poly, &mut prg);
            poly
        });
        let mut factor = bfv.ring().zero();
        plain.transform_small(&mut factor, &vec![1; plain.degree()]);
        plain.scale(&mut factor, multiplier);
        let mut multipliers = [factor.clone(), factor.clone()];
        match blinded {
            true => worker.lift_blinded(&mut multipliers[0]),
            false => worker.lift(&mut multipliers[0]),
        }
        worker.lift(&mut multipliers[1]);
        let mut expected = addend.clone();
        plain.add_dot(&mut expected, &[(&first, &factor), (&second, &factor)]);
        let ciphertexts = [first, second].map(|message| {
            let mut bytes = vec![0; bfv.ciphertext_bytes()];
            worker.encrypt(&secret, &message, &mut bytes);
            bytes
        });
        Self {
            worker,
            secret,
            public: (!blinded).then(|| bfv.decode(&public).unwrap()),
            ciphertexts,
            multipliers,
            addend,
            expected,
        }
    }

    /// The worst multiplier that the bound allows for.
    fn extreme(bfv: &'a Bfv, blinded: bool) -> Self {
        Self::new(
            bfv,
            &(bfv.plain().modulus().clone() * 499u32 / 1000u32),
            blinded,
        )
    }

    fn reply(&mut self) -> Result<Vec<u8>> {
        let products = [0, 1].map(|k| (&self.ciphertexts[k][..], &self.multipliers[k]));
        let mut reply = vec![0; self.worker.bfv.reply_bytes()];
        match &self.public {
            Some(key) => self
                .worker
                .evaluate(key, &products, &self.addend, &mut reply)?,
            None => self
                .worker
                .evaluate_blinded(&products, &self.addend, &mut reply)?,
        }
        Ok(reply)
    }

    fn decrypt(&mut self, reply: &[u8]) -> Result<Poly<Evaluation>> {
        let mut message = self.worker.bfv.plain().zero();
        self.worker.decrypt(&self.secret, reply, &mut message)?;
        Ok(message)
    }
}

/// The magnitudes of the coefficients of c₀ + c₁·s − Δ·m.
fn noise(
    bfv: &Bfv,
    key: &SecretKey,
    [c0, c1]: [&Poly<Evaluation>; 2],
    message: &Poly<Evaluation>,
) -> Vec<Integer> {
    let ring = bfv.ring();
    let mut negated = ring.zero();
    bfv.plain().copy(&mut negated, message);
    ring.scale(
        &mut negated,
        &(ring.modulus().clone() / bfv.plain().modulus()),
    );
    ring.add_dot(&mut negated, &[(c1, &key.negated)]);
    ring.subtract(&mut negated, c0);
    let mut words = vec![0; 8 * ring.degree()];
    ring.to_integers(&ring.inverse(negated), Sign::Centred, &mut words);
    let magnitude = |words| {
        Integer::from_digits(words, Order::Lsf)
            .keep_signed_bits(512)
            .abs()
    };
    words.chunks(8).map(magnitude).collect()
}

fn both_ways<const N: usize>(widths: [u32; N]) -> impl Iterator<Item = (u32, bool)> {
    widths
        .into_iter()
        .flat_map(|bits| [(bits, false), (bits, true)])
}

#[test]
fn replies_decrypt_to_the_sum_of_products() {
    for (plain_bits, blinded) in both_ways([20, 43, 51, 120, 169]) {
        let bfv = bfv(plain_bits);
        let mut exchange = Exchange::extreme(&bfv, blinded);
        let reply = exchange.reply().unwrap();
        assert!(exchange.decrypt(&reply).unwrap() == exchange.expected);
    }
}

#[test]
fn real_noise_is_within_the_bound_that_flooding_hides() {
    for (plain_bits, blinded) in both_ways([57, 169]) {
        let bfv = bfv(plain_bits);
        let mut x = Exchange::extreme(&bfv, blinded);
        let products = [0, 1].map(|k| (&x.ciphertexts[k][..], &x.multipliers[k]));
        (x.worker.accumulate(x.public.as_ref(), &products, &x.addend)).unwrap();
        for (half, sum) in x.worker.sums.iter_mut().enumerate() {
            let in_slots = half * bfv.plain().limbs().len();
            for (i, limb) in bfv.ring().limbs().iter().enumerate().skip(in_slots) {
                let inverse = limb.modulus().invert(bfv.roundings[half].factor(i));
                limb.scale(sum.limb_mut(i), inverse.unwrap());
                limb.forward(sum.limb_mut(i));
            }
        }
        let sums = x.worker.sums.each_ref().map(|sum| &**sum);
        let noise = noise(&bfv, &x.secret, sums, &x.expected);
        let (degree, p) = (bfv.ring().degree(), bfv.plain().modulus());
        let bound = match blinded {
            true => bfv.parameters.noise_bound().clone(),
            false => Parameters::honest_noise(degree, p, 2),
        };
        let largest = noise.iter().max().unwrap();
        assert!(*largest < bound && largest.clone() * 32u32 > bound);
        let flood = bfv.ring().modulus().clone() / p / 4u32;
        assert!(flood > (bound * degree as u64) << STATISTICAL_BITS);
    }
}

#[test]
fn the_flood_and_the_dither_share_the_statistical_distance() {
    for plain_bits in [57, 73, 105, 169] {
        let bfv = bfv(plain_bits);
        let (degree, p) = (bfv.ring().degree() as f64, bfv.plain().modulus().to_f64());
        let scale = bfv.ring().modulus().to_f64() / p;
        let weights = 1.5_f64.powi(2) + 0.5_f64.powi(2) + 1.01;
        let noise = TAIL * p * (sample::ERROR_VARIANCE * degree * weights).sqrt();
        let dither = scale / (4 * bfv.roundings[1].low().value()) as f64;
        let distance = degree * (noise / (scale / 4.0) + 2.61 * p / dither);
        assert!((-41.1..-40.0).contains(&distance.log2()), "{distance}");
    }
}

#[test]
fn ciphertexts_have_a_secret_and_fresh_seeds_and_errors() {
    let bfv = bfv(57);
    let x = Exchange::extreme(&bfv, false);
    assert_ne!(x.ciphertexts[0][..32], x.ciphertexts[1][..32]);
    let ones = x.secret.coefficients().iter().filter(|&&s| s == 1).count();
    assert!(ones.abs_diff(bfv.ring().degree() / 3) < 200);
    let mut later = bfv.worker(Prg::from_seed(&[2; 32]));
    later.generate_keys();
    assert!(later.last_error() != x.worker.last_error());
    let (zero, public) = (bfv.plain().zero(), x.public.unwrap());
    let errors = noise(&bfv, &x.secret, [&public.c0, &public.a], &zero);
    assert!((10..=21).contains(&errors.iter().max().unwrap().to_u32_wrapping()));
}

#[test]
fn replies_are_flooded() {
    for (plain_bits, blinded) in both_ways([57]) {
        let bfv = bfv(plain_bits);
        let mut x = Exchange::extreme(&bfv, blinded);
        let reply = x.reply().unwrap();
        x.decrypt(&reply).unwrap();
        // In steps of c₀, rounding alone has variance 1/12, and the flood adds as much.
        let [c0_bits, c1_bits] = bfv.parameters.spare_bits();
        let noise = x.worker.small.signed();
        let squares = noise.iter().map(|v| v * v).sum::<i64>() >> (2 * (c1_bits - c0_bits));
        let variance = squares as f64 / noise.len() as f64;
        assert!((0.16..0.19).contains(&variance), "{variance}");
    }
}

#[test]
fn replies_are_rerandomised() {
    // Without u, a product by zero would have c₁ = 0.
    for (plain_bits, blinded) in both_ways([57]) {
        let bfv = bfv(plain_bits);
        let mut x = Exchange::new(&bfv, &Integer::new(), blinded);
        let c1 = x
            .reply()
            .unwrap()
            .split_off(bfv.roundings[0].packed_bytes());
        assert!(c1.iter().filter(|&&byte| byte == 0).count() < c1.len() / 200);
    }
}

#[test]
fn a_blinded_multiplier_gains_a_fresh_ternary_multiple_of_p() {
    let bfv = bfv(57);
    let (ring, mut worker) = (bfv.ring(), bfv.worker(Prg::from_seed(&[2; 32])));
    let p = bfv.plain().modulus().to_i64().unwrap();
    let [first, second] = [(); 2].map(|()| {
        let (mut multiplier, mut words) = (ring.zero(), vec![0; ring.degree()]);
        worker.lift_blinded(&mut multiplier);
        ring.to_integers(&ring.inverse(multiplier), Sign::Centred, &mut words);
        words
    });
    assert!(first != second);
    for value in [-p, 0, p] {
        let count = first.iter().filter(|&&word| word as i64 == value).count();
        assert!((0.31..0.36).contains(&(count as f64 / first.len() as f64)));
    }
}

#[test]
fn c1_gets_a_fresh_error_before_it_is_rounded() {
    // Only under so small a Δ does the error outlast the rounding.
    let parameters = Parameters::published(1024, &[12289], &[40961], Integer::new());
    let bfv = Bfv::new(&NativeRing, parameters.unwrap()).unwrap();
    let mut worker = bfv.worker(Prg::from_seed(&[2; 32]));
    let [first, second] = [(); 2].map(|()| {
        (bfv.ring()).set_uniform(&mut worker.sums[1], &mut Prg::from_seed(&[3; 32]));
        let mut c1 = vec![0; bfv.roundings[1].packed_bytes()];
        worker.round_c1(false, &mut c1);
        c1
    });
    assert!(first != second);
}

#[test]
fn a_blinded_c1_is_dithered_over_a_quarter_of_a_step() {
    let bfv = bfv(169);
    let mut x = Exchange::extreme(&bfv, true);
    let [first, second] = [(); 2].map(|()| {
        x.reply().unwrap();
        x.worker.limb.clone()
    });
    // Two such dithers are 1/12 of a step apart on average.
    let moved = first
        .iter()
        .zip(second.iter())
        .filter(|(a, b)| a != b)
        .count();
    assert!((0.075..0.092).contains(&(moved as f64 / first.len() as f64)));
}

#[test]
fn malformed_messages_are_refused() {
    let bfv = bfv(57);
    let mut x = Exchange::extreme(&bfv, true);
    let mut reply = x.reply().unwrap();
    assert!(matches!(x.decrypt(&reply[1..]), Err(Error::Length { .. })));
    reply.fill(0xff);
    assert!(matches!(x.decrypt(&reply), Err(Error::Residue(_))));
    x.ciphertexts[1].fill(0xff);
    assert!(matches!(x.reply(), Err(Error::Residue(_))));
    x.ciphertexts[1].pop();
    assert!(matches!(x.reply(), Err(Error::Length { .. })));
}
