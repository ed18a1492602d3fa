//! Our extension of the protocol, and the rules that a bot can play without it.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::location::{Letter, TbpMove};
use crate::bot::View;
use crate::engine::{Count, Game, Move, Pace, PendingAttack, Rules, Totals};
use crate::eval::Features;
use crate::input::{InputError, toml_file};

/// The feature that asks for the rules, the game's progress and the pending garbage.
pub(super) const RULES: &str = "tetris_sim";
/// The feature that asks for all that, and for the legal moves.
pub(super) const MOVES: &str = "tetris_sim_moves";

/// The rule set's name, and every key of its file.
pub(super) fn write_rules(rules: &Rules) -> Map<String, Value> {
    let file = rules.to_toml();
    let keys = file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "));
    let keys = keys.map(|(key, value)| (key, value.parse().expect("a rules file's values are also JSON")));
    [("name", rules.name().into())]
        .into_iter()
        .chain(keys)
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

pub(super) fn read_rules(keys: &Map<String, Value>) -> Result<Rules, InputError> {
    let settings = keys.iter().filter(|(key, _)| *key != "name");
    let as_toml = |value: &Value| value.as_str().map_or_else(|| value.to_string(), toml_file::string);
    let file: String = settings.map(|(key, value)| format!("{key} = {}\n", as_toml(value))).collect();
    let name = keys.get("name").and_then(Value::as_str).unwrap_or_default();
    Rules::parse(name, &file).map_err(|error| InputError::new(error.cause()))
}

/// How `rules` differ from the guideline rules, which the protocol assumes when there is no extension.
pub(super) fn differences_from_guideline(rules: &Rules) -> Vec<String> {
    let keys = write_rules(rules);
    let size = (rules.width(), rules.height());
    let unless = |key: &str, usual: &str| {
        let value = keys[key].as_str().unwrap_or_default();
        (value != usual).then(|| format!("{key} is {value}, not {usual}"))
    };
    let mut differences = Vec::new();
    if size != (10, 20) {
        differences.push(format!("the board is {}x{}, not 10x20", size.0, size.1));
    }
    if !rules.has_hold() {
        differences.push("there is no hold".to_owned());
    }
    differences.extend(unless("movement", "reachable"));
    // A dropped piece neither spawns nor turns, so the other rules would add nothing to the message.
    if !rules.is_drop_movement() {
        differences.extend(unless("rotation", "srs"));
        if !rules.rotation().both_ways {
            differences.push("pieces turn one way only".to_owned());
        }
        differences.extend(unless("top_out", "blocked_spawn"));
        if rules.settings().clutch {
            differences.push("a blocked spawn moves up only after a clear".to_owned());
        }
    }
    differences
}

/// What `suggest` adds in a game that has a clock.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ClockExtension {
    frames: u64,
    pace: Option<Pace>,
    attacks: Vec<PendingAttack>,
}

impl ClockExtension {
    pub(super) fn of(view: &View<'_>) -> Option<Self> {
        view.timing()?;
        Some(Self {
            frames: view.totals().frames(),
            pace: view.pace(),
            attacks: view.pending_attacks().collect(),
        })
    }

    pub(super) fn apply<'r>(&self, game: Game<'r>) -> Game<'r> {
        let mut game = game.paced(self.pace);
        game.set_frames(self.frames);
        self.attacks.iter().for_each(|&attack| game.restore_attack(attack));
        game
    }
}

/// What `start` adds.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StartExtension {
    pub(super) seed: u64,
    pub(super) bag: Vec<Letter>,
    pieces: u64,
    lines: u64,
    score: u64,
    clears: [u64; 4],
    attack: u64,
    peak_height: Count,
    t_spins: Count,
    perfect_clears: Count,
    garbage_cleared: Count,
    pub(super) garbage_rows: u8,
    /// Only under rules with surge, where the length of a back-to-back chain matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) difficult_clears: Option<u32>,
}

