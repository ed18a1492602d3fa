//! `tetris-sim versus`: bots against each other, into a CSV and a report.

mod args;
mod json;
mod report;
mod text;

pub(crate) use args::Args;
pub(crate) use report::Report;
pub(crate) use text::Block;

use super::error::CliError;
use super::run::{Judge, Session};
use crate::bot::Registry;
use crate::input::printable::printable;
use crate::results::{Outcome, on_or_off};
use crate::versus::{Standings, Tournament};

pub(crate) fn main(args: &Args, registry: &Registry) -> Result<(), CliError> {
    let rules = args.rules.load()?.with_backend(args.backend.evaluator);
    let tournament = args.tournament(&rules, registry)?;
    let (plan, players) = (args.plan(&tournament), tournament.run().players());
    let standings = Standings::new(players.len(), args.until_decided);
    let referee = Referee { tournament: &tournament, standings, first_seat: None, decided: false };
    let session = Session::open(&plan, tournament.games(), referee)?;
    let kept = session.games_kept();
    let (done, referee) =
        session.play(|session, spool_folder, cancel| tournament.play(kept, spool_folder, cancel, session))?;

    let garbage = plan.labels.garbage() == Some(true);
    let bots = players.iter().map(|player| (printable(player.name()), player.id())).collect();
    let report = Report::new(bots, garbage, referee.standings);
    if args.json {
        return done.report_json(&report.json());
    }
    let more = format!(", garbage {}", on_or_off(garbage));
    done.report(&format!("{}\n{report}", done.summary.title(&more, done.elapsed, plan.threads, plan.backend)))
}

/// Joins the rows into games.
struct Referee<'a> {
    tournament: &'a Tournament<'a>,
    standings: Standings,
    first_seat: Option<Outcome>,
    decided: bool,
}

impl Judge for Referee<'_> {
    fn add(&mut self, row: &Outcome) {
        let Some(first) = self.first_seat.take() else {
            self.first_seat = Some(row.clone());
            return;
        };
        self.standings.add(self.tournament.seating(row), [&first, row]);
        self.decided = self.tournament.ends_a_seed(row) && {
            self.standings.end_seed();
            self.standings.is_decided()
        };
    }

    fn is_decided(&self) -> bool {
        self.decided
    }

    fn standing(&self) -> String {
        let only = self.standings.pairings().next().filter(|_| self.tournament.run().players().len() == 2);
        only.map_or(String::new(), |pairing| format!(", wins {} to {}", pairing.wins[0], pairing.wins[1]))
    }
}
