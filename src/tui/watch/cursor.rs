//! A position in the history, and what the boards look like there.

use super::history::{CHUNK_ROUNDS, History, Turn};
use crate::engine::{Clear, Game, Key, LiveGame, Move, Rules};
use crate::results::End;
use crate::tui::screen::{Scene, Tiles};
use crate::versus::Duel;

/// After a jump, colours are rebuilt from this many earlier rounds. Older cells are grey.
const COLOUR_ROUNDS: u64 = 2 * CHUNK_ROUNDS;

#[derive(Clone)]
pub(super) struct Cursor<'r> {
    /// How many rounds have been played up to this position.
    pub(super) round: u64,
    rules: &'r Rules,
    duel: Duel<'r>,
    /// By seat.
    tiles: Vec<Tiles>,
}

/// One board at the start of a round.
pub(super) struct BoardFrame<'r> {
    pub(super) scene: Scene<'r>,
    /// The game as the bot saw it.
    pub(super) game: Game<'r>,
    pub(super) next_move: Option<(Move, Clear)>,
    pub(super) end: Option<End>,
}

impl<'r> Cursor<'r> {
    /// A cursor at the start of the chunk that contains `round`.
    pub(super) fn near(round: u64, history: &mut History, rules: &'r Rules) -> Self {
        let chunk = history.chunk(round);
        let duel = chunk.start.borrow_dependent().rebind(rules);
        let grey = || (0..duel.boards()).map(|seat| Tiles::of(duel.game(seat).board())).collect();
        let tiles = chunk.tiles.clone().unwrap_or_else(grey);
        Self { round: round - round % CHUNK_ROUNDS, rules, duel, tiles }
    }

    /// Moves to `round`, or to the nearest round that the history has.
    pub(super) fn seek(&mut self, round: u64, history: &mut History) {
        let round = round.clamp(history.first(), history.rounds());
        let colour_start = round.saturating_sub(COLOUR_ROUNDS).max(history.first());
        if !(colour_start..=round).contains(&self.round) {
            let start = if history.chunk(round).tiles.is_some() { round } else { colour_start };
            *self = Self::near(start, history, self.rules);
        }
        while self.round < round
            && let Some(turns) = history.turns(self.round)
        {
            self.play(turns, |_, _, _| {});
            if self.round.is_multiple_of(CHUNK_ROUNDS) {
                let stored = &mut history.chunk(self.round).tiles;
                self.tiles.clone_from(stored.get_or_insert_with(|| self.tiles.clone()));
            }
        }
    }

