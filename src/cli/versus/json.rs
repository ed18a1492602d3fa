//! A versus report as JSON. `docs/reference/versus.md` lists the keys, which are only ever added to.

use serde_json::{Value, json};

use super::report::{Entrant, Finding, Pair, Report};
use crate::stats::Elo;

impl Report {
    pub(crate) fn json(&self) -> Value {
        let each = |part: fn(&Entrant) -> Value| self.bots.iter().map(part).collect::<Value>();
        let mut object = json!({
            "garbage": self.garbage,
            "test": if self.sequential { "sequential" } else { "paired" },
            "games": self.total(|pair| pair.counts.games),
            "wins": each(|bot| bot.wins.into()),
            "forfeits": each(|bot| bot.forfeits.into()),
            "draws": self.total(|pair| pair.counts.draws),
            "draws_at_cap": self.total(|pair| pair.counts.draws_at_cap),
            "attack_per_piece": each(|bot| bot.attack_per_piece().into()),
        });
        if let [only] = &self.pairs[..] {
            insert_findings(&mut object, only);
        }
        object["bots"] = (0..self.bots.len()).map(|bot| self.bot(bot)).collect();
        object["pairs"] = self.pairs.iter().map(|pair| self.pair(pair)).collect();
        object["warnings"] = self.warnings.clone().into();
        object
    }

    fn bot(&self, place: usize) -> Value {
        let bot = &self.bots[place];
        let mut object = json!({
            "bot": bot.name,
            "bot_id": Some(&bot.id).filter(|id| !id.is_empty()),
            "rank": self.ranking.iter().position(|&other| other == place).map(|rank| rank + 1),
            "games": bot.games,
            "wins": bot.wins,
            "losses": bot.losses,
            "draws": bot.draws,
            "forfeits": bot.forfeits,
            "attack_per_piece": bot.attack_per_piece(),
        });
        let Elo { value, low, high } = match &self.pairs[..] {
            [only] if place > 0 => Elo::of_share(only.all.share_of(1)),
            _ => bot.rating,
        };
        insert(&mut object, "elo", [value, low, high]);
        object
    }

    fn pair(&self, pair: &Pair) -> Value {
        let ([a, b], counts) = (self.names(pair), &pair.counts);
        let mut object = json!({
            "a": a,
            "b": b,
            "reason": self.sentence(pair, &pair.all),
            "wins": counts.wins,
            "forfeits": counts.forfeits,
            "draws": counts.draws,
            "draws_at_cap": counts.draws_at_cap,
        });
        insert_findings(&mut object, pair);
        object
    }
}

fn insert_findings(object: &mut Value, pair: &Pair) {
    insert_finding(object, &pair.all);
    insert_finding(&mut object["without_forfeits"], &pair.without_forfeits);
}

fn insert_finding(object: &mut Value, finding: &Finding) {
    let (share, elo, games) = (finding.share, Elo::of_share(finding.share), finding.score.games());
    object["games"] = games.into();
    insert(object, "win_rate", [share.value, share.low, share.high]);
    insert(object, "elo", [elo.value, elo.low, elo.high]);
    object["pentanomial"] = json!(finding.score.pairs());
    object["verdict"] = finding.better.map_or("inconclusive", |side| ["a", "b"][side]).into();
    object["p"] = (games > 0).then_some(finding.p).into();
    object["p_corrected"] = (games > 0).then_some(finding.p_corrected).into();
}

fn insert(object: &mut Value, key: &str, figures: [Option<f64>; 3]) {
    for (suffix, figure) in ["", "_low", "_high"].into_iter().zip(figures) {
        object[format!("{key}{suffix}")] = figure.into();
    }
}
