use super::*;
use crate::layout::{Port, Queue};

const MS: Nanos = 1_000_000;

/// Three hosts, 10 ms apart, on links that carry 1000 bytes a millisecond.
fn star() -> Layout {
    let queue = |_| Queue {
        bits_per_second: 8_000_000,
        capacity_bytes: 1 << 30,
    };
    let path = |source| Path {
        queues: vec![source],
        least_delay_ns: 10 * MS,
        spread_ns: 0,
        loss: 0.0,
    };
    let row = |source| {
        (0..3)
            .map(|target| (source != target).then(|| path(source)))
            .collect()
    };
    Layout {
        frame_bytes: 1000,
        ring_frames: 1,
        queues: (0..6).map(queue).collect(),
        ports: (0..3)
            .map(|host| Port {
                interface: 0,
                downlink: 3 + host,
            })
            .collect(),
        paths: (0..3).map(row).collect(),
    }
}

fn path(layout: &mut Layout, source: usize, target: usize) -> &mut Path {
    layout.paths[source][target]
        .as_mut()
        .expect("two different hosts")
}

/// Sends 1000 bytes for each (source, target, time); returns each frame's index and time out.
fn deliveries(layout: &Layout, frames: &[(usize, usize, Nanos)]) -> Vec<(usize, Nanos)> {
    let mut model = Model::new(layout);
    for (index, &(source, target, time)) in frames.iter().enumerate() {
        model.enter(source, target, 1000, time, index);
    }
    let mut delivered = Vec::new();
    while let Some(now) = model.next_due() {
        delivered.extend(model.leave(now).map(|(_, index)| (index, now)));
    }
    delivered
}

#[test]
fn a_frame_takes_its_delay_and_one_time_on_the_wire() {
    assert_eq!(
        deliveries(&star(), &[(0, 1, 0), (1, 0, 0)]),
        [(0, 11 * MS), (1, 11 * MS)]
    );
}

#[test]
fn uplinks_and_downlinks_are_shared() {
    for frames in [[(0, 1, 0), (0, 2, 0)], [(1, 0, 0), (2, 0, 0)]] {
        assert_eq!(deliveries(&star(), &frames), [(0, 11 * MS), (1, 12 * MS)]);
    }
}

#[test]
fn a_far_sender_does_not_hold_up_a_near_one() {
    let mut layout = star();
    path(&mut layout, 1, 0).least_delay_ns = 100 * MS;
    assert_eq!(
        deliveries(&layout, &[(1, 0, 0), (2, 0, MS)]),
        [(1, 12 * MS), (0, 101 * MS)]
    );
}

#[test]
fn a_bottleneck_is_shared_and_drops_its_tail() {
    let mut layout = star();
    layout.queues.push(Queue {
        bits_per_second: 800_000,
        capacity_bytes: 1500,
    });
    for source in 0..3 {
        path(&mut layout, source, (source + 1) % 3).queues.push(6);
    }
    let frames = [(0, 1, 0), (1, 2, 0), (2, 0, 0)];
    assert_eq!(deliveries(&layout, &frames), [(0, 20 * MS), (1, 30 * MS)]);
}

#[test]
fn jitter_spreads_frames_in_order_and_loss_drops_its_share() {
    let mut layout = star();
    path(&mut layout, 0, 1).spread_ns = 5 * MS;
    path(&mut layout, 0, 1).loss = 0.1;
    let frames: Vec<_> = (0..10_000).map(|index| (0, 1, index * 2 * MS)).collect();
    let delivered = deliveries(&layout, &frames);
    assert!((8_850..9_150).contains(&delivered.len()));
    assert!(delivered.is_sorted());
    let delays = || {
        delivered
            .iter()
            .map(|&(index, time)| time - frames[index].2)
    };
    assert!(delays().min() < Some(12 * MS) && delays().max() > Some(15 * MS));
}
