//! Auth (Figure 3): MACs on shares, with the coefficient packing.

use weir_cyclotomic::bgv::{Level, Product};
use weir_cyclotomic::{Wide, threads};
use weir_party::{Party, Prg, Result};

use crate::setup::Session;
use crate::shared::{Shared, product};

/// One party's pieces of α·xⱼ, for the input xⱼ of each party j.
pub struct Pieces {
    /// This party's input, and \[α\]ᵢ·xᵢ + Σⱼ e^(j,i).
    pub own: Shared,
    /// d^(i,j) for each peer j.
    pub received: Vec<Wide>,
}

impl Pieces {
    /// Step 3: the shares of Σⱼ xⱼ.
    pub fn sum(&self) -> Shared {
        let mut sum = self.own.clone();
        self.received.iter().for_each(|d| sum.mac.add(d));
        sum
    }
}

/// Authenticates `instances` vectors of φ(m̂) uniform (k + s)-bit inputs from each party, and
/// returns what `finish` makes of each.
pub fn auth<T: Send>(
    party: &Party,
    session: &Session,
    instances: usize,
    finish: impl Fn(Pieces) -> T + Sync,
) -> Result<Vec<T>> {
    let (bgv, widths) = (&session.tables.auth, session.tables.parameters.widths);
    let (len, bytes) = (
        bgv.parameters().dimension(),
        2 * bgv.polynomial_bytes(Level::Switched),
    );

    // Steps 1 to 2e. Enc′ adds the mask, so e is its negative.
    let send = |party: &Party, _| {
        let mut prg = Prg::from_os();
        let input = Wide::random(&mut prg, len, widths.share());
        let value = input.sign_extended(widths.wide());
        let mut mac = product(&value, &session.mac_key);
        let keys = (session.auth.drowning.iter()).zip(&session.encrypted_mac_keys);
        for (peer, (key, ciphertext)) in party.peers().zip(keys) {
            let mask = Wide::random(&mut prg, len, widths.wide());
            let products = [Product {
                factors: vec![&input],
                mask: &mask,
            }];
            let reply = bgv.multiply(&mut prg, key, &[ciphertext], &products);
            party.send(peer, &bgv.encode(Level::Switched, reply.as_flattened()))?;
            mac.subtract(&mask);
        }
        Ok(Shared { value, mac })
    };

    // Steps 2f and 2g.
    let receive = |party: &Party, _, own| {
        let decrypt = |peer| {
            let reply = bgv.decode(Level::Switched, &mut &party.receive(peer, bytes)?[..]);
            let reply = reply.map_err(weir_lattice::Error::sent_by(peer))?;
            Ok(bgv.decrypt(&session.auth.secret, reply))
        };
        let received = party.peers().map(decrypt).collect::<Result<_>>()?;
        Ok(finish(Pieces { own, received }))
    };
    threads::exchange(party, instances, bytes, send, receive)
}
