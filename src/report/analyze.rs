//! A ranking of moves, as text or as JSON.

use serde::Serialize;
use serde_json::{Map, Value};

use super::picture::{self, Picture};
use super::table::Table;
use crate::analyze::{Candidate, MoveRanking};
use crate::bot::Player;
use crate::engine::{Board, Piece, Position, Spin};
use crate::eval::{AnyFeature, Feature};
use crate::input::printable::printable;
use crate::text::counted;

/// A ranking, and the turn that it is for.
pub(crate) struct Analysis<'a> {
    /// The bot's spec, as it was typed.
    pub(crate) bot: &'a str,
    pub(crate) player: &'a Player,
    pub(crate) position: &'a Position<'a>,
    pub(crate) piece: Piece,
    pub(crate) ranking: &'a MoveRanking,
}

#[derive(Serialize)]
pub(crate) struct AnalysisJson<'a> {
    bot: &'a str,
    bot_id: String,
    rules: &'a str,
    width: usize,
    height: usize,
    piece: char,
    weights: Option<Map<String, Value>>,
    placements: Vec<PlacementJson>,
}

#[derive(Serialize)]
struct PlacementJson {
    cells: [(usize, usize); 4],
    piece: char,
    hold: bool,
    spin: &'static str,
    lines: u8,
    score: u64,
    attack: u64,
    loses: bool,
    value: Option<f64>,
    chosen: bool,
    features: Option<Map<String, Value>>,
}

pub(crate) fn json<'a>(analysis: &Analysis<'a>) -> AnalysisJson<'a> {
    let Analysis { bot, player, position, piece, ranking } = *analysis;
    let by_feature =
        |values: &Vec<f64>| by_name(ranking.features.iter().cloned().zip(values.iter().copied()));
    let placement = |candidate: &Candidate| {
        let placement = candidate.play.placement();
        PlacementJson {
            cells: placement.cells(),
            piece: placement.piece().letter(),
            hold: candidate.play.holds(),
            spin: spin_name(placement.spin()),
            lines: candidate.clear.lines,
            score: candidate.clear.score,
            attack: candidate.clear.attack.into(),
            loses: candidate.loses,
            value: candidate.value,
            chosen: candidate.chosen,
            features: candidate.features.as_ref().map(by_feature),
        }
    };
    AnalysisJson {
        bot,
        bot_id: player.id(),
        rules: position.rules().name(),
        width: position.board().width(),
        height: position.board().height(),
        piece: piece.letter(),
        weights: ranking.weights.as_ref().map(|weights| by_name(weights.terms())),
        placements: ranking.candidates.iter().map(placement).collect(),
    }
}

/// Whole numbers are written without a decimal point.
fn by_name(values: impl Iterator<Item = (AnyFeature, f64)>) -> Map<String, Value> {
    let number = |value: f64| {
        if value as i64 as f64 == value { Value::from(value as i64) } else { Value::from(value) }
    };
    values.map(|(feature, value)| (feature.name().to_owned(), number(value))).collect()
}

fn spin_name(spin: Spin) -> &'static str {
    match spin {
        Spin::None => "none",
        Spin::Mini => "mini",
        Spin::Full => "full",
    }
}

/// The best `pictured` moves are also drawn.
pub(crate) fn text(analysis: &Analysis<'_>, pictured: usize) -> String {
    let Analysis { bot, position, piece, ranking, .. } = *analysis;
    let (board, candidates) = (position.board(), &ranking.candidates);
    let title = printable(&format!(
        "{bot} places {piece} under {}, {}x{}",
        position.rules().name(),
        board.width(),
        board.height()
    ));
    if candidates.is_empty() {
        return format!("{title}: there is no legal placement, so the game is over.\n\n{board}");
    }
    let drawn = &candidates[..pictured.min(candidates.len())];
    let mut sections = vec![format!("{title}: {}.\n", counted(candidates.len() as u64, "legal move"))];
    if !drawn.is_empty() {
        sections.push(pictures(board, drawn));
    }
    sections.push(ranked_table(ranking));
    sections.extend(explain_lead(ranking));
    sections.join("\n")
}

