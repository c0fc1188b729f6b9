use weir_party::pipeline::{split, steps};

#[test]
fn every_batch_passes_every_stage_in_order_within_the_window() {
    for (batches, lag) in [(0, 3), (1, 1), (2, 9), (20, 3), (7, 0)] {
        let mut done = [0; 3];
        for (stage, batch) in steps([0, 1, 2], batches, lag) {
            assert_eq!(batch, done[stage]);
            done[stage] += 1;
            assert!(stage == 0 || done[stage] <= done[stage - 1]);
            assert!(done[0] - done[2] <= 2 * lag + 1);
        }
        assert_eq!(done, [batches; 3]);
    }
}

#[test]
fn shares_of_work_cover_it_evenly() {
    for (total, threads) in [(0, 2), (1, 4), (10, 3), (u64::MAX, 7)] {
        let parts: Vec<_> = (0..threads)
            .map(|index| split(total, threads, index))
            .collect();
        assert_eq!((parts[0].start, parts[threads - 1].end), (0, total));
        assert!(parts.windows(2).all(|pair| pair[0].end == pair[1].start));
        assert!(
            parts
                .iter()
                .all(|part| part.end - part.start <= total.div_ceil(threads as u64))
        );
    }
}
