//! Agreement with MDPTetris, and with the reference means.

use std::path::Path;

use serde_json::Value;
use tetris_sim::{Board, End, Evaluator, Placement, Position, Registry, Rules, Run};

fn data(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

fn research(width: u64, height: u64) -> Rules {
    Rules::preset("research").unwrap().with_size(width as usize, height as usize).unwrap()
}

#[test]
fn every_feature_vector_matches() {
    let cases: Vec<Value> = data("features.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(cases.len(), 280);
    for case in cases {
        let rules = research(case["width"].as_u64().unwrap(), case["height"].as_u64().unwrap());
        let rows: Vec<String> = serde_json::from_value(case["rows"].clone()).unwrap();
        let board = Board::parse(&rows.join("\n"), rules.width(), rules.height()).unwrap();
        let position = Position::with_board(&rules, board).unwrap();
        let placement =
            Placement::from_cells(serde_json::from_value(case["cells"].clone()).unwrap()).unwrap();
        assert_eq!(case["piece"], placement.piece().to_string());

        let played = { position }.play(placement);
        assert_eq!(played.is_err(), case["game_over"], "{case}");
        let Ok(clear) = played else { continue };
        assert_eq!(case["lines"], clear.lines);
        let features = Evaluator::default().features(&position, placement).unwrap();
        for (name, value) in case["features"].as_object().unwrap() {
            assert_eq!(Some(features.get(name.parse().unwrap())), value.as_f64(), "{name} of {case}");
        }
    }
}

#[test]
fn dellacherie_tops_out_on_each_sequence_where_mdptetris_does() {
    let expected = data("sequences/expected.csv");
    assert_eq!(expected.lines().count(), 6);
    for line in expected.lines().skip(1) {
        let (file, values) = line.split_once(',').unwrap();
        let values: Vec<u64> = values.split(',').map(|value| value.parse().unwrap()).collect();
        let rules = research(values[0], values[1]);
        for evaluator in Evaluator::available() {
            let run = Run::new(&rules).player(Registry::builtin().find("dellacherie").unwrap()).games(1);
            let run = run.sequence(data(&format!("sequences/{file}")).parse().unwrap()).evaluator(evaluator);
            let mut outcomes = Vec::new();
            run.play(|game| outcomes.push((game.totals.pieces, game.totals.lines, game.end))).unwrap();
            assert_eq!(outcomes, [(values[2], values[3], End::TopOut)], "{file} on {}", evaluator.name());
        }
    }
}

/// `scripts/reference.py` does the same on the higher boards, which take longer.
#[test]
fn the_means_on_10x6_are_within_three_standard_errors_of_the_reference() {
    let rules = research(10, 6);
    for (bot, mean, error) in
        [("dellacherie", 73.8, 0.4), ("bcts", 81.2, 0.5), ("dt10", 90.6, 0.6), ("dt20", 78.0, 0.5)]
    {
        let mut lines = Vec::new();
        let run =
            Run::new(&rules).player(Registry::builtin().find(bot).unwrap()).games(3000).max_pieces(None);
        run.play(|game| lines.push(game.totals.lines as f64)).unwrap();
        let ours = lines.iter().sum::<f64>() / 3000.0;
        let variance = lines.iter().map(|lines| (lines - ours).powi(2)).sum::<f64>() / 2999.0 / 3000.0;
        assert!((ours - mean).abs() < 3.0 * variance.sqrt().hypot(error), "{bot}: {ours}");
    }
}
