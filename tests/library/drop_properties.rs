//! The engine and every back end, compared with the cell-by-cell reference in `grid.rs`.

use proptest::prelude::*;
use tetris_sim::{Evaluator, Feature, Piece, Placement, Position, Rules, Scored, Scores, Weights};

use crate::grid::{Grid, grids, orientations, seeded};

fn rules_for(grid: &Grid, lines_clear_first: bool) -> Rules {
    let name = if lines_clear_first { "classic" } else { "research" };
    Rules::preset(name).unwrap().with_size(grid.width, grid.height).unwrap()
}

fn pieces() -> impl Strategy<Value = Piece> {
    prop::sample::select(Piece::ALL.to_vec())
}

/// Any subset of the features, with small whole weights that tie often, or large ones at the limit.
fn weights() -> impl Strategy<Value = Weights> {
    let count = Feature::ALL.len();
    let values = prop_oneof![
        prop::collection::vec((-2..=2).prop_map(f64::from), count),
        prop::collection::vec(-20.0..20.0, count),
        prop::collection::vec(prop_oneof![Just(-16383.0), Just(16383.0)], count),
    ];
    let subsets = prop_oneof![
        Just(0x3f),
        Just(0x1ff),
        Just(0x3fff_ffff),
        Just(u64::MAX),
        any::<u64>(),
        (0..count).prop_map(|i| 1 << i)
    ];
    (values, subsets).prop_map(|(values, subset): (Vec<f64>, u64)| {
        let all = Feature::ALL.iter().copied().zip(values);
        Weights::new(all.filter(|&(feature, _)| subset >> feature as usize & 1 == 1)).unwrap()
    })
}

fn value_of(features: impl Iterator<Item = f64>, weights: &Weights) -> i32 {
    let sum: f64 =
        Feature::ALL.iter().zip(features).map(|(&feature, value)| weights.rounded(feature) * value).sum();
    (sum * weights.scale()) as i32
}

fn assert_back_ends_give(position: &Position<'_>, piece: Piece, weights: &Weights, expected: &[Scored]) {
    let best =
        expected.iter().copied().reduce(|best, next| if next.value > best.value { next } else { best });
    let mut scores = Scores::new();
    for evaluator in Evaluator::available() {
        evaluator.score_all(position, piece, weights, &mut scores);
        assert_eq!(scores.iter().collect::<Vec<_>>(), expected, "{}", evaluator.name());
        assert_eq!(scores.best(), best);
        scores.adjust(|_| 1);
        assert_eq!(scores.best(), best.map(|best| Scored::new(best.placement, best.value + 1)));
        assert_eq!(evaluator.best_scored(position, piece, weights), best, "{}", evaluator.name());
        assert_eq!(evaluator.best(position, piece, weights), best.map(|best| best.placement));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn drops_lock_and_clear_as_they_do_cell_by_cell(
        mut grid in grids(),
        clear_first: bool,
        moves in prop::collection::vec((pieces(), any::<prop::sample::Index>()), 6),
    ) {
        let rules = rules_for(&grid, clear_first);
        let mut position = Position::with_board(&rules, grid.board()).unwrap();
        for (piece, index) in moves {
            let (offered, expected) = (position.placements(piece), grid.drops(piece, clear_first));
            prop_assert_eq!(&offered.iter().map(|placement| placement.cells()).collect::<Vec<_>>(), &expected);
            prop_assert_eq!(position.can_place(piece), !expected.is_empty());
            if expected.is_empty() {
                break;
            }
            // Clears are the rarer case, so take one where there is one.
            let clears = |placement: &&Placement| !grid.locked(placement.cells()).cleared().1.is_empty();
            let placement = *offered.iter().find(clears).unwrap_or(index.get(&offered));
            let (next, full) = grid.locked(placement.cells()).cleared();
            prop_assert_eq!(usize::from(position.play(placement).unwrap().lines), full.len());
            prop_assert_eq!(position.board(), &next.board());
            prop_assert_eq!(position.board().heights().iter().map(|&h| h.into()).collect::<Vec<usize>>(), next.heights());
            grid = next;
        }
    }

    #[test]
    fn a_placement_is_offered_exactly_when_it_is_accepted(grid in grids(), clear_first: bool, piece in pieces()) {
        let rules = rules_for(&grid, clear_first);
        let position = Position::with_board(&rules, grid.board()).unwrap();
        let offered = position.placements(piece);
        for shape in orientations(piece) {
            for (left, bottom) in (0..16).flat_map(|x| (0..64).map(move |y| (x, y))) {
                let cells = shape.map(|(x, y)| (x + left, y + bottom));
                let Some(placement) = Placement::from_cells(cells) else { continue };
                prop_assert_eq!({ position }.play(placement).is_ok(), offered.contains(&placement), "{}", placement);
                prop_assert!(bottom > 60 || position.board().fits(placement) == grid.fits(cells), "{}", placement);
            }
        }
    }

    #[test]
    fn features_and_values_match_their_definitions(
        grid in grids(),
        clear_first: bool,
        piece in pieces(),
        weights in weights(),
    ) {
        let rules = rules_for(&grid, clear_first);
        let position = Position::with_board(&rules, grid.board()).unwrap();
        let mut expected = Vec::new();
        for placement in &position.placements(piece) {
            let plain = grid.features(placement.cells(), clear_first);
            let features = Evaluator::default().features(&position, placement).unwrap();
            prop_assert_eq!(&features.iter().map(|(_, value)| value).collect::<Vec<_>>(), &plain, "{}", placement);
            expected.push(Scored::new(placement, value_of(plain.into_iter(), &weights)));
        }
        assert_back_ends_give(&position, piece, &weights, &expected);
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    /// The reference is too slow for this many boards, so this uses the features that the test above checks.
    #[test]
    fn every_back_end_gives_the_weighted_sum_of_the_features(grid in grids(), clear_first: bool, weights in weights()) {
        let rules = rules_for(&grid, clear_first);
        let position = Position::with_board(&rules, grid.board()).unwrap();
        for piece in Piece::ALL {
            let scored = |placement| {
                let features = Evaluator::default().features(&position, placement).unwrap();
                Scored::new(placement, value_of(features.iter().map(|(_, value)| value), &weights))
            };
            let expected: Vec<_> = position.placements(piece).into_iter().map(scored).collect();
            assert_back_ends_give(&position, piece, &weights, &expected);
        }
    }
}

/// Without this, a bug in CPU detection would let the properties above pass on `scalar` alone.
#[test]
fn no_back_end_that_the_cpu_has_is_skipped() {
    let names: Vec<_> = Evaluator::available().map(Evaluator::name).collect();
    let mut expected = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        if is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512bitalg")
        {
            expected.push("avx512");
        }
        if is_x86_feature_detected!("avx2") {
            expected.push("avx2");
        }
    }
    if cfg!(target_arch = "aarch64") {
        expected.push("neon");
    }
    expected.push("scalar");
    assert_eq!(names, expected);
}
