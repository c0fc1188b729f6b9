use weir_ot::SoftSpoken;
use weir_party::{Outcome, Phase, Preset};
use weir_testkit::{Finished, Network};
use weir_triples::{TripleKeys, ot};

use crate::assert_right_triples;

fn triples(network: &Network, bits: u32, count: u64, preset: Preset) -> Vec<Finished<Outcome>> {
    let keys = TripleKeys {
        bits,
        count,
        preset,
    };
    let parties = network.run(|party| ot::run(party, &keys, &SoftSpoken));
    assert_right_triples(&parties, bits, count);
    parties
}

#[test]
fn odd_widths_counts_parties_and_threads_give_right_triples() {
    // The last has more batches than the pipeline's window.
    for (parties, threads, bits, count) in [
        (2, 3, 1, 1),
        (3, 1, 13, 5000),
        (4, 2, 33, 300),
        (2, 2, 63, 60_000),
    ] {
        triples(
            &Network::new(parties).threads(threads),
            bits,
            count,
            Preset::Default,
        );
    }
    triples(&Network::new(3).threads(2), 7, 1000, Preset::Paper);
}

#[test]
fn traffic_is_the_papers_or_a_third_of_it() {
    for (bits, paper, default) in [
        (8, 272, 63),
        (16, 576, 150),
        (32, 1280, 388),
        (64, 3072, 1032),
    ] {
        for (preset, bytes) in [(Preset::Paper, paper), (Preset::Default, default)] {
            let parties = triples(&Network::new(2), bits, 2048, preset);
            let sent = parties
                .iter()
                .map(|party| party.figures.phases[&Phase::Offline].bytes);
            assert_eq!(sent.sum::<u64>(), 2048 * bytes, "{bits} bits, {preset:?}");
        }
    }
}
