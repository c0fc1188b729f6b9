use weir_party::{Party, Prg, Result};
use weir_testkit::Network;

use super::challenge::Rows;
use super::interaction::{decode, encode, interact, respond, sample_masks};
use super::*;
use crate::{Evaluation, Integer, NativeRing, Poly, Ring, primes, sample};

const DEGREE: usize = 64;
const STATEMENTS: usize = 5;

fn ring() -> Ring {
    let primes = primes::largest(50, 2 * DEGREE as u64, 2, &[]).unwrap();
    Ring::new(&NativeRing, DEGREE, &primes).unwrap()
}

fn shape(challenges: Challenges) -> Shape {
    Shape::new(
        DEGREE,
        challenges,
        STATEMENTS as u64,
        &KeyCommitment::spreads(),
    )
}

/// Rows (s, e), with the error multiplied by `inflation`.
fn witnesses(prover: usize, inflation: i64) -> Vec<Witness> {
    let mut prg = Prg::from_seed(&[prover as u8; 32]);
    let witness = |_| {
        let (mut s, mut e) = ([0; DEGREE], [0; DEGREE]);
        sample::ternary(&mut prg, &mut s);
        sample::error(&mut prg, &mut e);
        vec![row(&s), row(&e.map(|e| e * inflation))]
    };
    (0..STATEMENTS).map(witness).collect()
}

/// Party 1's targets come from `claimed`, and its answers from `used`.
fn prove(
    party: &Party,
    challenges: Challenges,
    claimed: &[Witness],
    used: &[Witness],
) -> Result<()> {
    let (ring, shape) = (&ring(), &shape(challenges));
    let mut a = ring.zero();
    ring.set_uniform(&mut a, &mut Prg::from_seed(&[9; 32]));
    let equations = vec![KeyCommitment::equation(&a)];
    let relation = Relation {
        matrix: Matrix { ring, equations },
        shape,
    };
    let honest = witnesses(0, 1);
    let (own, theirs) = [(&honest[..], claimed), (used, &honest[..])][party.id()];
    let image = |witness: &Witness| {
        let widen = |row: &[i32]| row.iter().map(|&x| i64::from(x)).collect::<Vec<_>>();
        relation
            .image(&[widen(&witness[0]), widen(&witness[1])])
            .remove(0)
    };
    let images: Vec<_> = theirs.iter().map(image).collect();
    let targets = |index: usize, _, target: &mut Poly<Evaluation>| {
        ring.copy(target, &images[index]);
        Ok(())
    };
    prove_preimages(party, (&relation, own), (&relation, STATEMENTS, &targets))
}

#[test]
fn true_statements_pass_and_one_false_one_fails() {
    for challenges in [Challenges::Monomials, Challenges::Bits] {
        let used = witnesses(1, 1);
        Network::new(2)
            .threads(2)
            .run(|party| prove(party, challenges, &used, &used));
        let mut claimed = used.clone();
        claimed[3][1][17] += 1;
        let ends = Network::new(2).try_run(|party| prove(party, challenges, &claimed, &used));
        let error = ends[0].as_ref().unwrap_err().to_string();
        assert_eq!(error, "party 1 failed a proof: its equations do not hold");
    }
}

#[test]
fn rejection_sampling_withholds_answers_that_would_show_the_witness() {
    let large = witnesses(1, 1 << 12);
    let ends = Network::new(2).try_run(|party| prove(party, Challenges::Monomials, &large, &large));
    let error = ends[0].as_ref().unwrap_err().to_string();
    assert_eq!(error, "party 1 failed a proof: it never answered");
}

/// An answer that skips rejection sampling, and the logarithm of its density ratio.
fn answer(shape: &Shape, witnesses: &[Witness], seed: u8) -> (Vec<u8>, i128) {
    let mut masks = sample_masks(shape, &mut Prg::from_seed(&[seed; 32]));
    let challenge = Challenge::new(shape, STATEMENTS, &[seed; 32], 1);
    let log_ratio = respond(shape, witnesses, &challenge, &mut masks);
    (encode(shape, &[0; 32], &masks).unwrap(), log_ratio)
}

