//! The batch kernel, the one-game kernel and the scalar back end play the same moves.

use super::*;
use crate::engine::{Board, Move, Random};

const CASES: u64 = 12;

fn simd_back_ends() -> impl Iterator<Item = Evaluator> {
    Evaluator::available().filter(|evaluator| evaluator.batch_kernel().is_some())
}

/// Random weights for a random number of the first features. Small whole weights cause many ties.
fn random_weights(random: &mut Random) -> Weights {
    let count = *random.choose(&[2, 6, 9, 13, 16, Feature::Tetrises as usize]).unwrap();
    let largest = *random.choose(&[1, 3, 16_383]).unwrap();
    let mut weight = || f64::from(random.below(2 * largest + 1)) - f64::from(largest);
    Weights::new(Feature::ALL[..count].iter().map(|&feature| (feature, weight()))).unwrap()
}

/// A stack of up to `tallest` rows, with random wells, holes and nearly full rows.
fn random_position<'r>(rules: &'r Rules, tallest: usize, random: &mut Random) -> Position<'r> {
    let (top, roughness) = (random.below(tallest as u32 + 1), *random.choose(&[2, 4, 21]).unwrap());
    let heights: [u32; WIDTH] = std::array::from_fn(|_| match random.below(8) {
        0 => random.below(top + 1),
        _ => top.saturating_sub(random.below(roughness)),
    });
    let (cells_per_hole, mut board) = (*random.choose(&[2, 5, 30]).unwrap(), *rules.empty_board());
    for y in 0..top {
        let mut row: Vec<_> =
            (0..WIDTH).filter(|&x| y < heights[x] && random.below(cells_per_hole) > 0).collect();
        if row.len() == WIDTH {
            row.remove(random.below(WIDTH as u32) as usize);
        }
        row.into_iter().for_each(|x| board.fill(x, y as usize));
    }
    Position::with_board(rules, board).unwrap()
}

/// The board and the lines after the best move, as [`LaneKernel::play`] gives them.
fn play_one(
    evaluator: Evaluator,
    mut position: Position<'_>,
    piece: Piece,
    weights: &Weights,
) -> (PackedBoard, u8) {
    let best = evaluator.best(&position, piece, weights);
    let lines = best.map_or(LaneKernel::LOST, |placement| position.play(placement).unwrap().lines);
    (PackedBoard::pack(position.board()).unwrap(), lines)
}

