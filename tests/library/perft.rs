//! Placement counts against those of other programs.

use serde::Deserialize;
use tetris_sim::{Position, Sequence, perft};

use crate::setup::{position, rules};

#[derive(Debug, Deserialize)]
struct Case {
    rules: Option<String>,
    rows: Vec<String>,
    queue: String,
    spins: bool,
    nodes: Vec<u64>,
}

fn count(position: &Position<'_>, queue: &str, spins: bool) -> Vec<u64> {
    perft(position, queue.parse::<Sequence>().unwrap().pieces(), spins)
}

/// The same count by the two calls that a bot has, with every move checked.
fn count_as_a_bot(position: &Position<'_>, queue: &str) -> u64 {
    let Some((piece, later)) = queue.split_at_checked(1) else { return 1 };
    let after = |&placement| {
        let mut next = *position;
        next.play(placement).unwrap();
        count_as_a_bot(&next, later)
    };
    position.placements(piece.parse().unwrap()).iter().map(after).sum()
}

fn check_all(cases: &str) -> usize {
    for line in cases.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let rules = rules(case.rules.as_deref().unwrap_or("guideline"));
        assert_eq!(
            count(&position(&rules, &case.rows.join("/")), &case.queue, case.spins),
            case.nodes,
            "{case:?}"
        );
    }
    cases.lines().count()
}

#[test]
fn srs_counts_match_those_that_two_other_programs_agree_on() {
    assert_eq!(check_all(include_str!("../data/perft.jsonl")), 41);
}

#[test]
fn the_console_variants_match_a_separate_search() {
    assert_eq!(check_all(include_str!("../data/perft-variants.jsonl")), 30);
}

#[test]
fn five_pieces_from_an_empty_board_give_the_published_counts() {
    assert_eq!(
        count(&position(&rules("guideline"), ""), "IOLJS", false),
        [17, 153, 5266, 188_374, 3_497_187]
    );
}

#[test]
fn perft_counts_what_bots_are_offered_also_where_lines_clear_and_games_end() {
    for name in ["guideline", "pivot", "push", "nes", "classic", "research"] {
        for height in [5, 20] {
            let rules = rules(&format!("{name} width=6 height={height}"));
            let position = position(&rules, "##..../#...##/##.###");
            assert_eq!(count(&position, "TLT", true)[2], count_as_a_bot(&position, "TLT"), "{name} {height}");
        }
    }
}

#[test]
fn an_empty_queue_has_no_counts() {
    assert_eq!(perft(&position(&rules("guideline"), ""), &[], false), [0; 0]);
}
