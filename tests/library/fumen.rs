//! Reading a board from a fumen, against the pages that the npm package tetris-fumen decodes.

use tetris_sim::{Board, InputWarning, Position, Rules};

use crate::setup::rules;

/// One grey row with its hole on the right.
const ONE_ROW: &str = "v115@bhI8KeAgH";

fn find(rules: &Rules, spec: &str, page: Option<usize>) -> (Result<String, String>, Vec<String>) {
    let mut warnings = Vec::<InputWarning>::new();
    let found = Position::find(rules, spec, page, &mut warnings);
    let found = found.map(|position| position.board().to_string()).map_err(|error| error.to_string());
    (found, warnings.iter().map(ToString::to_string).collect())
}

/// `scripts/fumen_vectors.js` writes the vectors. `FUMEN_VECTORS` may name a file with more of them.
#[test]
fn every_page_has_the_field_that_tetris_fumen_gives_it() {
    let vectors = match std::env::var_os("FUMEN_VECTORS") {
        Some(path) => std::fs::read_to_string(path).unwrap(),
        None => include_str!("../data/fumens.txt").to_owned(),
    };
    let rules = rules("guideline");
    for line in vectors.lines() {
        let (fumen, pages) = line.split_once(' ').unwrap();
        for (page, rows) in (1..).zip(pages.split(' ')) {
            let mut rows: Vec<u16> =
                rows.split(',').map(|row| u16::from_str_radix(row, 16).unwrap()).collect();
            let found = Position::parse_page(&rules, fumen, page);
            let board = *found.unwrap_or_else(|error| panic!("page {page} of {fumen}: {error}")).board();
            rows.resize(40, 0);
            assert_eq!((0..40).map(|y| board.row(y)).collect::<Vec<_>>(), rows, "page {page} of {fumen}");
        }
        let count = pages.split(' ').count();
        let error = Position::parse_page(&rules, fumen, count + 1).unwrap_err();
        assert!(error.cause().contains(&format!("has {count} page")), "{fumen}: {error}");
    }
}

#[test]
fn a_fumen_is_read_as_people_paste_it() {
    for text in [
        ONE_ROW,
        " v115@bhI8?KeAgH\r\n",
        "v115@bhI8\nKeAgH",
        "V115@bhI8KeAgH",
        "https://fumen.zui.jp/?v115@bhI8KeAgH",
        "https://harddrop.com/fumen/?m115@bhI8KeAgH#english.js",
        "https://knewjade.github.io/fumen-for-mobile/#?d=v115@bhI8KeAgH&lng=en",
        "https://example.com/?d=d115%40bhI8%3FKeAgH",
        "My opener: <https://fumen.zui.jp/?v115@bhI8KeAgH>",
        "[the board](https://fumen.zui.jp/?v115@bhI8KeAgH).",
        "```\nv115@bhI8KeAgH\n```",
        "\"v115@bhI8KeAgH\"",
    ] {
        assert_eq!(find(&Rules::default(), text, None), (Ok("#########.\n".to_owned()), vec![]), "{text}");
        assert_eq!(Board::parse(text, 10, 20).unwrap().to_string(), "#########.\n");
    }
}

#[test]
fn rows_are_preferred_to_a_fumen_in_their_note() {
    let board = Board::parse(&format!("##........ <- from {ONE_ROW}"), 10, 20).unwrap();
    assert_eq!(board.to_string(), "##........\n");
}

#[test]
fn a_page_or_a_piece_that_is_left_out_gets_a_warning() {
    let rules = Rules::default();
    let (first, warnings) = find(&rules, "v115@vhBVQJAAA", None);
    assert!(first.unwrap().is_empty() && warnings[0].contains("has 2 pages"), "{warnings:?}");
    assert_eq!(find(&rules, "v115@vhBVQJAAA", Some(2)), (Ok("....#.....\n...###....\n".to_owned()), vec![]));
    assert!(find(&rules, "v115@vhAVQJ", None).1[0].contains("has not locked"));
}

#[test]
fn a_fumen_that_cannot_be_the_board_says_why() {
    for (spec, text, page, cause) in [
        ("classic", "v115@", None, "is cut short"),
        ("classic", "v115@bhI8KeAg", None, "is cut short"),
        ("classic", "v115@bhI8Ke!AgH", None, "cannot contain \"!\""),
        ("classic", "v115@bhI8KeAgH my notes", None, "with no text after it"),
        ("classic", "v105@bhI8KeAgH", None, "version 105"),
        ("classic", "v115@bhI8KeAgH v115@vhAAgH", None, "more than one fumen"),
        ("classic", ONE_ROW, Some(0), "there is no page 0"),
        ("classic", "v115@bhJ8JeAgH", None, "row 0 from the floor is full"),
        ("classic", "https://tinyurl.com/abc", None, "links are never opened"),
        ("classic width=12", ONE_ROW, None, "10 columns wide"),
        ("classic width=6", ONE_ROW, None, "cells to the right of the board"),
        ("classic height=4", "v115@zgA86eAgH", None, "the stack is 5 rows high"),
    ] {
        let error = find(&rules(spec), text, page).0.unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    let error = Position::parse_page(&Rules::default(), "#.........", 2).unwrap_err();
    assert!(error.cause().contains("only a fumen has pages"));
}