/// Plays the positions twice over, since a kernel must keep nothing from one call to the next.
fn assert_same_moves(rules: &Rules, turns: &[(Position<'_>, Piece, u16)], weights: &[&Weights]) {
    let play_singly = |evaluator| {
        let play = |&(position, piece, player): &(_, _, u16)| {
            play_one(evaluator, position, piece, weights[usize::from(player)])
        };
        turns.iter().map(play).collect::<Vec<_>>()
    };
    let expected = play_singly(Evaluator::find("scalar").unwrap());
    let (pieces, players): (Vec<_>, Vec<_>) = turns.iter().map(|&(_, piece, player)| (piece, player)).unzip();
    for evaluator in simd_back_ends() {
        assert_eq!(play_singly(evaluator), expected);
        let mut kernel = LaneKernel::new(evaluator, rules, weights).unwrap();
        for count in [turns.len(), turns.len().min(3)] {
            let mut boards: Vec<_> =
                turns[..count].iter().map(|turn| PackedBoard::pack(turn.0.board()).unwrap()).collect();
            let mut lines = vec![9; count];
            kernel.play(&mut boards, &pieces[..count], &players[..count], &mut lines);
            for (i, (position, piece, player)) in turns[..count].iter().enumerate() {
                assert!(
                    (boards[i], lines[i]) == expected[i],
                    "{} played {piece} by {:?} under {} on\n{}\nand got\n{}",
                    evaluator.name(),
                    weights[usize::from(*player)],
                    rules.name(),
                    position.board(),
                    boards[i].unpack(rules),
                );
            }
        }
    }
}

fn check_random_cases(cases: u64) {
    for seed in 0..cases {
        let random = &mut Random::new(seed);
        let height = [20, 20, 4 + random.below(17) as usize][seed as usize % 3];
        let rules = Rules::preset(["classic", "research"][seed as usize % 2])
            .unwrap()
            .with_size(WIDTH, height)
            .unwrap();
        let weights: Vec<_> = (0..=random.below(3)).map(|_| random_weights(random)).collect();
        // A group takes the planes of its tallest stack, so low stacks need calls of their own.
        for tallest in [7, 15, 20] {
            let mut turns = Vec::new();
            for _ in 0..100 {
                let position = random_position(&rules, height.min(tallest), random);
                turns.push((
                    position,
                    *random.choose(&Piece::ALL).unwrap(),
                    random.below(weights.len() as u32) as u16,
                ));
            }
            assert_same_moves(&rules, &turns, &weights.iter().collect::<Vec<_>>());
        }
    }
}

#[test]
fn every_path_plays_the_same_moves_by_random_weights_on_random_stacks() {
    check_random_cases(CASES);
}

#[test]
#[ignore = "takes minutes in a debug build"]
fn every_path_plays_the_same_moves_in_many_more_cases() {
    check_random_cases(300 * CASES);
}

#[test]
fn weights_that_overflow_a_key_play_the_same_moves_in_full_groups() {
    let (rules, random) = (Rules::default(), &mut Random::new(0));
    let weights =
        Weights::new(Feature::ALL[..Feature::Tetrises as usize].iter().map(|&feature| (feature, 16_383.0)))
            .unwrap();
    assert!(!weights.kernel.fit);
    let turns: Vec<_> = (0..130).map(|_| (random_position(&rules, 20, random), Piece::L, 0)).collect();
    assert_same_moves(&rules, &turns, &[&weights]);
}

#[test]
fn wells_too_deep_for_a_byte_are_measured_and_weighed() {
    let rules = Rules::default();
    let position = Position::parse(&rules, &"#.#.#.#.#.\n".repeat(18)).unwrap();
    for sign in [-1.0, 1.0] {
        let weights = Weights::new([(Feature::CumulativeWells, sign), (Feature::Holes, -9.0)]).unwrap();
        assert_same_moves(&rules, &Piece::ALL.map(|piece| (position, piece, 0)), &[&weights]);
    }
    let (upright_in_a_well, mut row) = ([Move::from(position.placements(Piece::I)[0])], Vec::new());
    let mut boards = std::iter::once((position.board(), &upright_in_a_well[..]));
    Evaluator::default().append_features(&mut boards, &[Feature::CumulativeWells], &mut row);
    assert_eq!(row, [(4 * 18 * 19 / 2 + 14 * 15 / 2) as f32]);
}

#[test]
fn a_packed_board_keeps_its_cells_and_knows_when_it_is_lost() {
    let random = &mut Random::new(0);
    for (preset, height) in [("classic", 4), ("research", 4), ("classic", 20)] {
        let rules = Rules::preset(preset).unwrap().with_size(WIDTH, height).unwrap();
        for _ in 0..200 {
            let position = random_position(&rules, height, random);
            let packed = PackedBoard::pack(position.board()).unwrap();
            assert!(packed.unpack(&rules) == *position.board());
            assert_eq!(
                Piece::ALL.map(|piece| packed.can_place(&rules, piece)),
                Piece::ALL.map(|piece| position.can_place(piece))
            );
        }
    }
    assert!(PackedBoard::pack(&Board::new(9, 20).unwrap()).is_none());
}

#[test]
fn other_rules_and_the_scalar_back_end_have_no_kernel() {
    let weights = Weights::new([(Feature::Holes, -1.0)]).unwrap();
    for setting in ["width=9", "height=21", "hold=once", "movement=reachable", "line_limit=40"] {
        let rules = Rules::default().with_settings([setting]).unwrap();
        assert!(LaneKernel::new(Evaluator::default(), &rules, &[&weights]).is_none(), "{setting}");
    }
    assert!(LaneKernel::new(Evaluator::find("scalar").unwrap(), &Rules::default(), &[&weights]).is_none());
}
