//! Joins the rows of a tournament into games, and stops it once every pair is decided.

use super::schedule::Schedule;
use super::standings::Standings;
use crate::results::Outcome;
use crate::run::{Observer, Progress, Start, Summary, Warning};

/// Counts the results of a tournament, and forwards every event to the caller's observer.
pub(super) struct Referee<'a> {
    schedule: &'a Schedule<'a>,
    observer: &'a mut dyn Observer,
    standings: Standings,
    /// The row of seat 0, until that of seat 1 arrives.
    first_seat: Option<Outcome>,
    decided: bool,
}

impl<'a> Referee<'a> {
    pub(super) fn new(schedule: &'a Schedule<'a>, sequential: bool, observer: &'a mut dyn Observer) -> Self {
        let standings = Standings::new(schedule.run().players().len(), sequential);
        Self { schedule, observer, standings, first_seat: None, decided: false }
    }

    pub(super) fn into_standings(self) -> Standings {
        self.standings
    }
}

impl Observer for Referee<'_> {
    fn row(&mut self, row: &Outcome) {
        let players = self.schedule.seating(row);
        let seat = usize::from(self.first_seat.is_some());
        self.observer.row(&Outcome { bot: players[seat], ..row.clone() });
        let Some(first) = self.first_seat.take() else {
            self.first_seat = Some(row.clone());
            return;
        };
        self.standings.add(players, [&first, row]);
        self.decided = false;
        if self.schedule.ends_a_seed(row) {
            self.standings.end_seed();
            self.decided = self.standings.is_decided();
        }
    }

    fn should_stop(&self) -> bool {
        self.decided || self.observer.should_stop()
    }

    fn start(&mut self, start: &Start) {
        self.observer.start(start);
    }

    fn progress(&mut self, progress: &Progress) {
        self.observer.progress(progress);
    }

    fn warning(&mut self, warning: &Warning) {
        self.observer.warning(warning);
    }

    fn finish(&mut self, summary: &Summary) {
        self.observer.finish(summary);
    }
}
