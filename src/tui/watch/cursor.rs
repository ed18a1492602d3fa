//! A place on the tape, and what is seen there.

use super::tape::{STRETCH, Tape, Turn};
use crate::engine::{Clear, Game, Key, LiveGame, Move};
use crate::results::End;
use crate::tui::screen::{Paint, Scene};
use crate::versus::Duel;

/// After a jump, colours are worked out from this many rounds back. A cell that is older still is grey.
const RUN_UP: u64 = 2 * STRETCH;

#[derive(Clone)]
pub(super) struct Cursor {
    /// How many rounds are behind it.
    pub(super) round: u64,
    duel: Duel<'static>,
    paints: Vec<Paint>,
}

/// One board, with the move that it is about to make.
pub(super) struct Shot {
    pub(super) scene: Scene,
    /// As the bot saw it.
    pub(super) game: Game<'static>,
    pub(super) play: Option<(Move, Clear)>,
    pub(super) end: Option<End>,
}

impl Cursor {
    /// At the start of the stretch that has `round`.
    pub(super) fn near(round: u64, tape: &mut Tape) -> Self {
        let stretch = tape.stretch(round);
        let grey =
            || (0..stretch.start.boards()).map(|seat| Paint::of(stretch.start.game(seat).board())).collect();
        let paints = stretch.paints.clone().unwrap_or_else(grey);
        Self { round: round - round % STRETCH, duel: stretch.start.clone(), paints }
    }

    /// Goes to `round`, or as near as the tape allows.
    pub(super) fn seek(&mut self, round: u64, tape: &mut Tape) {
        let round = round.clamp(tape.first(), tape.rounds());
        let run_up = round.saturating_sub(RUN_UP).max(tape.first());
        if !(run_up..=round).contains(&self.round) {
            *self = Self::near(if tape.stretch(round).paints.is_some() { round } else { run_up }, tape);
        }
        while let Some(turns) = tape.turns(self.round).filter(|_| self.round < round) {
            self.play(turns, |_, _, _| {});
            if self.round.is_multiple_of(STRETCH) {
                let seen = &mut tape.stretch(self.round).paints;
                self.paints.clone_from(seen.get_or_insert_with(|| self.paints.clone()));
            }
        }
    }

