//! `triple-ot`: passive triples from Gilboa's products (Rathee, Schneider, Shukla, section 3.2).
//!
//! With a = Σ a_i and b = Σ b_i, each ordered pair of parties shares a_i·b_j: party i chooses with
//! the bits of a_i, and party j corrects its pads by b_j.

use std::collections::VecDeque;

use weir_ot::{Corrections, Gilboa, OtEngine, OtSession, ROW, Variant};
use weir_party::pipeline::{lag, split, steps};
use weir_party::{Outcome, Party, Phase, Preset, Prg, Result};
use zeroize::Zeroizing;

use crate::{TripleColumns, TripleKeys};

/// Rows of 128 OTs in a batch. Its messages then stay in the second-level cache.
const BATCH_ROWS: usize = 512;

#[derive(Clone, Copy)]
enum Stage {
    Request,
    Respond,
    Finish,
}

/// Shares in groups of 128 triples. Bits above the width are dropped when they are written.
type Groups = Vec<[u64; ROW]>;

/// Makes `count` triples, rounded up to a multiple of 128.
pub fn run(party: &Party, keys: &TripleKeys, engine: &dyn OtEngine) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.check()?;
    let variant = engine.variant(match keys.preset {
        Preset::Default if keys.bits > 1 => Variant::SOFTSPOKEN.with_four(),
        Preset::Default => Variant::SOFTSPOKEN,
        Preset::Paper => Variant::IKNP,
    });
    let corrections = match keys.preset {
        Preset::Default if variant.of_four => Corrections::Paired,
        Preset::Default => Corrections::Trimmed,
        Preset::Paper => Corrections::Whole,
    };
    let session = engine.connect(party, variant)?;

    party.begin(Phase::Offline)?;
    let groups = keys.count.div_ceil(ROW as u64);
    let plan = Plan {
        bits: keys.bits as usize,
        groups,
        variant,
        corrections,
    };
    party.spawn(party.threads(), |thread, party| {
        make_triples(party, thread, &plan, &*session)
    })?;

    let outcome = keys.outcome(groups * ROW as u64);
    Ok(outcome.with_parameter("softspoken_k", variant.field_bits))
}

struct Plan {
    bits: usize,
    groups: u64,
    variant: Variant,
    corrections: Corrections,
}

/// One thread's part of the triples.
fn make_triples(party: &Party, thread: usize, plan: &Plan, session: &dyn OtSession) -> Result<()> {
    let columns = TripleColumns::new(party, plan.bits as u32)?;
    let link = |peer| Ok((peer, session.link(party, peer, thread as u32)?));
    let mut links = party.peers().map(link).collect::<Result<Vec<_>>>()?;
    let mut gilboa = Gilboa::new(plan.bits, plan.corrections);
    let seed = Zeroizing::new(Prg::from_os().random());

    let groups = split(plan.groups, party.threads(), thread);
    let size = gilboa.batch_groups(BATCH_ROWS);
    let batches = (groups.end - groups.start).div_ceil(size as u64);
    let bytes = gilboa.traffic(plan.variant, size);
    let lag = lag(bytes * links.len(), party.threads());

    // Only c waits between stages: a and b are drawn again. `window[0]` is batch `finished`.
    let (mut window, mut finished) = (VecDeque::<Groups>::new(), 0);
    let stages = [Stage::Request, Stage::Respond, Stage::Finish];
    for (stage, number) in steps(stages, batches, lag) {
        let first_group = groups.start + number * size as u64;
        let size = (groups.end - first_group).min(size as u64) as usize;
        let factor = |name| -> Groups { Prg::derive(&seed, name, number).vector(size) };
        match stage {
            Stage::Request => {
                let (mut a, mut b) = (factor("a"), factor("b"));
                let (choices, mut c) = (gilboa.choices(&a), a.clone());
                for (c, b) in c.as_flattened_mut().iter_mut().zip(b.as_flattened()) {
                    *c = c.wrapping_mul(*b);
                }
                for (_, link) in &mut links {
                    gilboa.request(party, &mut **link, &choices, &mut c)?;
                }
                let factors = [a.as_flattened_mut(), b.as_flattened_mut()];
                columns.write_factors(first_group * ROW as u64, factors)?;
                window.push_back(c);
            }
            Stage::Respond => {
                let (b, c) = (factor("b"), &mut window[(number - finished) as usize]);
                for (peer, link) in &mut links {
                    gilboa.respond(party, *peer, &mut **link, &b, c)?;
                }
            }
            Stage::Finish => {
                let (a, c) = (factor("a"), &mut window[0]);
                for peer in party.peers() {
                    gilboa.finish(party, peer, &a, c)?;
                }
                columns.write_products(first_group * ROW as u64, c.as_flattened_mut())?;
                window.pop_front();
                finished += 1;
            }
        }
    }
    Ok(())
}
