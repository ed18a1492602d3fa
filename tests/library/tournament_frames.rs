//! The moves of `nes-tournament` agree with a frame-by-frame search by keys, and with those of BetaTetris.

use std::collections::{BTreeSet, HashSet};

use tetris_sim::{Effect, Game, Key, LiveGame, Piece, Placement, Rules, Turn};

use crate::setup;

const FRAMES_PER_TAP: u32 = 5;
const SHIFTS: [Option<Key>; 3] = [None, Some(Key::Left), Some(Key::Right)];
const TURNS: [Option<Key>; 3] = [None, Some(Key::Clockwise), Some(Key::Anticlockwise)];

#[derive(Clone, Copy, PartialEq)]
enum Model {
    Ours,
    /// Taps repeat the first one without a pause, but a last input may have its two keys on consecutive frames.
    BetaTetris,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    /// `due` is the first frame of the next input, and `last` has the keys of the latest tap.
    Tapping {
        due: u32,
        last: [Option<Key>; 2],
    },
    /// The frame after a last input that had only the other kind of key.
    SecondKey([Option<Key>; 3]),
    Finished,
}

#[derive(Clone)]
struct Node<'r> {
    live: LiveGame<'r>,
    /// Two states can have the same cells.
    turns: u8,
    phase: Phase,
}

impl Node<'_> {
    fn after(&self, keys: [Option<Key>; 2], phase: Phase) -> Option<Self> {
        let mut next = Self { phase, ..self.clone() };
        let all_move = keys.into_iter().flatten().all(|key| next.live.press(key) == Effect::Moved);
        next.turns += keys[1].map_or(0, |key| if key == Key::Clockwise { 1 } else { 3 });
        next.turns %= 4;
        all_move.then_some(next)
    }

    /// Whether BetaTetris's series of taps may go on with these keys.
    fn continues(&self, frame: u32, keys: [Option<Key>; 2]) -> bool {
        let Phase::Tapping { due, last } = self.phase else { return false };
        let has_four_states = matches!(self.live.turn(), Turn::Play(Piece::T | Piece::J | Piece::L));
        let may_turn = keys[1] == last[1] && self.turns == 1 && has_four_states;
        frame == 0
            || frame == due && keys[0].is_none_or(|_| keys[0] == last[0]) && (keys[1].is_none() || may_turn)
    }

    /// Every way to spend one frame, before its gravity.
    fn inputs(&self, frame: u32, model: Model) -> Vec<Self> {
        let mut nodes = Vec::new();
        match self.phase {
            Phase::SecondKey(keys) => {
                let pressed = keys.map(|key| if SHIFTS.contains(&key) { [key, None] } else { [None, key] });
                return pressed.into_iter().filter_map(|keys| self.after(keys, Phase::Finished)).collect();
            }
            Phase::Tapping { due, .. } if frame >= due => {
                for keys in SHIFTS.into_iter().flat_map(|shift| TURNS.map(|turn| [shift, turn])).skip(1) {
                    if frame.is_multiple_of(FRAMES_PER_TAP)
                        && (model == Model::Ours || self.continues(frame, keys))
                    {
                        let last = if model == Model::Ours { [None; 2] } else { keys };
                        nodes.extend(self.after(keys, Phase::Tapping { due: frame + FRAMES_PER_TAP, last }));
                    }
                    let phase = match (model, keys) {
                        (Model::BetaTetris, [_, None]) => Phase::SecondKey(TURNS),
                        (Model::BetaTetris, [None, _]) => Phase::SecondKey(SHIFTS),
                        _ => Phase::Finished,
                    };
                    nodes.extend(self.after(keys, phase));
                }
                nodes.push(Self { phase: Phase::Tapping { due: 0, last: [None; 2] }, ..self.clone() });
            }
            _ => nodes.push(self.clone()),
        }
        nodes
    }
}

/// Where the piece can lock, if a series of taps starts now.
fn landings(live: LiveGame<'_>, model: Model) -> BTreeSet<Placement> {
    let mut nodes = vec![Node { live, turns: 0, phase: Phase::Tapping { due: 0, last: [None; 2] } }];
    let (mut frame, mut landings) = (0, BTreeSet::new());
    while !nodes.is_empty() {
        let mut seen = HashSet::new();
        nodes = nodes.iter().flat_map(|node| node.inputs(frame, model)).collect();
        nodes.retain(|node| seen.insert((node.live.falling(), node.turns, node.phase)));
        nodes.retain_mut(|node| {
            let Effect::Locked(lock) = node.live.press(Key::Wait) else { return true };
            landings.insert(lock.placement);
            false
        });
        frame += 1;
    }
    landings
}

