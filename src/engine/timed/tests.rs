use super::*;
use crate::engine::{Board, Random, Rules, Spin};

fn timed_rules(settings: &str) -> Rules {
    Rules::find(&format!("guideline:movement=timed,lock_delay=0,{settings}")).unwrap()
}

/// Scattered cells in the lowest `rows` rows.
fn scattered<'r>(rules: &'r Rules, rows: usize, random: &mut Random) -> Position<'r> {
    let mut board = Board::new(rules.width(), rules.height()).unwrap();
    let percent = 10 + random.below(40);
    for (x, y) in (0..rules.width()).flat_map(|x| (0..rows).map(move |y| (x, y))) {
        if random.below(100) < percent {
            board.fill(x, y);
        }
    }
    Position::with_board(rules, board).unwrap()
}

fn one_place_at_a_time(position: &Position<'_>, piece: Piece) -> Vec<Placement> {
    let mut found = position.spawn(piece).map_or_else(Vec::new, |spawn| search::landings(position, spawn));
    found.sort_unstable();
    found.dedup();
    found
}

#[test]
fn the_floods_find_what_a_search_of_one_place_at_a_time_finds() {
    let mut random = Random::new(29);
    let (mut spins, mut overlaps) = (0, 0);
    for _ in 0..600 {
        let choices: [(&str, &[&str]); 8] = [
            ("rotation", &["srs", "srs", "srs", "srs", "push", "push", "nes", "box", "pivot", "six-piece"]),
            ("gravity", &["0.001", "0.017", "0.04", "0.09", "0.11", "0.25", "1", "60"]),
            ("tap_rate", &["1", "7", "12", "13", "30", "60"]),
            ("turns", &["both", "both", "clockwise"]),
            ("top_out", &["blocked_spawn", "overlap"]),
            ("t_spins", &["true", "true", "false"]),
            ("width", &["4", "5", "7", "10", "16"]),
            ("height", &["4", "6", "8", "12"]),
        ];
        let settings = choices.map(|(key, values)| format!("{key}={}", random.choose(values).unwrap()));
        let rules = timed_rules(&settings.join(","));
        let rows = random.below(rules.height() as u32 + 3) as usize;
        let position = scattered(&rules, rows, &mut random);
        for piece in [Piece::T, *random.choose(&Piece::ALL).unwrap()] {
            let (board, found) = (position.board(), placements(&position, piece));
            assert_eq!(*found, one_place_at_a_time(&position, piece), "{}\n{board}", rules.name());
            spins += found.iter().filter(|placement| placement.spin() != Spin::None).count();
            overlaps += found.iter().filter(|&&placement| !board.fits(placement)).count();
        }
    }
    assert!(spins > 50 && overlaps > 10, "{spins} spins and {overlaps} overlaps");
}

#[test]
fn the_floods_are_right_on_the_largest_board() {
    let mut random = Random::new(0);
    for (rotation, rows) in [("srs", 6), ("srs", 42), ("push", 38)] {
        let rules = timed_rules(&format!("width=16,height=40,gravity=0.2,rotation={rotation}"));
        let position = scattered(&rules, rows, &mut random);
        for piece in [Piece::I, Piece::T] {
            assert_eq!(*placements(&position, piece), one_place_at_a_time(&position, piece));
        }
    }
}

/// A piece that can kick itself upward forever has up to 128 rows of 3,600 taps each.
#[test]
fn slow_gravity_and_fast_taps_cost_a_few_steps_per_row_of_the_board() {
    let mut random = Random::new(0);
    for settings in [
        "gravity=guideline",
        "gravity=60,tap_rate=60",
        "gravity=60,tap_rate=60,width=16,height=40",
        "gravity=60,tap_rate=1,rotation=push",
        "gravity=1,tap_rate=1",
        "gravity=0.05,tap_rate=60",
    ] {
        let rules = timed_rules(settings);
        for (rows, piece) in [0, 8].into_iter().flat_map(|rows| Piece::ALL.map(|piece| (rows, piece))) {
            let position = scattered(&rules, rows, &mut random);
            let taps = kicks::landings(&position, position.spawn(piece).unwrap(), &mut Placements::default());
            assert!(taps as usize <= 4 * rules.height(), "{taps} taps for {piece} under {settings}");
        }
    }
}

#[test]
fn the_flood_finds_the_same_last_inputs_as_the_search() {
    let (mut random, mut off_the_beat) = (Random::new(39), 0);
    for _ in 0..600 {
        let choices: [(&str, &[&str]); 4] = [
            ("rotation", &["nes", "nes", "box", "pivot", "six-piece"]),
            ("start_level", &["9", "15", "18", "19", "29", "39"]),
            ("tap_rate", &["7", "12", "12", "20", "30"]),
            ("width", &["5", "10", "10", "16"]),
        ];
        let settings =
            choices.map(|(key, values)| format!("{key}={}", random.choose(values).unwrap())).join(",");
        let rules = Rules::find(&format!("nes-tournament:{settings}")).unwrap();
        let on_the_beat = rules.clone().with_settings(["last_input=false"]).unwrap();
        let position = scattered(&rules, random.below(20) as usize, &mut random);
        let piece = *random.choose(&Piece::ALL).unwrap();
        let found = placements(&position, piece);
        assert_eq!(*found, one_place_at_a_time(&position, piece), "{settings}\n{}", position.board());
        off_the_beat += found.len()
            - Position::with_board(&on_the_beat, *position.board()).unwrap().placements(piece).len();
    }
    assert!(off_the_beat > 100, "{off_the_beat}");
}

#[test]
fn the_quick_proof_for_an_upright_i_accepts_only_legal_placements() {
    let (mut random, mut proofs) = (Random::new(4), 0);
    for _ in 0..1000 {
        let rotation = random.choose(&["nes", "nes", "box", "pivot", "six-piece"]).unwrap();
        let (level, width) = (random.choose(&[0, 18, 19, 29, 39]).unwrap(), 4 + random.below(13));
        let rules =
            Rules::find(&format!("nes:rotation={rotation},start_level={level},width={width}")).unwrap();
        let position = scattered(&rules, random.below(20) as usize, &mut random);
        for x in [0, rules.width() - 1] {
            let y = usize::from(position.board().heights()[x]);
            let goal = Placement::from_cells([0, 1, 2, 3].map(|up| (x, y + up))).unwrap();
            if clears_the_stack(&position, goal) == Some(true) {
                assert!(
                    placements(&position, Piece::I).contains(&goal),
                    "{}\n{}",
                    rules.name(),
                    position.board()
                );
                proofs += 1;
            }
        }
    }
    assert!(proofs > 300, "{proofs}");
}