    /// The boards by seat, each with the move that it is about to make.
    pub(super) fn boards(&self, history: &History) -> Vec<BoardFrame<'r>> {
        let scene =
            |game: &Game<'r>, seat: usize| Scene::of(game, self.tiles[seat].clone(), self.duel.has_garbage());
        let without_move = |seat: usize| {
            let game = self.duel.game(seat);
            // No piece is drawn on the board, so the current piece is shown first in the preview.
            let next =
                game.current().into_iter().chain(game.preview()).take(game.preview().count()).collect();
            let scene = Scene { next, ..scene(game, seat) };
            BoardFrame { scene, game: game.clone(), next_move: None, end: self.duel.end(seat) }
        };
        let mut boards: Vec<_> = (0..self.tiles.len()).map(without_move).collect();
        self.clone().play(history.turns(self.round).unwrap_or_default(), |seat, game, (chosen, clear)| {
            // The piece that is placed must no longer be shown in hold or in the preview.
            let mut live = LiveGame::new(game.clone());
            if chosen.holds() {
                live.press(Key::Hold);
            }
            let rows_to_clear = game.board().rows_cleared_by(chosen.placement(), clear.lines);
            let scene =
                Scene { planned: Some(chosen.placement()), rows_to_clear, ..scene(live.game(), seat) };
            boards[seat] = BoardFrame { scene, game, next_move: Some((chosen, clear)), end: None };
        });
        boards
    }

    /// Plays one round. `on_move` gets the seat, its game before the move, and the move.
    fn play(&mut self, turns: &[Turn], mut on_move: impl FnMut(usize, Game<'r>, (Move, Clear))) {
        for (seat, &turn) in turns.iter().enumerate() {
            match turn {
                _ if self.duel.to_move() != Some(seat) => {}
                Err(failure) => self.duel.fail(failure),
                Ok(chosen) => {
                    let before = self.duel.game(seat).clone();
                    let other_rows = self.duel.exchange(1 - seat).holes().len();
                    let played = self.duel.play(chosen).expect("it was legal when it was first played");
                    let cleared = before.board().rows_cleared_by(chosen.placement(), played.clear.lines);
                    let garbage_rows = played.exchange.holes().len();
                    self.tiles[seat].lock(chosen.placement());
                    self.tiles[seat].settle(cleared, garbage_rows, self.duel.game(seat).board());
                    // With a clock, garbage may enter the other board during this move.
                    let entered = self.duel.exchange(1 - seat).holes().len() - other_rows;
                    if entered > 0 {
                        self.tiles[1 - seat].settle(0, entered, self.duel.game(1 - seat).board());
                    }
                    on_move(seat, before, (chosen, played.clear));
                }
            }
        }
        self.round += 1;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::bot::{Bot, BotError, Factory, Player, Registry, View};
    use crate::eval::Weights;
    use crate::tui::screen::Tile;
    use crate::tui::watch::{NewGame, Source};

    /// One bot plays under `classic`, and two play under `guideline` with garbage.
    fn new_game(players: Vec<Player>) -> Arc<Source> {
        let garbage = players.len() == 2;
        let rules = Rules::preset(if garbage { "guideline" } else { "classic" }).unwrap();
        Source::new_game(NewGame {
            rules,
            seed: 1,
            max_pieces: None,
            players,
            scenario: Default::default(),
            garbage,
        })
    }

    fn record(source: &Source, chunks: u64, mut history: History) -> History {
        let mut game = source.begin().unwrap();
        for _ in 0..chunks {
            let mut turns = Vec::new();
            game.play_rounds(CHUNK_ROUNDS, &mut turns).unwrap();
            history.append(&turns, game.duel());
        }
        history
    }

    fn scene_at(cursor: &mut Cursor<'_>, round: u64, history: &mut History) -> String {
        cursor.seek(round, history);
        cursor.boards(history).iter().map(|board| format!("{:?}", board.scene)).collect()
    }

    /// Its weights depend on a counter that all its copies share, so it never plays a game the same way twice.
    struct Nondeterministic(Arc<AtomicUsize>, [Weights; 2]);

    impl Bot for Nondeterministic {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            Ok(view.best_move(&self.1[self.0.fetch_add(1, Ordering::Relaxed) % 7 % 2]).ok_or("no move")?)
        }
    }

    #[test]
    fn going_back_shows_what_was_shown_without_asking_the_bot() {
        let asked = Arc::new(AtomicUsize::new(0));
        let (count, weights) =
            (Arc::clone(&asked), ["dt20", "lee"].map(|name| Weights::builtin(name).unwrap()));
        let player = Player::new(
            "nondeterministic",
            Factory::new(move |_| Nondeterministic(Arc::clone(&count), weights.clone())),
        );
        let source = new_game(vec![player]);
        let mut history = record(&source, 4, History::new(&source));
        let mut cursor = Cursor::near(0, &mut history, &source.rules);
        let forwards: Vec<String> =
            (0..=4 * CHUNK_ROUNDS).map(|round| scene_at(&mut cursor, round, &mut history)).collect();
        assert!(forwards.iter().all(|scene| !scene.contains("Grey")));
        for round in [1023, 768, 767, 257, 256, 255, 0, 1000] {
            assert_eq!(scene_at(&mut cursor, round, &mut history), forwards[round as usize], "round {round}");
        }
        assert_eq!(asked.load(Ordering::Relaxed), 1024);
    }

    #[test]
    fn a_long_game_loses_its_oldest_rounds_and_keeps_its_latest() {
        let player = Registry::builtin().find("dt20").unwrap();
        let source = new_game(vec![player]);
        let [mut short, mut whole] =
            [4, 99].map(|max_chunks| record(&source, 8, History::with_max_chunks(&source, max_chunks)));
        let mut cursor = Cursor::near(0, &mut whole, &source.rules);
        let mut other = cursor.clone();
        assert_eq!(scene_at(&mut cursor, 2000, &mut short), scene_at(&mut other, 2000, &mut whole));
        cursor.seek(0, &mut short);
        assert_eq!((cursor.round, cursor.duel.game(0).totals().pieces), (5 * CHUNK_ROUNDS, 5 * CHUNK_ROUNDS));
    }

    #[test]
    fn in_a_versus_game_only_garbage_is_grey() {
        let players = ["dt20", "lee"].map(|name| Registry::builtin().find(name).unwrap());
        let source = new_game(players.into());
        let mut history = record(&source, 1, History::new(&source));
        let (mut cursor, mut garbage_rows) = (Cursor::near(0, &mut history, &source.rules), 0);
        for round in 0..=history.rounds() {
            cursor.seek(round, &mut history);
            for (tiles, y) in cursor.tiles.iter().flat_map(|tiles| (0..40).map(move |y| (tiles, y))) {
                let grey = (0..10).filter(|&x| tiles.tile(x, y) == Tile::Grey).count();
                assert!(grey == 0 || grey == 9, "round {round}");
                garbage_rows += grey / 9;
            }
        }
        assert!(garbage_rows > 0);
    }
}