/// Calls `check` on the positions of the file, with the number and the checksum of BetaTetris's placements.
fn for_each_case(step: usize, settings: &str, mut check: impl FnMut(&Game<'_>, [u64; 2])) {
    for words in setup::cases(include_str!("../data/betatetris-moves.txt")).step_by(step) {
        let rules = Rules::find(&format!("nes-tournament:start_level={},{settings}", words[0])).unwrap();
        let game = Game::from_sequence(setup::hex_position(&rules, words[2]), words[1].parse().unwrap());
        check(&game, [words[3].parse().unwrap(), words[4].parse().unwrap()]);
    }
}

fn offered(game: &Game<'_>) -> BTreeSet<Placement> {
    game.moves().into_iter().map(|chosen| chosen.placement()).collect()
}

#[test]
fn the_placements_are_those_of_a_search_by_frames() {
    for_each_case(5, "reaction_time=0", |game, _| {
        assert_eq!(offered(game), landings(LiveGame::new(game.clone()), Model::Ours), "{}", game.board());
        for chosen in game.moves() {
            let mut live = LiveGame::new(game.clone());
            let last = game.keys(chosen).unwrap().into_iter().map(|key| live.press(key)).last();
            assert!(matches!(last, Some(Effect::Locked(lock)) if lock.placement == chosen.placement()));
        }
    });
}

#[test]
fn betatetris_differs_only_by_its_model_of_the_hands() {
    let (mut same_positions, mut shared, mut only_ours, mut only_theirs) = (0, 0, 0, 0);
    for_each_case(1, "reaction_time=0", |game, expected| {
        let (ours, theirs) = (offered(game), landings(LiveGame::new(game.clone()), Model::BetaTetris));
        let product =
            |it: &Placement| it.cells().iter().map(|&(x, y)| (1 + x + 10 * y) as u64).product::<u64>();
        let found = [theirs.len() as u64, theirs.iter().map(product).sum()];
        assert_eq!(
            found,
            expected,
            "{:?} on level {}\n{}",
            game.turn(),
            game.position().level(),
            game.board()
        );
        same_positions += usize::from(ours == theirs);
        shared += ours.intersection(&theirs).count();
        only_ours += ours.difference(&theirs).count();
        only_theirs += theirs.difference(&ours).count();
    });
    // `docs/reference/nes.md` quotes these.
    assert_eq!([same_positions, shared, only_ours, only_theirs], [1162, 24_673, 10, 42]);
}

#[test]
fn the_adjustments_are_those_of_a_search_from_where_the_planned_keys_lead() {
    let (mut narrowed, mut locked) = (0, 0);
    for (step, reaction_time) in [(29, 18), (31, 7), (37, 21)] {
        for_each_case(step, &format!("reaction_time={reaction_time}"), |game, _| {
            for planned in game.moves().into_iter().step_by(7) {
                let (mut live, mut frame, mut due) = (LiveGame::new(game.clone()), 0, 0);
                let mut is_locked = false;
                for key in game.keys(planned).unwrap() {
                    if frame >= reaction_time
                        && (frame >= due || key != Key::Wait)
                        && due != frame + FRAMES_PER_TAP
                    {
                        break;
                    }
                    is_locked = matches!(live.press(key), Effect::Locked(_));
                    (frame, due) =
                        if key == Key::Wait { (frame + 1, due) } else { (frame, frame + FRAMES_PER_TAP) };
                }
                let mut expected = if is_locked { BTreeSet::new() } else { landings(live, Model::Ours) };
                expected = &expected & &offered(game);
                expected.insert(planned.placement());

                let mut later = game.clone();
                later.plan(planned).unwrap();
                assert_eq!(offered(&later), expected, "{planned:?} after {reaction_time}\n{}", game.board());
                narrowed += usize::from(expected.len() > 1 && expected != offered(game));
                locked += usize::from(is_locked);
            }
        });
    }
    assert!(narrowed > 50 && locked > 20, "{narrowed} and {locked}");
}
