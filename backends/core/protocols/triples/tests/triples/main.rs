//! The triple protocols, with their parties on threads.

mod ot;
mod rlwe;

use weir_party::Outcome;
use weir_testkit::Finished;

/// Checks every triple, and that every share fills its width.
fn assert_right_triples(parties: &[Finished<Outcome>], bits: u32, count: u64) {
    let (rows, mask) = (parties[0].output.produced, u64::MAX >> (64 - bits));
    assert!(rows >= count);
    for shares in parties.iter().flat_map(|party| party.columns.values()) {
        assert_eq!(shares.len() as u64, rows);
        assert_eq!(shares.iter().fold(0, |all, share| all | share), mask);
    }
    let open = |name: &str| {
        let mut sums = vec![0_u64; rows as usize];
        for party in parties {
            for (sum, &share) in sums.iter_mut().zip(&party.columns[name]) {
                *sum = sum.wrapping_add(share);
            }
        }
        sums
    };
    let [a, b, c] = ["a", "b", "c"].map(open);
    let wrong = (0..a.len()).find(|&i| (a[i].wrapping_mul(b[i]) ^ c[i]) & mask != 0);
    assert_eq!(wrong, None, "at {bits} bits");
}
