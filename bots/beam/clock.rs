//! What `beam2` expects moves to cost in frames, and when the pending garbage can enter.

use crate::{Board, Clear, Piece, Placement, Position, Rules, Spin, Timing, View};

/// The keys of a typical drop.
const TYPICAL_KEYS: u32 = 3;

/// The frames of each drop onto an empty board. Over a stack, a drop almost always costs the same.
#[derive(Default)]
pub(super) struct DropFrames(Vec<u16>);

impl DropFrames {
    pub(super) fn new(rules: &Rules) -> Self {
        let (empty, mut frames) = (Position::new(rules), vec![0; 7 * 4 * 4 * 16]);
        for placement in Piece::ALL.into_iter().flat_map(|piece| empty.placements(piece).to_vec()) {
            frames[index(placement, &placement.cells())] = empty.route_frames(placement).unwrap_or(0) as u16;
        }
        Self(frames)
    }
}

/// A piece's orientation is known from its height and the offsets of its second and last cells.
#[inline(always)]
fn index(placement: Placement, cells: &[(usize, usize); 4]) -> usize {
    let (x, y) = (placement.x(), placement.y());
    let orientation = (cells[0].0 - x + cells[3].0 - x + cells[1].1 - y) % 4;
    ((placement.piece() as usize * 4 + placement.height() - 1) * 4 + orientation) * 16 + x
}

/// The clock of one search. It starts at the spawn of the current piece.
pub(super) struct Clock<'a> {
    timing: Timing,
    drops: &'a DropFrames,
    /// For each pending attack, its arrival and its lines.
    attacks: Vec<(u32, u32)>,
    garbage_cap: u32,
    clears_block: bool,
}

impl<'a> Clock<'a> {
    /// `beam`'s view of any game: moves take no time, and up to 10 lines of garbage enter after each.
    pub(super) fn untimed(view: &View<'_>, drops: &'a DropFrames) -> Self {
        let attacks = vec![(0, view.pending_garbage())];
        Self { timing: Timing::default(), drops, attacks, garbage_cap: 10, clears_block: false }
    }

    pub(super) fn of(view: &View<'_>, drops: &'a DropFrames) -> Self {
        Self {
            timing: view.timing().unwrap_or_default(),
            drops,
            attacks: view.pending_attacks().map(|attack| (attack.frames_left, attack.lines)).collect(),
            garbage_cap: view.rules().garbage_cap().unwrap_or(u32::MAX),
            clears_block: view.rules().clears_block_garbage(),
        }
    }

    #[inline(always)]
    pub(super) fn keys_take_time(&self) -> bool {
        self.timing.key_delay > 0 || self.timing.soft_drop_delay > 0
    }

    #[inline(always)]
    pub(super) fn typical_route(&self) -> u32 {
        TYPICAL_KEYS * self.timing.key_delay
    }

    /// An estimate of the frames to a lock. A tuck or a spin needs a soft drop from the spawn, and one more key.
    #[inline(always)]
    pub(super) fn route(&self, board: &Board, placement: Placement, cells: &[(usize, usize); 4]) -> u32 {
        let drop = u32::from(self.drops.0[index(placement, cells)]);
        let mut is_drop = placement.spin() == Spin::None;
        for &(x, y) in cells {
            is_drop &= board.column(x) >> y == 0;
        }
        let rows = board.height().saturating_sub(placement.y() + 2) as u32;
        if is_drop { drop } else { drop + rows * self.timing.soft_drop_delay + self.timing.key_delay }
    }

    /// The frames of a move that depend on which move it is.
    #[inline(always)]
    pub(super) fn cost(&self, route: u32, clear: &Clear) -> u32 {
        route + self.timing.clear_delay(clear)
    }

    /// For a move that starts at `frame` and has this `cost`: when garbage enters, and when the next one starts.
    #[inline(always)]
    pub(super) fn advance(&self, frame: u32, cost: u32) -> (u32, u32) {
        let garbage = frame + cost + self.timing.pace_frames;
        (garbage, garbage + self.timing.spawn_delay)
    }

    /// How many of the last `pending` lines enter in this frame, after a lock with this `clear`.
    #[inline(always)]
    pub(super) fn entering(&self, pending: u32, frame: u32, clear: &Clear) -> u32 {
        if pending == 0 || self.clears_block && clear.lines > 0 {
            return 0;
        }
        let later = self.attacks.iter().filter(|attack| attack.0 > frame);
        later.fold(pending, |left, attack| left.saturating_sub(attack.1)).min(self.garbage_cap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_drop_has_its_own_entry() {
        let rules = Rules::preset("ppt").unwrap();
        let (drops, empty) = (DropFrames::new(&rules), Position::new(&rules));
        let mut seen = std::collections::HashSet::new();
        for placement in Piece::ALL.into_iter().flat_map(|piece| empty.placements(piece).to_vec()) {
            let index = index(placement, &placement.cells());
            assert!(seen.insert(index), "{placement}");
            assert_eq!(empty.route_frames(placement), Ok(drops.0[index].into()));
        }
    }
}
