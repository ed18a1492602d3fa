//! The placement generators and key-level play agree, under every rule set.

use std::collections::HashSet;

use tetris_sim::{Effect, Game, Key, LiveGame, Move, Placement, Position, Random, Rules, Spin, Turn};

use crate::setup;

/// Combinations of settings that no preset has, with the tap rate of those that are timed.
const CUSTOM_RULES: [(&str, Option<u32>); 18] = [
    ("classic hold=once rotation=srs top_out=top_row_after_clear", None),
    ("research rotation=box width=4 height=5", None),
    ("guideline movement=drop", None),
    ("guideline hold=swap turns=clockwise width=7 height=6", None),
    ("guideline hard_drop=false width=16 height=9", None),
    ("guideline pieces=T hold=none height=8", None),
    ("guideline rotation=nes pieces=TS height=8", None),
    ("guideline rotation=push pieces=TI height=8", None),
    ("pivot width=5 height=40", None),
    ("nes movement=reachable height=10", None),
    ("nes start_level=29", Some(12)),
    ("nes start_level=19 tap_rate=13 width=16 hold=once", Some(13)),
    ("nes start_level=9 tap_rate=60 turns=clockwise height=7", Some(60)),
    ("nes rotation=push top_out=after_clear height=10", Some(12)),
    ("nes rotation=box gravity=0.007 tap_rate=30 width=4 height=40", Some(30)),
    ("pivot movement=timed gravity=0.06 tap_rate=7 height=12", Some(7)),
    ("six-piece movement=timed gravity=0.05 t_spins=true pieces=TI height=8", Some(12)),
    ("guideline movement=timed lock_delay=0 start_level=10 tap_rate=20 height=10", Some(20)),
];

/// Calls `check` on seeded games under each rule set, from low stacks to ones that are about to end.
fn for_each_game(mut check: impl FnMut(&Game<'_>, Option<u32>)) {
    // `tournament_frames.rs` has the search with last inputs.
    let presets = Rules::presets()
        .filter(|rules| rules.name() != "nes-tournament")
        .map(|rules| ((rules.name() == "nes").then_some(12), rules));
    for (tap_rate, rules) in
        presets.chain(CUSTOM_RULES.map(|(spec, tap_rate)| (tap_rate, setup::rules(spec))))
    {
        let (mut random, mut checked) = (Random::new(0), 0);
        for seed in 0..12 {
            let rows = ragged_rows(rules.width(), rules.height() * (seed + 1) / 12, &mut random);
            let mut game = Game::from_position(setup::position(&rules, &rows), seed as u64);
            for _ in 0..4 {
                let Some(&chosen) = random.choose(&game.moves()) else { break };
                check(&game, tap_rate);
                checked += 1;
                game.play(chosen).unwrap();
            }
        }
        assert!(checked >= 12, "only {checked} positions under {}", rules.name());
    }
}

/// A stack with caves and overhangs, which thins out towards the top.
fn ragged_rows(width: usize, height: usize, random: &mut Random) -> String {
    let row = |depth: usize| {
        let gap = random.below(width as u32) as usize;
        let mut cell = |x| if x != gap && random.below(10) < 2 + depth.min(5) as u32 { '#' } else { '.' };
        (0..width).map(&mut cell).chain(['/']).collect::<String>()
    };
    (0..height).map(row).collect()
}

fn is_tap_frame(frame: u32, tap_rate: u32) -> bool {
    frame * tap_rate % 60 < tap_rate
}

fn describe(game: &Game<'_>) -> String {
    format!("{}, {:?} on\n{}", game.position().rules().name(), game.turn(), game.board())
}

#[test]
fn the_keys_of_every_move_make_that_move() {
    let (mut tucks, mut spins, mut holds, mut losses) = (0, 0, 0, 0);
    for_each_game(|game, tap_rate| {
        for chosen in game.moves() {
            let (keys, placement) = (game.keys(chosen).unwrap(), chosen.placement());
            let (mut live, mut whole) = (LiveGame::new(game.clone()), game.clone());
            let clear = whole.play(chosen).unwrap();

            let (&last, before) = keys.split_last().unwrap();
            for &key in before {
                let effect = live.press(key);
                assert!(key == Key::Wait || effect != Effect::Nothing, "{keys:?} {}", describe(game));
            }
            let Effect::Locked(lock) = live.press(last) else { panic!("{keys:?} {}", describe(game)) };
            assert_eq!((lock.placement, lock.clear), (placement, clear), "{keys:?} {}", describe(game));
            let state = |game: &Game<'_>| {
                (*game.board(), *game.totals(), game.turn(), game.held(), Vec::from_iter(game.preview()))
            };
            assert_eq!(state(live.game()), state(&whole), "{keys:?} {}", describe(game));
            tap_rate.inspect(|&tap_rate| assert_keeps_to(tap_rate, &keys[usize::from(chosen.holds())..]));

            tucks += u32::from(placement.cells().iter().any(|&(x, y)| game.board().column(x) >> y != 0));
            spins += u32::from(placement.spin() != Spin::None);
            holds += u32::from(chosen.holds());
            losses += u32::from(whole.position().is_topped_out());
        }
    });
    assert!(
        [tucks, spins, holds, losses].iter().all(|&count| count > 50),
        "{tucks} {spins} {holds} {losses}"
    );
}

fn assert_keeps_to(tap_rate: u32, keys: &[Key]) {
    use Key::{Anticlockwise, Clockwise, Left, Right};
    for (frame, tap) in (0..).zip(keys.split(|&key| key == Key::Wait)).filter(|(_, tap)| !tap.is_empty()) {
        let one_tap = matches!(
            tap,
            [Left | Right | Clockwise | Anticlockwise] | [Left | Right, Clockwise | Anticlockwise]
        );
        assert!(one_tap && is_tap_frame(frame, tap_rate), "frame {frame} of {keys:?}");
    }
}