#[test]
fn each_row_has_its_own_bound() {
    let shape = shape(Challenges::Monomials);
    let verdict =
        |witnesses: &[Witness]| decode(&shape, 1, &answer(&shape, witnesses, 1).0).map(drop);
    // Well within the bound on the error, and too long for the key.
    let mut large = witnesses(1, 1);
    large[0][1].fill(3 * shape.deviation(0) as i32);
    verdict(&large).unwrap();
    large[0].swap(0, 1);
    let error = verdict(&large).unwrap_err().to_string();
    assert_eq!(error, "party 1 failed a proof: a response is too long");
}

#[test]
fn masks_are_wide_enough_for_the_repetition_rate() {
    let (shape, witnesses) = (shape(Challenges::Monomials), witnesses(1, 1));
    for seed in 0..50 {
        let (bytes, log_ratio) = answer(&shape, &witnesses, seed);
        assert!(log_ratio.abs() < Shape::log_repetitions() / 2);
        let (_, responses) = decode(&shape, 1, &bytes).unwrap();
        let largest = responses[0][1].iter().map(|z| z.abs()).max().unwrap();
        assert!(largest as f64 > shape.deviation(1));
    }
}

#[test]
fn answers_of_another_length_are_refused() {
    let shape = shape(Challenges::Monomials);
    let (bytes, _) = answer(&shape, &witnesses(1, 1), 1);
    for bad in [
        &bytes[..7],
        &bytes[..bytes.len() - 1],
        &[&bytes[..], &[0]].concat(),
    ] {
        assert!(decode(&shape, 1, bad).is_err());
    }
}

#[test]
fn an_image_is_exact_at_the_edges_of_wide_and_narrow_rows() {
    let (ring, weight) = (&ring(), Integer::from(-3) << 70_u32);
    let spreads = [Spread::within(2_f64.powi(40)), Spread::ternary()];
    let shape = &Shape::new(DEGREE, Challenges::Monomials, 1, &spreads);
    assert!(shape.range_bits[0] > 50);
    let edges = |&bits: &u32| [-1 << bits, (1 << bits) - 1, 0, -1].repeat(DEGREE / 4);
    let rows: Vec<Vec<i64>> = shape.range_bits.iter().map(edges).collect();
    let equations = vec![vec![Term::sum([(0, weight.clone()), (1, 1.into())])]];
    let found = Matrix { ring, equations }.image(shape, &rows).remove(0);
    let found = ring.inverse(found);
    for (i, limb) in ring.limbs().iter().enumerate() {
        for (at, &residue) in found.limb(i).iter().enumerate() {
            let expected = weight.clone() * rows[0][at] + rows[1][at];
            assert_eq!(residue, limb.modulus().reduce(&expected));
        }
    }
}

#[test]
fn the_density_ratio_is_that_of_the_gaussian() {
    for bound in [21, 1 << 29] {
        let spread = Spread::within(bound.into());
        let shape = Shape::new(DEGREE, Challenges::Monomials, STATEMENTS as u64, &[spread]);
        let witnesses = vec![vec![row(&[bound.into(); DEGREE])]; STATEMENTS];
        let mut masks = sample_masks(&shape, &mut Prg::from_seed(&[1; 32]));
        let log_weight = |masks: &[Rows]| -> f64 {
            let values = masks.iter().flat_map(|column| &column[0]);
            let squares = values.map(|&value| (value as f64 / shape.deviation(0)).powi(2));
            squares.sum::<f64>() / -2.0 * std::f64::consts::LOG2_E
        };
        let (before, challenge) = (
            log_weight(&masks),
            Challenge::new(&shape, STATEMENTS, &[1; 32], 1),
        );
        let found = respond(&shape, &witnesses, &challenge, &mut masks) as f64 / 2_f64.powi(64);
        assert!((found / (before - log_weight(&masks)) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_quarter_of_honest_attempts_are_withheld() {
    const PROOFS: usize = 100;
    let (shape, witnesses) = (shape(Challenges::Monomials), witnesses(1, 1));
    let parties = weir_testkit::run(2, |party| {
        let mut attempts = 0;
        for _ in 0..PROOFS {
            let mut count = |_: &[Rows]| {
                attempts += 1;
                [0; 32]
            };
            interact(
                party,
                (&shape, &witnesses),
                (&shape, STATEMENTS),
                &mut count,
            )?;
        }
        Ok(attempts - PROOFS)
    });
    // 75 on average, with deviation 10. Without the bound M, there would be one or two.
    assert!((20..170).contains(&(parties[0].output + parties[1].output)));
}
