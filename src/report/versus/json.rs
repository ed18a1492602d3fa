//! A versus report as JSON. `docs/reference/versus.md` lists the keys, which are only ever added to.

use serde::{Serialize, Serializer};

use super::sentence;
use crate::versus::{BotRecord, MatchScore, Pair, Report};

#[derive(Serialize)]
struct ReportJson<'a> {
    garbage: bool,
    test: &'static str,
    games: u64,
    wins: Vec<u64>,
    forfeits: Vec<u64>,
    draws: u64,
    draws_at_cap: u64,
    draws_at_goal: u64,
    attack_per_piece: Vec<Option<f64>>,
    #[serde(flatten)]
    only_pair: Option<Scores>,
    bots: Vec<BotJson<'a>>,
    pairs: Vec<PairJson<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct BotJson<'a> {
    bot: &'a str,
    bot_id: Option<&'a str>,
    rank: usize,
    games: u64,
    wins: u64,
    losses: u64,
    draws: u64,
    forfeits: u64,
    attack_per_piece: Option<f64>,
    pieces_per_second: Option<f64>,
    attack_per_minute: Option<f64>,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
}

#[derive(Serialize)]
struct PairJson<'a> {
    a: &'a str,
    b: &'a str,
    reason: String,
    wins: [u64; 2],
    forfeits: [u64; 2],
    draws: u64,
    draws_at_cap: u64,
    draws_at_goal: u64,
    games: u64,
    #[serde(flatten)]
    scores: Scores,
}

#[derive(Serialize)]
struct Scores {
    #[serde(flatten)]
    all: ScoreJson,
    without_forfeits: CountedScore,
}

#[derive(Serialize)]
struct CountedScore {
    games: u64,
    #[serde(flatten)]
    score: ScoreJson,
}

#[derive(Serialize)]
struct ScoreJson {
    win_rate: Option<f64>,
    win_rate_low: Option<f64>,
    win_rate_high: Option<f64>,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    pentanomial: [u64; 5],
    verdict: &'static str,
    p: Option<f64>,
    p_corrected: Option<f64>,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = ReportJson {
            garbage: self.garbage,
            test: if self.sequential { "sequential" } else { "paired" },
            games: self.total(|pair| pair.score.games),
            wins: self.bots.iter().map(|bot| bot.wins).collect(),
            forfeits: self.bots.iter().map(|bot| bot.forfeits).collect(),
            draws: self.total(|pair| pair.draws),
            draws_at_cap: self.total(|pair| pair.draws_at_cap),
            draws_at_goal: self.total(|pair| pair.draws_at_goal),
            attack_per_piece: self.bots.iter().map(|bot| bot.attack_per_piece).collect(),
            only_pair: (self.pairs.len() == 1).then(|| Scores::new(&self.pairs[0])),
            bots: self.bots.iter().map(BotJson::new).collect(),
            pairs: self.pairs.iter().map(|pair| PairJson::new(self, pair)).collect(),
            warnings: self.warnings.iter().map(ToString::to_string).collect(),
        };
        json.serialize(serializer)
    }
}

impl<'a> BotJson<'a> {
    fn new(bot: &'a BotRecord) -> Self {
        Self {
            bot: &bot.name,
            bot_id: if bot.id.is_empty() { None } else { Some(&bot.id) },
            rank: bot.rank,
            games: bot.games,
            wins: bot.wins,
            losses: bot.losses,
            draws: bot.draws,
            forfeits: bot.forfeits,
            attack_per_piece: bot.attack_per_piece,
            pieces_per_second: bot.pieces_per_second,
            attack_per_minute: bot.attack_per_minute,
            elo: bot.elo.value,
            elo_low: bot.elo.low,
            elo_high: bot.elo.high,
        }
    }
}

impl<'a> PairJson<'a> {
    fn new(report: &'a Report, pair: &Pair) -> Self {
        let [a, b] = report.names(pair);
        Self {
            a,
            b,
            reason: sentence([a, b], &pair.score),
            wins: pair.wins,
            forfeits: pair.forfeits,
            draws: pair.draws,
            draws_at_cap: pair.draws_at_cap,
            draws_at_goal: pair.draws_at_goal,
            games: pair.score.games,
            scores: Scores::new(pair),
        }
    }
}

impl Scores {
    fn new(pair: &Pair) -> Self {
        let without = &pair.score_without_forfeits;
        Self {
            all: ScoreJson::new(&pair.score),
            without_forfeits: CountedScore { games: without.games, score: ScoreJson::new(without) },
        }
    }
}

impl ScoreJson {
    fn new(score: &MatchScore) -> Self {
        Self {
            win_rate: score.win_rate.value,
            win_rate_low: score.win_rate.low,
            win_rate_high: score.win_rate.high,
            elo: score.elo.value,
            elo_low: score.elo.low,
            elo_high: score.elo.high,
            pentanomial: score.pentanomial,
            verdict: score.better.map_or("inconclusive", |side| ["a", "b"][side]),
            p: score.p,
            p_corrected: score.p_corrected,
        }
    }
}
