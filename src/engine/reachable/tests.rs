use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::Spin;
use crate::engine::rotation::System;
use crate::engine::shape::Shape;

/// Tries every key in every place that the piece gets to.
fn cell_by_cell(board: &Board, rotation: Rotation, piece: Piece) -> Vec<Placement> {
    let mut to_try = Vec::from_iter(rotation.spawn(board, piece));
    let (mut seen, mut found) = (HashSet::new(), BTreeSet::new());
    while let Some(falling) = to_try.pop() {
        if !seen.insert(falling) {
            continue;
        }
        match rotation.fall(board, falling) {
            Some(lower) => to_try.push(lower),
            None => _ = found.insert(rotation.placement(falling)),
        }
        to_try.extend([-1, 1].into_iter().filter_map(|columns| rotation.shift(board, falling, columns)));
        to_try.extend(rotation.directions().iter().filter_map(|&way| rotation.turn(board, falling, way)));
    }
    found.into_iter().collect()
}

fn instruction_sets() -> [InstructionSet; 3] {
    [InstructionSet::best(), InstructionSet::without_avx512(), InstructionSet::SCALAR]
}

fn check(board: &Board, rotation: Rotation, piece: Piece) {
    let expected = cell_by_cell(board, rotation, piece);
    for cpu in instruction_sets() {
        let mut list = Placements::default();
        Search { board, first: None, rotation, piece, query: Query::List(&mut list) }.run(cpu);
        assert_eq!(*list, expected, "{piece} on {cpu:?}");
    }
    // Any one of them will do as the first of two pieces.
    if let Some(&first) = expected.get(board.column(0) as usize % expected.len().max(1)) {
        let mut next = *board;
        next.place(first);
        let expected = reachable(&next, rotation, piece, InstructionSet::best()).len();
        for cpu in instruction_sets() {
            let mut search = Search { board, first: Some(first), rotation, piece, query: Query::Count };
            assert_eq!(search.run(cpu), expected, "after {first} on {cpu:?}");
        }
    }
}

fn rotations() -> impl Strategy<Value = Rotation> {
    // The two kinds of SRS have the most to get wrong, so they are most of the cases.
    let system =
        prop_oneof![Just(System::Srs), Just(System::SrsPlus), (0..7usize).prop_map(|i| System::NAMES[i].1)];
    let hidden_rows = prop_oneof![0..=4u8, 0..=20u8, Just(20)];
    let [usual, unusual] = [0.75, 0.3].map(prop::bool::weighted);
    let spawn = prop_oneof![Just((0, None)), Just((0, None)), (0..=4u8, prop::option::of(0..=20u8))];
    (system, usual, hidden_rows, usual, unusual, unusual, spawn).prop_map(
        |(system, both_ways, hidden_rows, spins, half_turns, all_spins, (spawn_offset, spawn_lift))| {
            let half_turns = half_turns && both_ways && matches!(system, System::Srs | System::SrsPlus);
            Rotation {
                system,
                both_ways,
                hidden_rows,
                spins,
                half_turns,
                all_spins,
                spawn_offset,
                spawn_lift,
            }
        },
    )
}

/// Scattered cells of any density, up to any height under the ceiling.
fn boards() -> impl Strategy<Value = (Rotation, Board)> {
    let size = prop_oneof![Just((10, 20)), (Board::WIDTHS, Board::HEIGHTS)];
    let stack = prop_oneof![0..=14usize, 0..=30usize, 0..=60usize];
    (rotations(), size, stack, 4..55u32).prop_perturb(
        |(rotation, (width, height), stack, percent), mut rng| {
            let mut board = Board::new(width, height).unwrap();
            for y in 0..stack.min(rotation.ceiling(&board)) {
                (0..width).filter(|_| rng.next_u32() % 100 < percent).for_each(|x| board.fill(x, y));
            }
            (rotation, board)
        },
    )
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(seeded(1200))]

    #[test]
    fn the_flood_finds_what_a_search_cell_by_cell_finds((rotation, board) in boards()) {
        for piece in Piece::ALL {
            check(&board, rotation, piece);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_placement_is_accepted_exactly_when_it_is_listed((rotation, board) in boards()) {
        for piece in Piece::ALL {
            let listed = reachable(&board, rotation, piece, InstructionSet::best());
            for (shape, place) in Shape::indices(piece).flat_map(|shape| (0..1024).map(move |at| (shape, at))) {
                for spin in [Spin::None, Spin::Mini, Spin::Full] {
                    let placement = Placement::new(shape, (place / 64) as u8, (place % 64) as u8).with_spin(spin);
                    let is_listed = listed.binary_search(&placement).is_ok();
                    let is_accepted = is_reachable(&board, rotation, placement, InstructionSet::best());
                    assert_eq!(is_accepted, is_listed, "{placement}");
                }
            }
        }
    }
}
