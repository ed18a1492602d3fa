//! How long each bot took per move, and on which machines. The manifest keeps this, and the CSV never does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::manifest::Host;

/// A merged run may have thousands of machines. A few are enough to show that there were several.
const MAX_MACHINES: usize = 8;

/// How long a bot took to choose a move and the engine to play it, in wall-clock time on one thread.
///
/// It is not CPU time, so it includes any wait for another thread, another process or a busy machine. Creating
/// the bot and starting its process do not count.
///
/// ```
/// use tetris_sim::run::Output;
/// use tetris_sim::{Registry, Rules, Run};
///
/// let rules = Rules::default();
/// let run = Run::new(&rules).player(Registry::builtin().find("dt20")?).games(2).max_pieces(Some(50));
/// let time = run.write(Output::discard(), &mut ())?.bots[0].time_per_move.expect("the bot has moved");
/// assert!(time.moves == 100 && time.mean_seconds <= time.worst_seconds);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "clock", rename = "wall")]
#[non_exhaustive]
pub struct TimePerMove {
    /// The mean time of a move.
    pub mean_seconds: f64,
    /// The longest time between two readings of the clock. No move took longer.
    pub worst_seconds: f64,
    /// Whether that time covered several moves. Fast moves are timed in groups of about 0.1 ms, and a batch is
    /// timed as a whole. Otherwise it is exactly the time of the slowest move.
    pub worst_is_upper_bound: bool,
    /// The moves that were timed. They include those of games that were abandoned when the run stopped.
    pub moves: u64,
    /// Those of the moves that were chosen for many games at once. Each counts an equal share of its batch's time.
    pub batched_moves: u64,
}

impl TimePerMove {
    /// The time of all the moves.
    pub fn total_seconds(&self) -> f64 {
        self.mean_seconds * self.moves as f64
    }

    /// Whether most moves were chosen for many games at once.
    pub fn is_batched(&self) -> bool {
        self.batched_moves > self.moves / 2
    }

    /// The time over both sets of moves.
    pub(crate) fn join(self, other: Self) -> Self {
        let moves = self.moves as f64 + other.moves as f64;
        let slower = if other.worst_seconds > self.worst_seconds { other } else { self };
        Self {
            mean_seconds: (self.total_seconds() + other.total_seconds()) / moves.max(1.0),
            moves: self.moves.saturating_add(other.moves),
            batched_moves: self.batched_moves.saturating_add(other.batched_moves),
            ..slower
        }
    }
}

/// The `times` key of a manifest. It covers every resume and every merged part that recorded its times.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Times {
    /// The machines that they were measured on.
    pub(crate) machines: Vec<Host>,
    /// By the bot's name. A bot that has made no move has no entry.
    pub(crate) bots: BTreeMap<String, TimePerMove>,
}

impl Times {
    pub(crate) fn is_empty(&self) -> bool {
        self.bots.is_empty()
    }

    /// Whether every value could be a real time, so that no sum of them is negative or infinite.
    pub(super) fn is_plausible(&self) -> bool {
        let is_time = |seconds: f64| (0.0..1e12).contains(&seconds);
        self.bots.values().all(|time| is_time(time.mean_seconds) && is_time(time.worst_seconds))
    }

    pub(crate) fn add(&mut self, other: &Self) {
        if other.is_empty() {
            return;
        }
        for (bot, &time) in &other.bots {
            self.bots.entry(bot.clone()).and_modify(|known| *known = known.join(time)).or_insert(time);
        }
        for machine in &other.machines {
            let is_known = self.machines.iter().any(|known| known.is_same_machine(machine));
            if !is_known && self.machines.len() < MAX_MACHINES {
                self.machines.push(machine.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_times_weight_the_means_by_moves_and_keep_the_worst() {
        let time = |mean_seconds, worst_seconds, worst_is_upper_bound, moves, batched_moves| TimePerMove {
            mean_seconds,
            worst_seconds,
            worst_is_upper_bound,
            moves,
            batched_moves,
        };
        let (fast, slow) = (time(1.0, 8.0, true, 30, 20), time(5.0, 9.0, false, 10, 0));
        assert_eq!([fast.join(slow), slow.join(fast)], [time(2.0, 9.0, false, 40, 20); 2]);
        assert_eq!(TimePerMove::default().join(fast), fast);
    }
}
