//! Move counts and move times agree with those of programs that we did not write.

use std::collections::BTreeMap;

use tetris_sim::{Piece, Placement, Rules, Sequence, Spin, perft};

use crate::setup::{cases, hex_position};

#[test]
fn srs_plus_with_half_turns_has_the_counts_of_cobra_movegen() {
    let (rules, mut differences, mut checked) =
        (Rules::find("tetrio:all_spins=false").unwrap(), Vec::new(), 0);
    for words in cases(include_str!("../data/cobra-srs-plus.txt")) {
        let (queue, start) = (words[0].parse::<Sequence>().unwrap(), hex_position(&rules, words[1]));
        let counts =
            [false, true].map(|spins| perft(&start, queue.pieces(), spins).last().unwrap().to_string());
        if counts != words[2..] {
            differences.push(format!("{words:?}: {counts:?}"));
        }
        checked += 1;
    }
    assert!(differences.is_empty() && checked > 250, "{differences:#?}");
}

fn placement_and_frames(word: &str) -> (Placement, u32) {
    let digit = |index: usize| usize::from_str_radix(&word[index..=index], 36).unwrap();
    let cells = [0, 2, 4, 6].map(|index| (digit(index), digit(index + 1)));
    let spin = [Spin::None, Spin::Mini, Spin::Full]["=mf".find(&word[8..9]).unwrap()];
    (Placement::from_cells(cells).unwrap().with_spin(spin), word[9..].parse().unwrap())
}

#[test]
fn ppt_has_the_moves_and_the_frames_of_battletris() {
    let (rules, mut faster, mut checked) = (Rules::preset("ppt").unwrap(), 0, 0);
    for words in cases(include_str!("../data/battletris-times.txt")) {
        let (piece, start) = (words[0].parse::<Piece>().unwrap(), hex_position(&rules, words[1]));
        let theirs: BTreeMap<_, _> = words[2..].iter().map(|word| placement_and_frames(word)).collect();
        assert!(theirs.keys().eq(start.placements(piece).iter()), "{}", words[1]);
        for (placement, frames) in theirs {
            let ours = start.route_frames(placement).unwrap();
            assert!(ours <= frames && frames - ours <= 4, "{} {placement}: {ours}, not {frames}", words[1]);
            faster += u32::from(ours < frames);
            checked += 1;
        }
    }
    // Its search keeps the route to a place that is fastest before the soft drop, which is not always the fastest.
    assert_eq!((faster, checked), (85, 7650));
}
