//! The flood fill that finds tucks and spins.

use tetris_sim::{Piece, Position, Spin, perft};

use super::{Sample, Workload, rules, samples};

const POSITIONS: usize = 1000;

/// A careless bot's stacks, which have overhangs everywhere.
fn ragged(preset: &str) -> impl Iterator<Item = Sample> {
    samples("random", rules(preset))
}

fn listing(samples: impl Iterator<Item = Sample>) -> Workload {
    let samples: Vec<_> = samples.take(POSITIONS).collect();
    Workload::new(POSITIONS, move || {
        samples.iter().map(|sample| sample.position.placements(sample.piece).len() as u64).sum()
    })
}

/// Lists SRS placements over stacks of up to 12 rows.
pub fn reachable_srs() -> Workload {
    listing(ragged("guideline").filter(|sample| sample.position.board().stack_height() <= 12))
}

/// The same over stacks so tall that the flood starts from the spawn.
pub fn reachable_tall() -> Workload {
    listing(ragged("guideline").filter(|sample| sample.position.board().stack_height() > 13))
}

/// Lists placements under a rotation system whose table is read at run time.
pub fn reachable_push() -> Workload {
    listing(ragged("push").filter(|sample| sample.position.board().stack_height() <= 12))
}

/// Checks and plays T-spins, which no shortcut accepts.
pub fn reachable_check() -> Workload {
    let spins = ragged("guideline").filter_map(|Sample { position, .. }| {
        let spin = position.placements(Piece::T).iter().copied().find(|t| t.spin() != Spin::None)?;
        Some((position, spin))
    });
    let spins: Vec<_> = spins.take(POSITIONS).collect();
    Workload::new(POSITIONS, move || {
        spins.iter().map(|&(mut position, spin)| position.play(spin).expect("it was listed").score).sum()
    })
}

/// Four pieces deep from an empty board.
pub fn perft_guideline() -> Workload {
    let start = Position::new(rules("guideline"));
    let count = move || perft(&start, &[Piece::L, Piece::S, Piece::Z, Piece::T], false)[3];
    Workload::new(count() as usize, count)
}