    /// By seat.
    pub(super) fn shots(&self, tape: &Tape) -> Vec<Shot> {
        let scene = |game: &Game<'static>, seat: usize| {
            Scene::of(game, self.paints[seat].clone(), self.duel.has_garbage())
        };
        let still = |seat: usize| {
            let game = self.duel.game(seat);
            // No piece is in the air, so the one that was dealt is the next.
            let next =
                game.current().into_iter().chain(game.preview()).take(game.preview().count()).collect();
            Shot {
                scene: Scene { next, ..scene(game, seat) },
                game: game.clone(),
                play: None,
                end: self.duel.end(seat),
            }
        };
        let mut shots: Vec<Shot> = (0..self.paints.len()).map(still).collect();
        self.clone().play(tape.turns(self.round).unwrap_or_default(), |seat, game, (chosen, clear)| {
            // The piece that is placed has left the hold or the preview.
            let mut live = LiveGame::new(game.clone());
            if chosen.holds() {
                live.press(Key::Hold);
            }
            let filling = game.board().rows_cleared_by(chosen.placement(), clear.lines);
            let scene = Scene { planned: Some(chosen.placement()), filling, ..scene(live.game(), seat) };
            shots[seat] = Shot { scene, game, play: Some((chosen, clear)), end: None };
        });
        shots
    }

    /// Plays a round. `each` gets the seat, its game before the move, and the move.
    fn play(&mut self, turns: &[Turn], mut each: impl FnMut(usize, Game<'static>, (Move, Clear))) {
        for (seat, &turn) in turns.iter().enumerate() {
            match turn {
                _ if self.duel.to_move() != Some(seat) => {}
                Err(failure) => self.duel.fail(failure),
                Ok(chosen) => {
                    let before = self.duel.game(seat).clone();
                    let played = self.duel.play(chosen).expect("it was legal when it was first played");
                    let cleared = before.board().rows_cleared_by(chosen.placement(), played.clear.lines);
                    self.paints[seat].lock(chosen.placement());
                    self.paints[seat].settle(
                        cleared,
                        played.exchange.holes().len(),
                        self.duel.game(seat).board(),
                    );
                    each(seat, before, (chosen, played.clear));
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
    use crate::engine::Rules;
    use crate::eval::Weights;
    use crate::tui::screen::Tile;
    use crate::tui::watch::source::Source;

    fn rules(name: &str) -> &'static Rules {
        Box::leak(Box::new(Rules::preset(name).unwrap()))
    }

    fn taped(source: &Source, stretches: u64, mut tape: Tape) -> Tape {
        let mut mover = source.start().unwrap();
        for _ in 0..stretches {
            let mut turns = Vec::new();
            mover.play_rounds(STRETCH, &mut turns).unwrap();
            tape.append(&turns, mover.duel());
        }
        tape
    }

    fn seen(cursor: &mut Cursor, round: u64, tape: &mut Tape) -> String {
        cursor.seek(round, tape);
        cursor.shots(tape).iter().map(|shot| format!("{:?}", shot.scene)).collect()
    }

    /// Its taste goes by how often any of its kind has been asked, so it never plays a game twice.
    struct Fickle(Arc<AtomicUsize>, [Weights; 2]);

    impl Bot for Fickle {
        fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
            Ok(view.best_move(&self.1[self.0.fetch_add(1, Ordering::Relaxed) % 7 % 2]).ok_or("no move")?)
        }
    }

    #[test]
    fn going_back_shows_what_was_shown_without_asking_the_bot() {
        let asked = Arc::new(AtomicUsize::new(0));
        let (count, tastes) =
            (Arc::clone(&asked), ["dt20", "lee"].map(|name| Weights::builtin(name).unwrap()));
        let player = Player::new("fickle", Factory::new(move |_| Fickle(Arc::clone(&count), tastes.clone())));
        let source = Source::live(Duel::alone(Game::new(rules("classic"), 1), 1, None), 1, vec![player]);
        let mut tape = taped(&source, 4, Tape::new(&source.opening));
        let mut cursor = Cursor::near(0, &mut tape);
        let forwards: Vec<String> =
            (0..=4 * STRETCH).map(|round| seen(&mut cursor, round, &mut tape)).collect();
        assert!(forwards.iter().all(|scene| !scene.contains("Grey")));
        for round in [1023, 768, 767, 257, 256, 255, 0, 1000] {
            assert_eq!(seen(&mut cursor, round, &mut tape), forwards[round as usize], "round {round}");
        }
        assert_eq!(asked.load(Ordering::Relaxed), 1024);
    }

    #[test]
    fn a_long_game_loses_its_oldest_rounds_and_keeps_its_latest() {
        let player = Registry::builtin().find("dt20").unwrap();
        let source = Source::live(Duel::alone(Game::new(rules("classic"), 1), 1, None), 1, vec![player]);
        let [mut short, mut whole] =
            [4, 99].map(|most| taped(&source, 8, Tape::keeping(most, &source.opening)));
        let mut cursor = Cursor::near(0, &mut whole);
        let mut other = cursor.clone();
        assert_eq!(seen(&mut cursor, 2000, &mut short), seen(&mut other, 2000, &mut whole));
        cursor.seek(0, &mut short);
        assert_eq!((cursor.round, cursor.duel.game(0).totals().pieces), (5 * STRETCH, 5 * STRETCH));
    }

    #[test]
    fn in_a_versus_game_only_garbage_is_grey() {
        let players = ["dt20", "lee"].map(|name| Registry::builtin().find(name).unwrap());
        let source = Source::live(Duel::new(rules("guideline"), 1, true, None), 1, players.into());
        let mut tape = taped(&source, 1, Tape::new(&source.opening));
        let (mut cursor, mut garbage_rows) = (Cursor::near(0, &mut tape), 0);
        for round in 0..=tape.rounds() {
            cursor.seek(round, &mut tape);
            for (paint, y) in cursor.paints.iter().flat_map(|paint| (0..40).map(move |y| (paint, y))) {
                let grey = (0..10).filter(|&x| paint.tile(x, y) == Tile::Grey).count();
                assert!(grey == 0 || grey == 9, "round {round}");
                garbage_rows += grey / 9;
            }
        }
        assert!(garbage_rows > 0);
    }
}
