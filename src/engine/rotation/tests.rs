use super::Direction::{Anticlockwise, Clockwise};
use super::*;
use crate::engine::{Piece, Spin};

fn rotation(system: System) -> Rotation {
    Rotation { system, both_ways: true, spins: true, ..crate::engine::Rules::default().rotation() }
}

fn board(rows: &str) -> Board {
    Board::parse(&rows.replace('/', "\n"), 10, 20).unwrap()
}

fn falling(piece: Piece, state: u8, x: i8, y: i8) -> Falling {
    Falling { piece, state, x, y, spin: Spin::None }
}

fn turned(system: System, board: &Board, falling: Falling) -> Option<Placement> {
    let rotation = rotation(system);
    assert!(rotation.fits(board, falling));
    rotation.turn(board, falling, Clockwise).map(|turned| rotation.placement(turned))
}

#[test]
fn each_state_is_the_one_before_it_turned_clockwise() {
    for (name, system) in System::NAMES {
        for piece in Piece::ALL {
            let states = system.table().states(piece);
            for (state, next) in states.iter().zip(states.iter().cycle().skip(1)) {
                let cells = state.shape().cells.map(|(x, y)| (usize::from(y), usize::from(3 - x)));
                assert_eq!(state.shape().piece, piece, "{name}");
                assert_eq!(Placement::from_cells(cells).unwrap().shape, next.shape, "{name} {piece}");
            }
        }
    }
}

#[test]
fn every_piece_spawns_and_turns_in_place_on_every_board_with_the_fewest_hidden_rows() {
    for (name, system) in System::NAMES {
        let table = system.table();
        let states = Piece::ALL.into_iter().flat_map(|piece| table.states(piece));
        let top = states.map(|state| table.spawn.1 + state.corner.1 + state.shape().height as i8).max();
        assert_eq!(top, Some(system.least_hidden_rows() as i8), "{name}");
        let rotation = Rotation { hidden_rows: system.least_hidden_rows() as u8, ..rotation(system) };
        for (width, height) in Board::WIDTHS.flat_map(|width| [(width, 4), (width, 40)]) {
            let board = Board::new(width, height).unwrap();
            for piece in Piece::ALL {
                let spawned = rotation.spawn(&board, piece).expect(name);
                assert_eq!(spawned, rotation.at_spawn(&board, piece));
                let centred = rotation.shift(&board, spawned, 1).unwrap_or(spawned);
                assert!(rotation.turn(&board, centred, Clockwise).is_some(), "{name} {piece} {width}");
            }
        }
    }
}

#[test]
fn a_spawn_keeps_its_distance_from_the_top_and_moves_by_half_the_width_rounded_down() {
    for (width, height, x, y) in [(10, 20, 4, 19), (11, 8, 4, 7), (12, 40, 5, 39), (9, 20, 3, 19)] {
        let spawned = rotation(System::Srs).spawn(&Board::new(width, height).unwrap(), Piece::T);
        assert_eq!(spawned, Some(falling(Piece::T, 0, x, y)));
    }
}

#[test]
fn only_srs_tries_a_second_spawn() {
    let mut board = board("");
    board.fill(4, 19);
    assert_eq!(rotation(System::Srs).spawn(&board, Piece::T), Some(falling(Piece::T, 0, 4, 20)));
    assert_eq!(rotation(System::Nes).spawn(&board, Piece::T), None);
    board.fill(4, 20);
    assert_eq!(rotation(System::Srs).spawn(&board, Piece::T), None);
}

#[test]
fn an_i_kicks_by_the_first_free_test() {
    let board = board(&format!("...#.##...{}", "/..........".repeat(6)));
    let placement = turned(System::Srs, &board, falling(Piece::I, 0, 4, 5)).unwrap();
    assert_eq!(placement.cells(), [(3, 2), (3, 3), (3, 4), (3, 5)]);
}

#[test]
fn both_front_corners_make_a_full_t_spin_and_one_a_mini() {
    let slot = board("###......./##...#####/###.#####.");
    assert_eq!(turned(System::Srs, &slot, falling(Piece::T, 1, 3, 1)).unwrap().spin(), Spin::Full);
    let wall = board(".#########");
    assert_eq!(turned(System::Srs, &wall, falling(Piece::T, 0, 1, 1)).unwrap().spin(), Spin::Mini);
}

#[test]
fn a_one_way_system_rejects_the_other_turn() {
    let (rotation, board) = (Rotation { both_ways: false, ..rotation(System::Pivot) }, board(""));
    let spawned = rotation.spawn(&board, Piece::T).unwrap();
    assert_eq!(rotation.turn(&board, spawned, Anticlockwise), None);
}

#[test]
fn a_push_moves_away_from_the_side_that_collides_unless_both_do() {
    let against_the_wall = falling(Piece::I, 1, -2, 3);
    assert_eq!(turned(System::Push, &board(""), against_the_wall).unwrap().cells()[0], (0, 1));
    assert_eq!(turned(System::Push, &board(".#......../.#........"), against_the_wall), None);
}
