//! A short game under each preset, written out in `tests/data/playthroughs/`. A change to one of
//! those files is a change to what a preset means. `WRITE_PLAYTHROUGHS=1` writes those that are missing.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use tetris_sim::{Effect, Game, Key, LiveGame, Move, Piece, Rules, Turn};

/// This many pieces are placed well. The rest are piled up, to show how the game ends.
const CAREFUL_PIECES: u64 = 40;

#[test]
fn every_preset_plays_as_its_playthrough_says() {
    for rules in Rules::presets() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/data/playthroughs/{}.txt", rules.name()));
        let played = playthrough(&rules);
        if !path.exists() && env::var_os("WRITE_PLAYTHROUGHS").is_some() {
            fs::write(&path, &played).unwrap();
        }
        let kept =
            fs::read_to_string(&path).unwrap_or_else(|_| panic!("{} has no playthrough", rules.name()));
        for (number, (played, kept)) in (1..).zip(played.lines().zip(kept.lines())) {
            assert_eq!(played, kept, "{}, line {number}", path.display());
        }
        assert_eq!(played.lines().count(), kept.lines().count(), "{}", path.display());
    }
}

fn playthrough(rules: &Rules) -> String {
    let mut text = format!(
        "{}, seed 1\npiece [hold] preview | moves offered | keys | placement | earned\n",
        rules.name()
    );
    let mut live = LiveGame::new(Game::new(rules, 1));
    while let Turn::Play(piece) = live.turn() {
        let game = live.game().clone();
        let moves = game.moves();
        let chosen = *moves.iter().min_by_key(|&&chosen| cost(&game, chosen)).unwrap();
        let keys = game.keys(chosen).unwrap();
        let Some(Effect::Locked(lock)) =
            keys.iter().map(|&key| live.press(key)).fold(None, |_, last| Some(last))
        else {
            panic!("{keys:?} do not lock")
        };

        let held = game.held().map_or('-', Piece::letter);
        let preview: String = game.preview().map(Piece::letter).collect();
        write!(
            text,
            "{piece} [{held}] {preview} | {} | {} | {}",
            moves.len(),
            spelled(&keys),
            lock.placement
        )
        .unwrap();
        if lock.clear.score > 0 {
            let clear = lock.clear;
            write!(text, " | lines {}, points {}, attack {}", clear.lines, clear.score, clear.attack)
                .unwrap();
        }
        text.push('\n');
    }
    let game = live.game();
    text + &format!("{:?} at level {}\n{}", live.turn(), game.position().level(), game.board())
}

/// This test has its own player, so that a change to a bot cannot change the playthroughs.
fn cost(game: &Game<'_>, chosen: Move) -> i64 {
    let (mut after, placement) = (*game.position(), chosen.placement());
    let clear = after.play(placement).unwrap();
    if game.totals().pieces >= CAREFUL_PIECES {
        return placement.x().abs_diff(4) as i64 - 2 * placement.y() as i64;
    }
    let board = after.board();
    let holes: u32 =
        (0..).zip(board.heights()).map(|(x, &top)| u32::from(top) - board.column(x).count_ones()).sum();
    let steps: u32 = board.heights().windows(2).map(|pair| u32::from(pair[0].abs_diff(pair[1]))).sum();
    i64::from(8 * holes + steps) + 2 * placement.y() as i64 - 8 * i64::from(clear.attack)
}

/// One letter per key and one dot per frame, with a count in front of a long run.
fn spelled(keys: &[Key]) -> String {
    let spell = |run: &[Key]| {
        let letter = match run[0] {
            Key::Left => "L",
            Key::Right => "R",
            Key::Clockwise => "C",
            Key::Anticlockwise => "A",
            Key::HalfTurn => "F",
            Key::SoftDrop => "s",
            Key::HardDrop => "D",
            Key::Hold => "H",
            _ => ".",
        };
        if run.len() > 5 { format!("{}{letter}", run.len()) } else { letter.repeat(run.len()) }
    };
    keys.chunk_by(Key::eq).map(spell).collect()
}
