//! The attacks that a board has received, and that have neither entered nor been cancelled.

use serde::{Deserialize, Serialize};

/// An attack that has not entered yet. See [`Game::pending_attacks`](super::Game::pending_attacks).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PendingAttack {
    /// The lines that are left of it.
    pub lines: u32,
    /// The frames from the spawn of the current piece until it may enter. It is 0 if it has arrived.
    pub frames_left: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Attack {
    pub(super) lines: u32,
    /// The first frame in which it may enter.
    pub(super) arrival: u64,
    /// Whether some of its rows have entered, so that the rest continue their hole.
    pub(super) has_begun: bool,
}

/// The oldest attack comes first. None of them is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pending(Vec<Attack>);

impl Pending {
    /// Later attacks are added to the last one. No board survives this many.
    const MAX_ATTACKS: usize = 64;

    pub(super) fn attacks(&self) -> &[Attack] {
        &self.0
    }

    pub(super) fn is_valid(&self) -> bool {
        self.0.len() <= Self::MAX_ATTACKS && self.0.iter().all(|attack| attack.lines > 0)
    }

    #[inline]
    pub(super) fn lines(&self) -> u32 {
        self.0.iter().fold(0, |sum, attack| sum.saturating_add(attack.lines))
    }

    pub(super) fn push(&mut self, lines: u32, arrival: u64) {
        match self.0.get_mut(Self::MAX_ATTACKS - 1) {
            Some(last) => last.lines = last.lines.saturating_add(lines),
            None if lines > 0 => self.0.push(Attack { lines, arrival, has_begun: false }),
            None => {}
        }
    }

    /// Removes up to `lines` of the oldest lines, and returns how many it removed.
    pub(super) fn cancel(&mut self, lines: u32) -> u32 {
        let mut left = lines;
        self.0.retain_mut(|attack| {
            let cancelled = left.min(attack.lines);
            (left, attack.lines) = (left - cancelled, attack.lines - cancelled);
            attack.lines > 0
        });
        lines - left
    }

    /// Removes the oldest line if it has arrived by frame `now`. Returns whether it is the first of its attack.
    pub(super) fn take_line(&mut self, now: u64) -> Option<bool> {
        let oldest = self.0.first_mut().filter(|attack| attack.arrival <= now)?;
        let is_first = !std::mem::replace(&mut oldest.has_begun, true);
        self.cancel(1);
        Some(is_first)
    }
}