fn pictures(board: &Board, candidates: &[Candidate]) -> String {
    let of_candidate = |(rank, candidate): (usize, &Candidate)| Picture {
        heading: format!("{rank}{}", if candidate.chosen { " played" } else { "" }),
        board,
        placement: Some(candidate.play.placement()),
    };
    picture::render(&(1..).zip(candidates).map(of_candidate).collect::<Vec<_>>())
}

fn ranked_table(ranking: &MoveRanking) -> String {
    let shown: Vec<AnyFeature> = match &ranking.weights {
        Some(weights) => weights.terms().map(|(feature, _)| feature).collect(),
        None => ranking.features[..=Feature::PatternDiversity as usize].to_vec(),
    };
    let names = short_names(&shown);
    let header: Vec<&str> =
        ["rank", "cells", "lines", "value"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let legend = shown.iter().zip(&names).map(|(feature, short)| {
        let weight = ranking.weights.as_ref().map(|weights| weights.of(feature).to_string());
        vec![short.clone(), feature.name().to_owned(), weight.unwrap_or("-".to_owned())]
    });
    let rows = (1..).zip(&ranking.candidates).map(|(rank, candidate): (usize, _)| {
        let value = candidate.value.map_or("-".to_owned(), |value| format!("{value:.2}"));
        let values = shown
            .iter()
            .map(|feature| ranking.feature(candidate, feature).map_or("-".to_owned(), feature_value));
        [rank.to_string(), cells(candidate), candidate.clear.lines.to_string(), value]
            .into_iter()
            .chain(values)
            .collect()
    });
    let legend = Table::new(&["", "feature", "weight"], &[0, 1], legend).aligned();
    Table::new(&header, &[1], rows).aligned() + "\n" + &legend
}

/// A feature's value, with no more than three decimals.
fn feature_value(value: f64) -> String {
    let (exact, rounded) = (value.to_string(), format!("{value:.3}"));
    if exact.len() <= rounded.len() { exact } else { rounded }
}

/// Each feature's initials, so that its column is narrow. A number is added if they are already used.
fn short_names(features: &[AnyFeature]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for feature in features {
        let words = feature.name().split('_').filter(|&word| word != "with");
        let initials: String = match feature {
            // The initials of these two are already used by `uncleared_holes` and `max_height`.
            AnyFeature::Builtin(Feature::UnclearedHeight) => "UA".to_owned(),
            AnyFeature::Builtin(Feature::MinHeight) => "MN".to_owned(),
            _ => words.filter_map(|word| word.get(..1)).map(str::to_uppercase).collect(),
        };
        let mut choices =
            [initials.clone()].into_iter().chain((2..).map(|number| format!("{initials}{number}")));
        names.extend(choices.find(|name| !names.contains(name)));
    }
    names
}

fn cells(candidate: &Candidate) -> String {
    let placement = candidate.play.placement();
    let mut words: Vec<String> = placement.cells().iter().map(|(x, y)| format!("{x},{y}")).collect();
    if candidate.play.holds() {
        words.push("hold".to_owned());
    }
    if placement.spin() != Spin::None {
        words.push(format!("{} spin", spin_name(placement.spin())));
    }
    if candidate.loses {
        words.push("loses".to_owned());
    }
    words.join(" ")
}

/// Lists the features that put the chosen move ahead of the second best, if the bot's weights explain that.
fn explain_lead(ranking: &MoveRanking) -> Option<String> {
    let ([first, second, ..], Some(weights)) = (&ranking.candidates[..], &ranking.weights) else {
        return None;
    };
    let values = first.features.as_ref()?.iter().zip(second.features.as_ref()?);
    let share = |(feature, (&ahead, &behind))| {
        (feature, weights.term(feature, ahead) - weights.term(feature, behind))
    };
    let mut shares: Vec<_> =
        ranking.features.iter().zip(values).map(share).filter(|&(_, share)| share != 0.0).collect();
    let lead = first.value? - second.value?;
    if lead < 0.0 || lead != shares.iter().map(|(_, share)| share).sum::<f64>() {
        return None;
    }
    if lead == 0.0 {
        return Some(
            "Move 1 ties with move 2, and was chosen because it comes first in the order of placements.\n"
                .to_owned(),
        );
    }
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let shares: Vec<String> =
        shares.iter().map(|(feature, share)| format!("{feature} {share:+.2}")).collect();
    Some(format!("Move 1 beats move 2 by {lead:.2}: {}.\n", shares.join(", ")))
}
