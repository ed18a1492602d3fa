//! What each randomizer promises. `streams.rs` pins the exact pieces.

use tetris_sim::{Game, Piece, Position, Rules, Turn};

use crate::setup::rules;

/// The current piece and the preview.
fn shown(game: &Game<'_>) -> Vec<Piece> {
    let Turn::Play(piece) = game.turn() else { panic!("the game is over") };
    [piece].into_iter().chain(game.preview()).collect()
}

/// The first 15 pieces of many seeds.
fn openings(rules: &Rules, seeds: u64) -> Vec<Vec<Piece>> {
    let rules = rules.clone().with_settings(["preview=14"]).unwrap();
    (0..seeds).map(|seed| shown(&Game::new(&rules, seed))).collect()
}

fn play_any(game: &mut Game<'_>) {
    game.play(game.moves().into_iter().min_by_key(|chosen| chosen.placement().y()).unwrap()).unwrap();
}

#[test]
fn every_bag_has_each_piece_once_and_every_order_is_as_likely() {
    let mut counts = [[0; 7]; 14];
    for pieces in openings(&rules("guideline"), 7000) {
        for bag in pieces.chunks_exact(7) {
            assert!(Piece::ALL.iter().all(|piece| bag.contains(piece)), "{bag:?}");
        }
        counts.iter_mut().zip(pieces).for_each(|(counts, piece)| counts[piece as usize] += 1);
    }
    assert!(counts.as_flattened().iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    assert!(
        openings(&rules("sz randomizer=bag"), 20)
            .iter()
            .all(|p| p.chunks_exact(2).all(|bag| bag[0] != bag[1]))
    );
}

#[test]
fn the_nes_randomizer_follows_its_table_of_64ths() {
    use Piece::{I, J, L, O, S, T, Z};
    let mut counts = [[0.0; 7]; 7];
    for pair in openings(&rules("nes"), 40_000).iter().flat_map(|pieces| pieces.windows(2)) {
        counts[pair[0] as usize][pair[1] as usize] += 1.0;
    }
    for (previous, next) in Piece::ALL.into_iter().flat_map(|a| Piece::ALL.map(|b| (a, b))) {
        let expected = match (previous, next) {
            (O, O) | (S, S) => 4.0,
            _ if previous == next => 2.0,
            (T, Z) | (J, T) | (Z, J) | (L, T) | (I, S) => 12.0,
            _ => 10.0,
        };
        let row = counts[previous as usize];
        let measured = 64.0 * row[next as usize] / row.iter().sum::<f64>();
        assert!((measured - expected).abs() < 0.4, "{previous} then {next}: {measured}");
    }
}

#[test]
fn the_history_randomizer_opens_with_no_s_z_or_o_and_seldom_repeats() {
    let dealt = openings(&rules("classic randomizer=history"), 40_000);
    assert!(dealt.iter().all(|pieces| !matches!(pieces[0], Piece::S | Piece::Z | Piece::O)));
    let repeats =
        dealt.iter().flat_map(|pieces| pieces[4..].windows(2)).filter(|pair| pair[0] == pair[1]).count();
    assert!((repeats as f64 / 400_000.0 - 0.0244).abs() < 0.001, "{repeats}");
    assert_eq!(openings(&rules("sz randomizer=history"), 1)[0].len(), 15);
}

#[test]
fn the_bag_shows_what_is_to_come_after_the_preview() {
    let rules = rules("guideline");
    let game = Game::from_sequence(Position::new(&rules), "TIOSZJL".parse().unwrap());
    assert_eq!(Vec::from_iter(game.bag()), [Piece::L]);

    let mut game = Game::new(&rules, 3);
    let mut sizes = Vec::new();
    for _ in 0..9 {
        let bag = Vec::from_iter(game.bag());
        let next = game.moves()[0];
        game.play(next).unwrap();
        assert!(bag.contains(&game.preview().last().unwrap()));
        sizes.push(bag.len());
    }
    assert_eq!(sizes, [1, 7, 6, 5, 4, 3, 2, 1, 7]);
    assert_eq!(Game::new(&Rules::default(), 0).bag().count(), 0);
}

#[test]
fn a_fork_keeps_what_was_seen_and_finishes_the_same_bag() {
    let rules = rules("guideline preview=2");
    let mut game = Game::new(&rules, 5);
    game.play(*game.moves().last().unwrap()).unwrap();
    let mut futures: Vec<Vec<Piece>> = Vec::new();
    for seed in 0..20 {
        let mut fork = game.fork(seed);
        assert_eq!((shown(&fork), fork.held()), (shown(&game), game.held()));
        (0..2).for_each(|_| play_any(&mut fork));
        futures.push(fork.preview().collect());
    }
    let bag = Vec::from_iter(game.bag());
    assert!(futures.contains(&bag) && futures.contains(&vec![bag[1], bag[0]]));
    assert!(
        futures.iter().all(|future| future[0] != future[1] && future.iter().all(|piece| bag.contains(piece)))
    );
}
