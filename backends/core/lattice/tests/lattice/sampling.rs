use weir_lattice::{Modulus, sample};

use crate::prg;

const COUNT: usize = 1 << 16;

fn moment(values: &[i64], power: u32) -> f64 {
    values.iter().map(|x| x.pow(power)).sum::<i64>() as f64 / values.len() as f64
}

#[test]
fn errors_have_the_deviation_that_the_security_table_assumes() {
    let mut errors = vec![0; COUNT];
    sample::error(&mut prg(), &mut errors);
    assert!(moment(&errors, 1).abs() < 0.06);
    assert!((3.2..3.28).contains(&moment(&errors, 2).sqrt()));
    assert!(
        errors
            .iter()
            .all(|e| e.abs() <= i64::from(sample::ERROR_BOUND))
    );
}

#[test]
fn ternary_values_are_equally_likely() {
    let mut secret = vec![0; COUNT];
    sample::ternary(&mut prg(), &mut secret);
    for value in -1..=1 {
        let count = secret.iter().filter(|&&s| s == value).count();
        assert!(count.abs_diff(COUNT / 3) < 500);
    }
}

#[test]
fn residues_are_uniform_when_half_are_rejected() {
    let (mut residues, mut counts) = (vec![0; COUNT], [0usize; 17]);
    sample::uniform(&mut prg(), Modulus::new(17).unwrap(), &mut residues);
    residues.iter().for_each(|&r| counts[r as usize] += 1);
    assert!(counts.iter().all(|count| count.abs_diff(COUNT / 17) < 270));
}

#[test]
fn wide_integers_fill_their_width_and_no_more() {
    let mut words = vec![0; 3 * 100];
    sample::wide(&mut prg(), 168, &mut words);
    let column = |i| words[i..].iter().step_by(3).fold(0, |all, word| all | word);
    assert_eq!([0, 1, 2].map(column), [u64::MAX, u64::MAX, (1 << 40) - 1]);
}