#[test]
fn a_search_by_keys_finds_exactly_the_moves_that_are_offered() {
    for_each_game(|game, tap_rate| {
        let search = |live| match tap_rate {
            Some(tap_rate) => timed_landings(live, tap_rate),
            None => untimed_landings(live),
        };
        let mut live = LiveGame::new(game.clone());
        let mut found: HashSet<Move> = search(live.clone()).into_iter().map(Move::from).collect();
        if live.press(Key::Hold) == Effect::Held && matches!(live.turn(), Turn::Play(_)) {
            found.extend(search(live).into_iter().map(Move::after_hold));
        }
        let offered = game.moves();
        assert_eq!(found.len(), offered.len(), "{found:?}\n{offered:?}\n{}", describe(game));
        assert!(offered.iter().all(|chosen| found.contains(chosen)), "{}", describe(game));
    });
}

#[test]
fn a_placement_is_accepted_exactly_when_it_is_offered() {
    let (mut acceptances, mut rejections) = (0, 0);
    for_each_game(|game, _| {
        let (position, Turn::Play(piece)) = (game.position(), game.turn()) else {
            panic!("the game is over: {}", describe(game))
        };
        let offered = position.placements(piece);
        assert!(offered.is_sorted_by(|a, b| a < b), "{}", describe(game));

        // Those that rest on the same stack under the freest rules, and each of them one row higher.
        let (width, height) = (game.board().width(), game.board().height());
        let freest = setup::rules("guideline").with_size(width, (height + 4).min(40)).unwrap();
        let same_stack = Position::parse(&freest, &game.board().to_string())
            .unwrap_or_else(|error| panic!("{error}: {}", describe(game)));
        for resting in &same_stack.placements(piece) {
            let floating = Placement::from_cells(resting.cells().map(|(x, y)| (x, y + 1)));
            for placement in [resting, resting.with_spin(Spin::Full)].into_iter().chain(floating) {
                let accepted = { *position }.play(placement).is_ok();
                assert_eq!(accepted, offered.contains(&placement), "{placement} {}", describe(game));
                acceptances += u32::from(accepted);
                rejections += u32::from(!accepted);
            }
        }
    });
    assert!(acceptances > 10_000 && rejections > 10_000, "{acceptances} and {rejections}");
}

/// A game in the middle of a piece. Two states can have the same cells, so it counts the turns.
#[derive(Clone)]
struct Node<'r> {
    live: LiveGame<'r>,
    turns: u8,
}

impl Node<'_> {
    fn after(&self, key: Key) -> (Self, Effect) {
        let mut next = self.clone();
        let effect = next.live.press(key);
        match (key, effect) {
            (Key::Clockwise, Effect::Moved) => next.turns = (next.turns + 1) % 4,
            (Key::HalfTurn, Effect::Moved) => next.turns = (next.turns + 2) % 4,
            (Key::Anticlockwise, Effect::Moved) => next.turns = (next.turns + 3) % 4,
            _ => {}
        }
        (next, effect)
    }

    fn place(&self) -> (Option<Placement>, u8) {
        (self.live.falling(), self.turns)
    }
}

/// Any keys in any order. Under `drop` movement that is all but the soft drop, and a loss does not count.
fn untimed_landings(live: LiveGame<'_>) -> HashSet<Placement> {
    let drops_only = live.game().position().rules().is_drop_movement();
    let (mut open, mut seen, mut landings) = (vec![Node { live, turns: 0 }], HashSet::new(), HashSet::new());
    while let Some(node) = open.pop() {
        for key in [
            Key::Left,
            Key::Right,
            Key::Clockwise,
            Key::Anticlockwise,
            Key::HalfTurn,
            Key::SoftDrop,
            Key::HardDrop,
        ] {
            match node.after(key) {
                _ if drops_only && key == Key::SoftDrop => {}
                (next, Effect::Moved) if seen.insert(next.place()) => open.push(next),
                (next, Effect::Locked(_)) if drops_only && next.live.game().position().is_topped_out() => {}
                (_, Effect::Locked(lock)) => _ = landings.insert(lock.placement),
                (mut next, Effect::Nothing) if key == Key::SoftDrop => {
                    landings.extend((0..60).find_map(|_| match next.live.press(Key::Wait) {
                        Effect::Locked(lock) => Some(lock.placement),
                        _ => None,
                    }));
                }
                _ => {}
            }
        }
    }
    landings
}

/// Frame by frame, with every shift and then every turn on the frames of a tap.
fn timed_landings(live: LiveGame<'_>, tap_rate: u32) -> HashSet<Placement> {
    let (mut nodes, mut landings) = (vec![Node { live, turns: 0 }], HashSet::new());
    // Kicks can keep a piece up forever.
    for frame in 0..300 {
        for keys in [[Key::Left, Key::Right], [Key::Clockwise, Key::Anticlockwise]] {
            if is_tap_frame(frame, tap_rate) {
                let tapped: Vec<_> =
                    nodes.iter().flat_map(|node| keys.map(|key| node.after(key).0)).collect();
                let mut seen = HashSet::new();
                nodes.extend(tapped);
                nodes.retain(|node| seen.insert(node.place()));
            }
        }
        nodes.retain_mut(|node| match node.live.press(Key::Wait) {
            Effect::Locked(lock) => {
                landings.insert(lock.placement);
                false
            }
            _ => true,
        });
    }
    landings
}
