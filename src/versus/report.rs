//! The results of versus games: each bot's record, and a verdict on each pair.

use std::fmt;

use super::standings::{Pairing, Standings};
use crate::engine::per_second;
use crate::stats::{Decision, Elo, Estimate, Score};
use crate::text::counted;

/// Even a clean sweep needs both games of six seeds to be significant.
const DECISIVE_GAMES_TO_TEST: u64 = 12;

/// The results of a tournament. It serializes to the JSON of `tetris-sim versus --json`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The bots, in the order in which they were given.
    pub bots: Vec<BotRecord>,
    /// Each pair of bots that has played.
    pub pairs: Vec<Pair>,
    /// Whether the boards sent garbage to each other.
    pub garbage: bool,
    /// Whether the tests and intervals allow for stopping early.
    pub sequential: bool,
    /// What could mislead a reader of these results.
    pub warnings: Vec<Warning>,
    /// The rules and settings, in words.
    pub(crate) description: String,
}

/// One bot's results over all its games.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BotRecord {
    /// Its name.
    pub name: String,
    /// Its `bot_id`. Empty if the file had none.
    pub id: String,
    /// Its place by rating, counted from 1.
    pub rank: usize,
    /// The games that it played.
    pub games: u64,
    /// The games that it won on the board. A game that the opponent forfeited is not counted.
    pub wins: u64,
    /// The games that it lost on the board.
    pub losses: u64,
    /// The games that it drew.
    pub draws: u64,
    /// The games that it lost by a crash, a timeout, an illegal move or giving up.
    pub forfeits: u64,
    /// Lines of garbage earned per piece, before cancelling. `None` if it placed no piece.
    pub attack_per_piece: Option<f64>,
    /// Pieces per second on the game's clock, if it has one.
    pub pieces_per_second: Option<f64>,
    /// Lines of garbage earned per minute on that clock, before cancelling.
    pub attack_per_minute: Option<f64>,
    /// Its rating, relative to that of the first bot.
    pub elo: Elo,
}

/// The games of two bots against each other. Each array is in the order of `bots`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pair {
    /// Indices into [`Report::bots`], the lower one first.
    pub bots: [usize; 2],
    /// The games that each won on the board.
    pub wins: [u64; 2],
    /// The games that each forfeited. Both may forfeit the same game.
    pub forfeits: [u64; 2],
    /// The games that were drawn.
    pub draws: u64,
    /// The draws in which both boards were alive at the cap.
    pub draws_at_cap: u64,
    /// The draws in which both boards reached the goal with the same number of pieces.
    pub draws_at_goal: u64,
    /// The first bot's score in all games, with a forfeit as a loss.
    pub score: MatchScore,
    /// The same for the games that neither bot forfeited.
    pub score_without_forfeits: MatchScore,
}

/// The score of a pair's first bot against its second, and the verdict on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchScore {
    /// The games that it counts.
    pub games: u64,
    /// From 0 to 1, with a draw as half a win. The interval is corrected for the number of pairs, so it
    /// excludes 0.5 exactly when one side is `better`.
    pub win_rate: Estimate,
    /// The difference in rating that this win rate means.
    pub elo: Elo,
    /// The number of seeds on which the first bot took 0, 1/2, 1, 1 1/2 and 2 points.
    pub pentanomial: [u64; 5],
    /// The p-value of the test that the win rate is 50%. `None` if there are no games.
    pub p: Option<f64>,
    /// The same, corrected for the number of pairs.
    pub p_corrected: Option<f64>,
    /// The side that is significantly better: 0 or 1.
    pub better: Option<usize>,
}

/// Something that could mislead a reader of a [`Report`]. `Display` gives it as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// This many games were played from only one seat.
    UnpairedGames(u64),
    /// A bot played itself, and drew every game.
    MirrorMatch,
    /// Most games were drawn because both boards reached the cap on pieces.
    MostlyDrawnAtCap,
    /// A bot beats one that has a higher rating, so the ranking alone is misleading.
    #[non_exhaustive]
    Upset {
        /// The name of the bot with the lower rating.
        winner: String,
        /// The name of the bot with the higher rating.
        loser: String,
    },
    /// A problem with the files that the games were read from.
    Input(String),
}

impl Report {
    /// `bots` has the name and the id of each.
    pub(crate) fn new(
        bots: Vec<(String, String)>,
        garbage: bool,
        mut standings: Standings,
        description: String,
    ) -> Self {
        standings.end_seed();
        let (ratings, ranking) = standings.ratings();
        let record =
            |(bot, ((name, id), elo))| BotRecord { name, id, elo, ..BotRecord::count(bot, &standings) };
        let mut bots: Vec<_> = bots.into_iter().zip(ratings).enumerate().map(record).collect();
        for (place, bot) in ranking.into_iter().enumerate() {
            bots[bot].rank = place + 1;
        }

        let scores = match_scores(&standings, |pairing| &pairing.score);
        let scores_without_forfeits = match_scores(&standings, |pairing| &pairing.score_without_forfeits);
        let pair = |(pairing, (score, score_without_forfeits)): (&Pairing, _)| {
            let Pairing { bots, wins, forfeits, draws, draws_at_cap, draws_at_goal, .. } = *pairing;
            Pair { bots, wins, forfeits, draws, draws_at_cap, draws_at_goal, score, score_without_forfeits }
        };
        let pairs: Vec<_> =
            standings.pairings().zip(scores.into_iter().zip(scores_without_forfeits)).map(pair).collect();
        // With one pair, the rating must agree with its win rate.
        if let [only] = &pairs[..] {
            bots[only.bots[1]].elo = Elo::of_share(only.score.win_rate_of(1));
        }

        let sequential = standings.is_sequential();
        let mut report = Self { bots, pairs, garbage, sequential, warnings: Vec::new(), description };
        report.warnings = report.find_warnings(&standings);
        report
    }

