//! How far a game has come, as a line count of a game that starts on level 18.

use crate::Rules;

/// The line count at which each speed begins, and its first level.
pub(super) const SPEEDS: [(u16, u32); 4] = [(0, 18), (130, 19), (230, 29), (330, 39)];
const SHORT_GAME: u16 = 230;
const LONG_GAME: u16 = 430;
const LINE_SCORES: [f32; 5] = [0.0, 40.0, 100.0, 300.0, 1200.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stage {
    pub(super) lines: u16,
    /// Whether the game ends before level 29, so that no board needs to be safe at that speed.
    pub(super) is_short: bool,
    /// Whether there is a reaction time.
    pub(super) reacts: bool,
}

impl Stage {
    /// Every mode has a band for each ten lines.
    pub(super) const BANDS_PER_MODE: usize = LONG_GAME as usize / 10;
    pub(super) const BANDS: usize = 4 * Self::BANDS_PER_MODE;

    /// The stage that is most like a game under any rules: it has the same speed, and is as far from the next.
    pub(super) fn of(rules: &Rules, lines: u64) -> Self {
        let level = rules.level_after(lines);
        let speed = SPEEDS.iter().rposition(|speed| level >= speed.1).unwrap_or(0);
        let first = SPEEDS[speed].0;
        let mut progress = SPEEDS.get(speed + 1).map_or(first, |&(next_first, next_level)| {
            let is_faster = |&more: &u16| rules.level_after(lines + u64::from(more)) >= next_level;
            (1..next_first - first).find(is_faster).map_or(first, |more| next_first - more)
        });
        let limit = rules.line_limit();
        let is_short = limit.is_some_and(|limit| rules.level_after(limit.saturating_sub(1)) < SPEEDS[2].1);
        if let Some(limit) = limit.filter(|_| is_short) {
            let left = limit.saturating_sub(lines).clamp(1, SHORT_GAME.into()) as u16;
            progress = progress.max(SHORT_GAME - left);
        }
        Self { lines: progress, is_short, reacts: rules.reaction_time() > 0 }
    }

    /// An index into [`SPEEDS`].
    pub(super) fn speed(self) -> usize {
        SPEEDS[1..].iter().filter(|speed| self.lines >= speed.0).count()
    }

    /// The line count at which the game ends.
    pub(super) fn end(self) -> u16 {
        if self.is_short { SHORT_GAME } else { LONG_GAME }
    }

    pub(super) fn is_over(self) -> bool {
        self.lines >= self.end()
    }

    /// The band of a game that is not over.
    pub(super) fn band(self) -> usize {
        let mode = 2 * usize::from(self.is_short) + usize::from(self.reacts);
        mode * Self::BANDS_PER_MODE + usize::from(self.lines / 10)
    }

    pub(super) fn level(self) -> u32 {
        self.lines.checked_sub(SPEEDS[1].0).map_or(SPEEDS[0].1, |later| SPEEDS[1].1 + u32::from(later / 10))
    }

    /// The stage after a clear, and its points.
    pub(super) fn after(self, lines: u8) -> (Self, f32) {
        let next = Self { lines: self.lines + u16::from(lines), ..self };
        (next, LINE_SCORES[usize::from(lines)] * (next.level() + 1) as f32)
    }
}
