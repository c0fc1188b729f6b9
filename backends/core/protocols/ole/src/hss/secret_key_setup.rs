//! The setup of Figure 2: an OLE of the two secret keys, and a commitment to each.
//!
//! Both parties publish b = a·s + e, and Alice also x = (q/p)·s_A + a·r + e′. Then s_B·x − r·b_B is
//! (q/p)·s_A·s_B plus a small error. Its two terms round to shares modulo p, which lift to q
//! because s_A·s_B is short.

use weir_lattice::proof::{KeyCommitment, Matrix, Relation, Term, prove_preimage};
use weir_party::{Party, Result};
use zeroize::Zeroizing;

use super::Role;
use super::bounds::setup_shape;
use super::tower::{Rounding, Tower};
use crate::key_pair::KeyPair;
use crate::polys::{Sampler, Slots, pack, unpack};

/// Returns the peer's commitment, and σ.
pub fn multiply_keys(
    party: &Party,
    tower: &Tower,
    key: &KeyPair,
) -> Result<(Slots, Zeroizing<Slots>)> {
    let (q, peer, role) = (&tower.q, 1 - party.id(), Role::of(party.id()));
    let (mut r, mut witness) = (Zeroizing::new(q.zero()), key.witness.clone());
    if role == Role::Alice {
        let (mut sampler, mut x) = (Sampler::new(q.degree(), true), q.zero());
        sampler.ternary(q, &mut r);
        sampler.error(q, &mut x);
        q.add_dot(&mut x, &[(&key.a, &r)]);
        q.add_scaled(&mut x, &tower.q_over_p, &key.s);
        witness.extend(sampler.take_witness());
        party.send(peer, &pack(q, &[&key.b, &x]))?;
    } else {
        party.send(peer, &pack(q, &[&key.b]))?;
    }

    let their_matrix = matrix(tower, key, role.other());
    let mut theirs = vec![q.zero(); their_matrix.equations.len()];
    let message = party.receive(peer, theirs.len() * q.packed_bytes())?;
    for (index, poly) in theirs.iter_mut().enumerate() {
        unpack(q, peer, &message, index, poly)?;
    }
    if tower.is_active() {
        let own = Relation {
            matrix: matrix(tower, key, role),
            shape: &setup_shape(role, q.degree()),
        };
        let their_relation = Relation {
            matrix: their_matrix,
            shape: &setup_shape(role.other(), q.degree()),
        };
        prove_preimage(party, (&own, &witness), (&their_relation, &theirs))?;
    }

    let (mut term, mut share) = (Zeroizing::new(q.zero()), q.zero());
    if role == Role::Alice {
        q.dot(&mut term, &[(&r, &theirs[0])]);
        q.negate(&mut term);
    } else {
        q.dot(&mut term, &[(&key.s, &theirs[1])]);
    }
    let rounding = Rounding::agree(party, tower)?;
    rounding.to_p(&mut term, &mut share);
    let mut sigma = Zeroizing::new(tower.lift_share(share));
    rounding.halve(q, &mut sigma);
    Ok((theirs.swap_remove(0), sigma))
}

/// The equations of b and of Alice's x, on the rows (s, e, r, e′).
fn matrix<'a>(tower: &'a Tower, key: &'a KeyPair, role: Role) -> Matrix<'a> {
    let mut equations = vec![KeyCommitment::equation(&key.a)];
    if role == Role::Alice {
        let scaled_key_and_error = Term::sum([(3, 1.into()), (0, tower.q_over_p.clone())]);
        equations.push(vec![scaled_key_and_error, Term::row(2).times(&key.a)]);
    }
    let ring = &tower.q;
    Matrix { ring, equations }
}
