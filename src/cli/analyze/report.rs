//! A ranking as text or as JSON.

use serde_json::{Map, Value, json};

use super::{Args, Candidate, Ranking};
use crate::engine::{Board, Position, Spin};
use crate::eval::Feature;
use crate::input::printable::printable;
use crate::report::picture::{self, Picture};
use crate::report::table;
use crate::text::counted;

pub(super) fn json(args: &Args, bot_id: &str, position: &Position<'_>, ranking: &Ranking) -> Value {
    let placement = |candidate: &Candidate| {
        let placement = candidate.play.placement();
        json!({
            "cells": placement.cells(),
            "piece": placement.piece().letter(),
            "hold": candidate.play.holds(),
            "spin": spin_name(placement.spin()),
            "lines": candidate.clear.lines,
            "score": candidate.clear.score,
            "attack": candidate.clear.attack,
            "loses": candidate.loses,
            "value": candidate.value,
            "chosen": candidate.chosen,
            "features": candidate.features.map(|features| by_name(features.iter())),
        })
    };
    json!({
        "bot": args.bot,
        "bot_id": bot_id,
        "rules": position.rules().name(),
        "width": position.board().width(),
        "height": position.board().height(),
        "piece": args.piece.letter(),
        "weights": ranking.weights.as_ref().map(|weights| by_name(weights.iter())),
        "placements": ranking.candidates.iter().map(placement).collect::<Vec<_>>(),
    })
}

fn by_name(values: impl Iterator<Item = (Feature, f64)>) -> Map<String, Value> {
    let number = |value: f64| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
    values.map(|(feature, value)| (feature.name().to_owned(), number(value))).collect()
}

fn spin_name(spin: Spin) -> &'static str {
    match spin {
        Spin::None => "none",
        Spin::Mini => "mini",
        Spin::Full => "full",
    }
}

pub(super) fn text(args: &Args, position: &Position<'_>, ranking: &Ranking) -> String {
    let (board, candidates) = (position.board(), &ranking.candidates);
    let title = printable(&format!(
        "{} places {} under {}, {}x{}",
        args.bot,
        args.piece,
        position.rules().name(),
        board.width(),
        board.height()
    ));
    if candidates.is_empty() {
        return format!("{title}: there is no legal placement, so the game is over.\n\n{board}");
    }
    let drawn = &candidates[..args.draw.min(candidates.len())];
    let mut sections = vec![format!("{title}: {}.\n", counted(candidates.len() as u64, "legal move"))];
    sections.extend((!drawn.is_empty()).then(|| pictures(board, drawn)));
    sections.push(ranked_table(ranking));
    sections.extend(margin(ranking));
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

fn ranked_table(ranking: &Ranking) -> String {
    let shown: Vec<Feature> = match &ranking.weights {
        Some(weights) => weights.iter().map(|(feature, _)| feature).collect(),
        None => Feature::ALL[..=Feature::PatternDiversity as usize].to_vec(),
    };
    let names: Vec<String> = shown.iter().map(|feature| short_name(*feature)).collect();
    let header: Vec<&str> =
        ["rank", "cells", "lines", "value"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let key = shown.iter().zip(&names).map(|(&feature, short)| {
        let weight = ranking.weights.as_ref().map(|weights| weights.get(feature).to_string());
        vec![short.clone(), feature.name().to_owned(), weight.unwrap_or("-".to_owned())]
    });
    let rows = (1..).zip(&ranking.candidates).map(|(rank, candidate): (usize, _)| {
        let value = candidate.value.map_or("-".to_owned(), |value| format!("{value:.2}"));
        let figures = shown
            .iter()
            .map(|&feature| candidate.features.map_or("-".to_owned(), |all| all.get(feature).to_string()));
        [rank.to_string(), cells(candidate), candidate.clear.lines.to_string(), value]
            .into_iter()
            .chain(figures)
            .collect()
    });
    let key = table::render(&["", "feature", "weight"], key, |column| column == 2);
    table::render(&header, rows, |column| column != 1) + "\n" + &key
}

/// A feature's initials, so that its column is narrow.
fn short_name(feature: Feature) -> String {
    let words = feature.name().split('_').filter(|&word| word != "with");
    match feature {
        // `uncleared_holes` and `max_height` have their initials.
        Feature::UnclearedHeight => "UA".to_owned(),
        Feature::MinHeight => "MN".to_owned(),
        _ => words.map(|word| word[..1].to_uppercase()).collect(),
    }
}

fn cells(candidate: &Candidate) -> String {
    let placement = candidate.play.placement();
    let mut words: Vec<String> = placement.cells().iter().map(|(x, y)| format!("{x},{y}")).collect();
    words.extend(candidate.play.holds().then(|| "hold".to_owned()));
    words.extend((placement.spin() != Spin::None).then(|| format!("{} spin", spin_name(placement.spin()))));
    words.extend(candidate.loses.then(|| "loses".to_owned()));
    words.join(" ")
}

/// Which features put the move played ahead of the next best, if its weights explain that.
fn margin(ranking: &Ranking) -> Option<String> {
    let ([first, second, ..], Some(weights)) = (&ranking.candidates[..], &ranking.weights) else {
        return None;
    };
    let (ahead, behind) = (first.features?, second.features?);
    let share = |feature| (feature, weights.rounded(feature) * (ahead.get(feature) - behind.get(feature)));
    let mut shares: Vec<_> =
        Feature::ALL.iter().copied().map(share).filter(|&(_, share)| share != 0.0).collect();
    let lead = first.value? - second.value?;
    if lead < 0.0 || lead != shares.iter().map(|(_, share)| share).sum::<f64>() {
        return None;
    }
    if lead == 0.0 {
        return Some("1 ties with 2, and comes first in the order of placements.\n".to_owned());
    }
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let shares: Vec<String> =
        shares.iter().map(|(feature, share)| format!("{feature} {share:+.2}")).collect();
    Some(format!("1 beats 2 by {lead:.2}: {}.\n", shares.join(", ")))
}
