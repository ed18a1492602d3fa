use std::collections::HashSet;

use super::inputs::{self, Inputs};
use super::network::{FIRST, OUTPUT_LAYER, SECOND, THIRD, THIRD_LAYER, UNITS, WEIGHT_STEP};
use super::stack::Stack;
use super::*;
use crate::{Evaluator, Game, Piece, Random, Rules, Turn};

/// Calls `check` before each move of some random games, which soon have holes and reach the top.
fn for_each_turn(mut check: impl FnMut(&Game<'_>, Piece)) {
    let (rules, mut random) = (Rules::preset("nes-tournament").unwrap(), Random::new(0));
    let ready = crate::Position::parse(&rules, &"#########.\n".repeat(6)).unwrap();
    for seed in 0..12 {
        let mut game = if seed % 2 == 0 { Game::new(&rules, seed) } else { Game::from_position(ready, seed) };
        while let Turn::Play(piece) = game.turn() {
            check(&game, piece);
            game.play(*random.choose(&game.moves()).unwrap()).unwrap();
        }
    }
}

#[test]
fn a_stack_locks_clears_and_scores_as_the_engine_does() {
    let mut clears = HashSet::new();
    for_each_turn(|game, piece| {
        let stage = Stage::of(game.position().rules(), game.totals().lines);
        for placement in &game.position().placements(piece) {
            let mut after = *game.position();
            let clear = after.play(placement).unwrap();
            let Some((stack, lines)) = Stack::of(game.board()).after(placement) else {
                assert!(after.is_topped_out() || placement.y() + placement.height() > HEIGHT);
                continue;
            };
            assert_eq!((stack, lines), (Stack::of(after.board()), clear.lines));
            assert_eq!(stage.after(lines).1, clear.score as f32);
            clears.insert(lines);
        }
    });
    assert!(clears.len() >= 4, "{clears:?}");
}

#[test]
fn the_network_equals_a_plain_sum_over_its_weights() {
    let first = NETWORK.first.iter().flat_map(|row| row.0).map(|steps| f32::from(steps) * WEIGHT_STEP);
    let weights: Vec<f64> =
        first.chain(NETWORK.dense.iter().flat_map(|block| block.0)).map(f64::from).collect();
    let dense = NETWORK.first.len() * FIRST;
    let layer = |start: usize, blocks: usize, inputs: Vec<f64>| -> Vec<f64> {
        let weight = |row: usize, unit: usize| weights[(start + row * blocks) * UNITS + unit];
        let rows = || inputs.iter().chain(&[1.0]).enumerate().filter(|row| *row.1 != 0.0);
        (0..blocks * UNITS).map(|unit| rows().map(|(row, input)| input * weight(row, unit)).sum()).collect()
    };
    let rectified = |sums: Vec<f64>| sums.into_iter().map(|sum| sum.max(0.0)).collect();
    let mut lines = 0;
    for_each_turn(|game, _| {
        lines = (lines + 37) % 430;
        let inputs =
            Inputs::of(&Stack::of(game.board()), Stage { lines, is_short: false, reacts: lines % 2 == 0 });
        let mut one_hot = vec![0.0; inputs::COUNT];
        inputs.active().iter().for_each(|&input| one_hot[usize::from(input)] += 1.0);
        assert!(one_hot.iter().all(|&count| count <= 1.0), "two groups of inputs overlap");
        if lines % 5 == 0 {
            let second = rectified(layer(dense, SECOND, rectified(layer(0, FIRST, one_hot))));
            let plain = layer(dense + OUTPUT_LAYER, 1, rectified(layer(dense + THIRD_LAYER, THIRD, second)));
            let fast = NETWORK.forward(&inputs).outputs.0;
            assert!(plain.iter().zip(fast).all(|(plain, fast)| (plain - f64::from(fast)).abs() < 1e-3));
        }
    });
}

#[test]
fn every_back_end_gives_the_same_values() {
    for_each_turn(|game, piece| {
        let (rules, position) = (game.position().rules(), game.position());
        let values = |backend| {
            Search::new(&NETWORK, simd_level(backend), rules).candidates(
                position,
                Stage::of(rules, 0),
                (piece, None),
                1,
            )
        };
        assert!(Evaluator::available().all(|backend| values(backend) == values(Evaluator::default())));
    });
}

#[test]
fn a_stage_has_the_speed_of_the_game_and_its_distance_to_the_next() {
    for (rules, lines, expected, is_short) in [
        ("nes-tournament", 129, 129, false),
        ("nes-tournament", 329, 329, false),
        ("nes:line_limit=230", 7, 7, true),
        ("nes:line_limit=25", 20, 225, true),
        ("nes:start_level=19", 0, 130, false),
        ("nes:start_level=19", 200, 200, false),
        ("nes:start_level=29", 0, 230, false),
        ("nes:start_level=0", 100, 40, false),
        ("nes", 100_000, 330, false),
        ("classic", 100_000, 0, false),
    ] {
        let stage = Stage::of(&Rules::find(rules).unwrap(), lines);
        assert_eq!(stage, Stage { lines: expected, is_short, reacts: false }, "{rules}");
    }
}
