//! Errors in a decryption, a tuple or a MAC always abort.

use weir_party::{Preset, Prg, Result};
use weir_shares::{Domain, Share, Wide};
use weir_testkit::Network;

use super::{
    CHEATER, DEGREE, ONE_BATCH_EACH, alter_each_message, failure, require_inconsistent, scheme,
    small, worker,
};
use crate::plan::halves;
use crate::session::{Session, Shares, Worker};
use crate::tuples::SPARE_BITS;
use crate::{Amounts, Scheme, Security, make_in};

const SACRIFICE: &str = "a sacrifice found a wrong tuple";
const MAC_CHECK: &str = "the MAC check failed";

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// The value is off by two, under a right MAC.
    Authentic,
    /// The cheater changes its share of the value.
    Value,
    /// The cheater changes its share of the MAC.
    Mac,
}

impl Fault {
    fn apply(self, worker: &Worker<1>, share: &mut Share<Wide<1>>) {
        let two = Wide::from(2);
        let own = two.times_bit((worker.party.id() == CHEATER).into());
        let mut error = Share::default();
        match self {
            Self::Authentic => error = worker.session.constant(worker.party, two),
            Self::Value => error.value = own,
            Self::Mac => error.mac = own,
        }
        *share = worker.session.bgv.field.add_shares(*share, error);
    }
}

/// Runs `work` and then the MAC check. Returns party 0's failure, if any.
fn with_worker(work: impl Fn(&mut Worker<1>) -> Result<()> + Sync) -> Option<String> {
    let bgv = small::<1>(scheme(Security::Covert, 2), 2);
    let results = Network::new(2).try_run(|party| {
        let session = Session::establish(party, &bgv, Prg::from_os())?;
        let mut worker = worker(party, &session, [3, 1])?;
        work(&mut worker)?;
        (worker.unchecked).finish(party, &bgv.field, session.mac_key)
    });
    results[0].is_err().then(|| failure(&results[0]))
}

/// Puts each fault into each column of kept and of sacrificed tuples.
fn check_columns<const K: usize>(
    make: impl Fn(&mut Worker<1>) -> Result<[Shares<1>; K]> + Sync,
    sacrifice: impl Fn(&mut Worker<1>, &[Shares<1>; K]) -> Result<()> + Sync,
) {
    let faults = [Fault::Authentic, Fault::Value, Fault::Mac];
    for (fault, cause) in faults.into_iter().zip([SACRIFICE, SACRIFICE, MAC_CHECK]) {
        for (column, is_last) in (0..K).flat_map(|column| [(column, false), (column, true)]) {
            let failure = with_worker(|worker| {
                let mut columns = make(worker)?;
                // The last slots of a batch of squares have no bit to check.
                let row = usize::from(is_last) * (columns[column].len() - 1 - SPARE_BITS);
                fault.apply(worker, &mut columns[column][row]);
                sacrifice(worker, &columns)
            });
            assert_eq!(failure.as_deref(), Some(cause), "{fault:?} in {column}");
        }
    }
}

#[test]
fn a_wrong_triple_aborts() {
    check_columns::<3>(
        |worker| worker.products(1),
        |worker, columns| {
            let [kept, spent] = halves(columns);
            worker.sacrifice_triples(kept, spent)
        },
    );
}

#[test]
fn a_wrong_square_aborts() {
    check_columns::<2>(
        |worker| worker.products(1),
        |worker, columns| {
            let [kept, spent] = halves(columns);
            worker.sacrifice_squares(kept, spent)
        },
    );
}

#[test]
fn a_wrong_bit_aborts() {
    check_columns::<3>(
        |worker| {
            let (bits, [f, h]) = (worker.bits(1)?, worker.products(1)?);
            Ok([bits, f, h])
        },
        |worker, [bits, f, h]| worker.sacrifice_squares([bits, bits], [f, h]),
    );
}

#[test]
fn a_wrong_mask_aborts() {
    for (fault, owner) in [(Fault::Value, 0), (Fault::Mac, 1)] {
        let failure = with_worker(|worker| {
            let mut masks = worker.masks(1)?;
            fault.apply(worker, &mut masks[0].shared[owner][5]);
            worker.sacrifice_masks(&mut masks)
        });
        assert_eq!(failure.as_deref(), Some(MAC_CHECK));
    }
}

#[test]
fn each_sacrifice_has_a_challenge_of_its_own() {
    let failure = with_worker(|worker| {
        assert_ne!(worker.challenges(1)?, worker.challenges(1)?);
        Ok(())
    });
    assert_eq!(failure, None);
}

#[test]
fn slots_that_hold_zero_give_no_bit() {
    let with_zeros = |zeros: usize| {
        with_worker(|worker| {
            let mut squares = vec![Wide::from(1); DEGREE];
            squares[..zeros].fill(Wide::ZERO);
            let bits = worker.signs_as_bits(vec![Share::default(); DEGREE], &squares)?;
            assert_eq!(bits.len(), DEGREE - SPARE_BITS);
            Ok(())
        })
    };
    assert_eq!(with_zeros(SPARE_BITS), None);
    assert!(with_zeros(SPARE_BITS + 1).unwrap().contains("decryption"));
}

/// Without the comparison, two honest parties would go on with different public plaintexts.
#[test]
fn a_decryption_that_differs_between_parties_is_not_used() {
    let bgv = small::<1>(scheme(Security::Covert, 2), 3);
    let bytes = bgv.low.packed_bytes();
    let network = Network::new(3).tamper(move |at, message| {
        if (at.from, at.to, message.len()) == (CHEATER, 0, bytes) {
            message.fill(0);
        }
    });
    let results = network.try_run(|party| {
        let session = Session::establish(party, &bgv, Prg::from_os())?;
        let mut worker = worker(party, &session, [1, 0])?;
        let value = worker.random(1).remove(0);
        worker.decrypt(1, |_, _| value.ciphertext.clone()).map(drop)
    });
    require_inconsistent(&results);
}

/// This covers every commitment, opening and decryption share.
#[test]
fn every_altered_message_aborts() {
    let bgv = small::<1>(scheme(Security::Covert, 2), 2);
    assert!(alter_each_message([2, 2], |party| make_in(party, &bgv, ONE_BATCH_EACH)) > 100);
}

#[test]
fn a_party_that_tells_two_others_different_things_frames_neither() {
    let paper = Scheme {
        preset: Preset::Paper,
        ..scheme(Security::Covert, 2)
    };
    let rows = Amounts {
        input_masks: 1,
        ..Amounts::default()
    };
    let bgv = small::<1>(paper, 3);
    assert!(alter_each_message([3, 1], |party| make_in(party, &bgv, rows)) > 50);
}
