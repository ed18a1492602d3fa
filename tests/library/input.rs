//! Errors and warnings about input, as values that a program can inspect.

use std::error::Error as _;
use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;
use tetris_sim::{ErrorKind, Piece, Position, Registry, Rules, Sequence, WarningKind, Weights};

fn file(contents: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("input.txt");
    fs::write(&path, contents).unwrap();
    (folder, path)
}

#[test]
fn an_error_has_the_kind_of_its_cause() {
    for (contents, kind) in [
        ("hols = 1".to_owned(), ErrorKind::InvalidInput),
        ("format = 2".to_owned(), ErrorKind::NewerFormat),
        ("#".repeat(2 << 20), ErrorKind::TooLarge),
        (format!("a = {}", "[".repeat(40)), ErrorKind::TooLarge),
        ((0..300).map(|key| format!("key{key} = 1\n")).collect(), ErrorKind::TooLarge),
    ] {
        let (_folder, path) = file(contents);
        let spec = path.to_str().unwrap();
        assert_eq!(Weights::load(&path).unwrap_err().kind(), kind);
        assert_eq!(Rules::find(spec).unwrap_err().kind(), kind);
        assert_eq!(Registry::builtin().find(spec).unwrap_err().kind(), kind);
    }
}

#[test]
fn an_error_keeps_its_source() {
    let missing = Registry::builtin().find("lookahead:weights=missing.toml").unwrap_err();
    let source = missing.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!((missing.kind(), source.kind()), (ErrorKind::Io, io::ErrorKind::NotFound));
    assert!(Weights::parse("[weights").unwrap_err().source().is_some());
}

#[test]
fn every_loader_reports_invalid_text_once_with_its_file_and_line() {
    let rules = Rules::default();
    let with_comments = |text: &str| file([b"\n# caf\xe9\n# cr\xe8me\n", text.as_bytes()].concat());
    let files = ["holes = -1", "height = 6", "#.........", "IO"].map(with_comments);
    let [weights, rules_file, board, sequence] = files.each_ref().map(|(_, path)| path.as_path());

    let mut warnings = Registry::builtin().find(weights.to_str().unwrap()).unwrap().warnings();
    assert_eq!(Weights::load_with_warnings(weights, &mut warnings), Weights::parse("holes = -1"));
    assert_eq!(Rules::find_with_warnings(rules_file.to_str().unwrap(), &mut warnings).unwrap().height(), 6);
    assert!(Position::load(&rules, board, &mut warnings).unwrap().board().is_filled(0, 0));
    assert_eq!(Sequence::load(&rules, sequence, &mut warnings).unwrap().pieces(), [Piece::I, Piece::O]);

    let found: Vec<_> =
        warnings.iter().map(|warning| (warning.kind(), warning.file(), warning.line())).collect();
    let expected = [weights, weights, rules_file, board, sequence];
    assert_eq!(found, expected.map(|path| (WarningKind::InvalidText, Some(path), Some(2))));
    assert_eq!(Weights::load(weights).unwrap().warnings(), [warnings[0].to_string()]);
}

#[test]
fn utf16_with_a_byte_order_mark_reads_without_a_warning() {
    let utf16: Vec<u8> = "\u{feff}I O\r\nT".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (_folder, path) = file(utf16);
    let mut warnings = Vec::new();
    assert_eq!(Sequence::load(&Rules::default(), path, &mut warnings), "IOT".parse());
    assert_eq!(warnings, []);
}

#[test]
fn a_count_with_a_dot_for_thousands_is_rejected_in_a_rules_file() {
    assert_eq!(Rules::parse("mine", "\nline_limit = 10.000").unwrap_err().line(), Some(2));
}