impl StartExtension {
    pub(super) fn new(
        seed: u64,
        bag: Vec<Letter>,
        totals: Totals,
        garbage_rows: u8,
        difficult_clears: Option<u32>,
    ) -> Self {
        let Totals {
            pieces,
            lines,
            score,
            clears,
            attack,
            peak_height,
            t_spins,
            perfect_clears,
            garbage_cleared,
            frames: _,
            score_at_level_19: _,
            score_at_level_29: _,
        } = totals;
        Self {
            seed,
            bag,
            pieces,
            lines,
            score,
            clears,
            attack,
            peak_height,
            t_spins,
            perfect_clears,
            garbage_cleared,
            garbage_rows,
            difficult_clears,
        }
    }

    /// `None` for counts that no real game reaches, because further moves could overflow them.
    pub(super) fn totals(&self) -> Option<Totals> {
        let Self { pieces, lines, score, clears, attack, .. } = *self;
        let Self { peak_height, t_spins, perfect_clears, garbage_cleared, .. } = *self;
        let possible = [pieces, lines, attack].iter().chain(&clears).all(|&count| count < 1 << 60);
        possible.then_some(Totals {
            pieces,
            lines,
            score,
            clears,
            attack,
            peak_height,
            t_spins,
            perfect_clears,
            garbage_cleared,
            frames: 0,
            score_at_level_19: None,
            score_at_level_29: None,
        })
    }
}

/// A legal move in `suggest`. The bot can send it back unchanged in a `suggestion`.
#[derive(Debug, Serialize)]
pub(super) struct LegalMove {
    #[serde(flatten)]
    play: TbpMove,
    cells: [(usize, usize); 4],
    lines: u8,
    score: u64,
    attack: u16,
    loses: bool,
    #[serde(serialize_with = "by_name")]
    features: Features,
}

pub(super) fn legal_moves(view: &View<'_>) -> Vec<LegalMove> {
    let describe = |play: Move| {
        let placement = play.placement();
        let clear = { *view.position() }.play_unchecked(placement);
        LegalMove {
            play: TbpMove::of(play, true),
            cells: placement.cells(),
            lines: clear.lines,
            score: clear.score,
            attack: clear.attack,
            loses: loses(view, play),
            // A piece that locks overlapping the stack has no features, and loses.
            features: view.evaluator().features(view.position(), placement).unwrap_or_default(),
        }
    };
    view.moves().into_iter().map(describe).collect()
}

/// Whether a legal move tops out, or blocks the spawn of a next piece that is shown.
pub(super) fn loses(view: &View<'_>, play: Move) -> bool {
    let mut after = *view.position();
    after.play_unchecked(play.placement());
    let next = view.preview().nth(usize::from(play.holds() && view.held().is_none()));
    after.is_topped_out()
        || !view.rules().is_drop_movement() && next.is_some_and(|next| !after.can_place(next))
}

fn by_name<S: Serializer>(features: &Features, serializer: S) -> Result<S::Ok, S::Error> {
    let number = |value: f64| if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() };
    serializer.collect_map(features.iter().map(|(feature, value)| (feature.name(), number(value))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_comes_back_from_its_message() {
        for rules in Rules::presets() {
            assert_eq!(read_rules(&write_rules(&rules)), Ok(rules));
        }
    }

    #[test]
    fn only_what_decides_the_legal_moves_or_the_loss_counts_as_a_difference() {
        let with = |setting| {
            differences_from_guideline(&Rules::preset("guideline").unwrap().with_settings([setting]).unwrap())
        };
        for harmless in ["preview=1", "randomizer=nes", "attack=false", "t_spins=false", "hold=swap"] {
            assert_eq!(with(harmless), [""; 0], "{harmless}");
        }
        for misleading in ["height=19", "width=9", "hold=none", "turns=clockwise", "top_out=after_clear"] {
            assert_eq!(with(misleading).len(), 1, "{misleading}");
        }
        let plain = Rules::presets().filter(|rules| differences_from_guideline(rules).is_empty());
        assert_eq!(
            plain.map(|rules| rules.name().to_owned()).collect::<Vec<_>>(),
            ["guideline", "sprint", "cheese", "ppt", "jstris"]
        );
    }
}
