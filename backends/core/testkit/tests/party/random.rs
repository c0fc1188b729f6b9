use weir_party::Prg;

#[test]
fn the_stream_is_aes_in_counter_mode() {
    // FIPS 197, appendix C.1: the seed holds that key, then that block.
    let seed = std::array::from_fn(|i| {
        if i < 16 {
            i as u8
        } else {
            0x11 * (i as u8 - 16)
        }
    });
    let block = u128::from_be_bytes(Prg::from_seed(&seed).random());
    assert_eq!(block, 0x69c4e0d8_6a7b0430_d8cdb780_70b4c55a);
}

#[test]
fn the_stream_does_not_depend_on_how_it_is_cut() {
    let whole = Prg::from_seed(&[3; 32]).vector::<u8>(60_000);
    let mut prg = Prg::from_seed(&[3; 32]);
    let cuts = [1, 0, 1023, 1024, 5, 40_000, 17_947];
    assert_eq!(cuts.map(|length| prg.vector::<u8>(length)).concat(), whole);
}

#[test]
fn no_block_repeats_within_or_across_streams() {
    let streams = [("a", 0), ("a", 1), ("b", 0)]
        .map(|(purpose, index)| Prg::derive(&[4; 32], purpose, index));
    let all = streams.into_iter().chain([Prg::from_os(), Prg::from_os()]);
    let blocks: std::collections::HashSet<u128> =
        all.flat_map(|mut prg| prg.vector(5000)).collect();
    assert_eq!(blocks.len(), 25_000);
}

#[test]
fn bounded_numbers_cover_their_range_evenly() {
    let (mut prg, mut seen) = (Prg::from_seed(&[5; 32]), [0; 7]);
    (0..7000).for_each(|_| seen[prg.below(7) as usize] += 1);
    assert!(
        seen.iter().all(|count| (850..1150).contains(count)),
        "{seen:?}"
    );
}