    /// The names of the bots that are significantly worse than the first.
    pub fn worse_than_baseline(&self) -> Vec<&str> {
        let beaten = self.pairs.iter().filter(|pair| pair.bots[0] == 0 && pair.score.better == Some(0));
        beaten.map(|pair| self.names(pair)[1]).collect()
    }

    /// The names of the bots for which these games could not show a loss against the first bot: they did not
    /// play it, or too few of their games had a winner.
    pub fn untestable_against_baseline(&self) -> Vec<&str> {
        let is_tested = |bot: usize| {
            self.pairs.iter().filter(|pair| pair.bots == [0, bot]).any(|pair| {
                pair.score.better.is_some() || pair.score.games - pair.draws >= DECISIVE_GAMES_TO_TEST
            })
        };
        (1..self.bots.len()).filter(|&bot| !is_tested(bot)).map(|bot| self.bots[bot].name.as_str()).collect()
    }

    /// Indices into `bots`, strongest first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<_> = (0..self.bots.len()).collect();
        ranking.sort_by_key(|&bot| self.bots[bot].rank);
        ranking
    }

    pub(crate) fn total(&self, count: impl Fn(&Pair) -> u64) -> u64 {
        self.pairs.iter().map(count).sum()
    }

    pub(crate) fn has_forfeits(&self) -> bool {
        self.bots.iter().any(|bot| bot.forfeits > 0)
    }

    pub(crate) fn names(&self, pair: &Pair) -> [&str; 2] {
        pair.bots.map(|bot| self.bots[bot].name.as_str())
    }

    fn find_warnings(&self, standings: &Standings) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let unpaired = standings.pairings().map(|pairing| pairing.score.unpaired_games()).sum();
        if unpaired > 0 {
            warnings.push(Warning::UnpairedGames(unpaired));
        }
        let is_mirror = |pair: &Pair| {
            let [a, b] = pair.bots.map(|bot| &self.bots[bot].id);
            a == b && !a.is_empty() && pair.draws == pair.score.games
        };
        if self.pairs.iter().any(is_mirror) {
            warnings.push(Warning::MirrorMatch);
        } else if 2 * self.total(|pair| pair.draws_at_cap) > self.total(|pair| pair.score.games) {
            warnings.push(Warning::MostlyDrawnAtCap);
        }
        for pair in &self.pairs {
            let Some(side) = pair.score.better else { continue };
            let [winner, loser] = [side, 1 - side].map(|side| &self.bots[pair.bots[side]]);
            if winner.rank > loser.rank {
                warnings.push(Warning::Upset { winner: winner.name.clone(), loser: loser.name.clone() });
            }
        }
        warnings
    }
}

impl BotRecord {
    /// The counts of one bot, over all its pairs.
    fn count(bot: usize, standings: &Standings) -> Self {
        let (mut record, mut pieces, mut attack, mut frames) = (Self::default(), 0.0, 0.0, 0.0);
        for pairing in standings.pairings() {
            let Some(side) = pairing.bots.iter().position(|&member| member == bot) else { continue };
            record.games += pairing.games;
            record.wins += pairing.wins[side];
            record.losses += pairing.wins[1 - side];
            record.draws += pairing.draws;
            record.forfeits += pairing.forfeits[side];
            pieces += pairing.pieces[side] as f64;
            attack += pairing.attack[side] as f64;
            frames += pairing.frames[side] as f64;
        }
        Self {
            attack_per_piece: (pieces > 0.0).then(|| attack / pieces),
            pieces_per_second: per_second(pieces, frames),
            attack_per_minute: per_second(60.0 * attack, frames),
            ..record
        }
    }
}

/// One of the two scores of each pair.
fn match_scores(standings: &Standings, score: fn(&Pairing) -> &Score) -> Vec<MatchScore> {
    let match_score = |(pairing, decision): (&Pairing, Decision)| {
        let score = score(pairing);
        let (games, win_rate) = (score.games(), score.share(standings.is_sequential(), decision.alpha));
        MatchScore {
            games,
            win_rate,
            elo: Elo::of_share(win_rate),
            pentanomial: score.pairs(),
            p: (games > 0).then_some(decision.p),
            p_corrected: (games > 0).then_some(decision.p_corrected),
            better: decision.better,
        }
    };
    standings.pairings().zip(standings.decisions(score)).map(match_score).collect()
}

impl MatchScore {
    /// The win rate of side 0 or 1.
    pub(crate) fn win_rate_of(&self, side: usize) -> Estimate {
        if side == 0 {
            return self.win_rate;
        }
        let Estimate { value, low, high } = self.win_rate;
        let rest = |rate: Option<f64>| Some(1.0 - rate?);
        Estimate { value: rest(value), low: rest(high), high: rest(low) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnpairedGames(games) => write!(
                f,
                "{} had no return game from the other seat. An even number of games plays both seats.",
                counted(*games, "game")
            ),
            Self::MirrorMatch => {
                f.write_str("A bot that plays itself on the same pieces makes the same moves, and so draws.")
            }
            Self::MostlyDrawnAtCap => f.write_str(
                "Most games were drawn at the cap. To tell the bots apart, raise the cap on pieces or lower the board.",
            ),
            Self::Upset { winner, loser } => write!(
                f,
                "{winner} beats {loser} in their own games, but has the lower rating, which counts the games against all bots."
            ),
            Self::Input(problem) => f.write_str(problem),
        }
    }
}
