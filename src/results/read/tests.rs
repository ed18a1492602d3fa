use std::io::Cursor;

use super::*;
use crate::engine::Totals;
use crate::results::write::RowEncoder;
use crate::results::{BotLabels, End, RunLabels};

const HEADER: &str = "bot,rules,seed,pieces,lines,score,end\n";
const CLEAN: &str = "bot,rules,seed,pieces,lines,score,end\n\
                     é,classic,0,3100,1234,12,top_out\n\
                     b,classic,1,50,12,0,piece_limit\n";

fn reader(bytes: impl Into<Vec<u8>>) -> Result<RowReader, InputError> {
    RowReader::new(Cursor::new(bytes.into()), Path::new("r.csv"))
}

fn rows(reader: &mut RowReader) -> Result<Vec<Row>, InputError> {
    std::iter::from_fn(|| reader.next_row().transpose()).collect()
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<(Vec<Labels>, Vec<Outcome>), InputError> {
    let mut reader = reader(bytes)?;
    let outcomes = rows(&mut reader)?.into_iter().map(|row| row.outcome).collect();
    Ok((reader.labels().to_vec(), outcomes))
}

fn written(name: &str, outcomes: &[Outcome]) -> Vec<u8> {
    let encoder = RowEncoder::new(&RunLabels {
        timed: false,
        has_nes_levels: false,
        bots: vec![BotLabels { name: name.into(), id: "b01".into(), side: None }],
        rules: "classic".into(),
        width: 10,
        height: 8,
        max_pieces: None,
        rules_id: "r02".into(),
        sequence_id: String::new(),
        board_id: "p03".into(),
        garbage_rate: 0.25.try_into().unwrap(),
    });
    let mut bytes = encoder.header();
    outcomes.iter().for_each(|outcome| encoder.encode(outcome, &mut bytes));
    bytes
}

fn outcome(end: End) -> Outcome {
    let totals = Totals {
        pieces: 1,
        lines: 2,
        score: 3,
        clears: [4, 5, 6, 7],
        attack: 8,
        peak_height: Some(9).into(),
        t_spins: Some(0).into(),
        garbage_cleared: Some(10).into(),
        ..Totals::UNKNOWN
    };
    Outcome { bot: 0, seed: u64::MAX, totals, end, detail: "-1, \"so\"".into(), result: None }
}

#[test]
fn what_a_run_writes_comes_back_unchanged() {
    let outcomes: Vec<_> = End::ALL.iter().copied().map(outcome).collect();
    for name in ["h,\"v2\"", "=1+1", "'quoted", "<b>", "#1", "NA", "테트리스", "\u{200b}pasted"] {
        let labels = Labels {
            side: None,
            bot: name.into(),
            bot_id: "b01".into(),
            rules: "classic".into(),
            rules_id: "r02".into(),
            sequence_id: String::new(),
            board_id: "p03".into(),
            garbage_rate: 0.25.try_into().unwrap(),
            width: Some(10),
            height: Some(8),
            max_pieces: Some(None),
        };
        assert_eq!(read(written(name, &outcomes)), Ok((vec![labels], outcomes.clone())));
    }
}

#[test]
fn files_as_spreadsheets_save_them_read_like_the_clean_one() {
    let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let each_line =
        |change: fn(&str) -> String| CLEAN.lines().map(|line| change(line) + "\n").collect::<String>();
    let saved: Vec<Vec<u8>> = vec![
        format!("\u{feff}{CLEAN}").into(),
        wide(&format!("\u{feff}{}", CLEAN.replace(',', "\t").replace('\n', "\r\n")), u16::to_le_bytes),
        wide(&format!("\u{feff}{CLEAN}"), u16::to_be_bytes),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.trim_end().into(),
        CLEAN.replace(',', ";").replace("1234", "1.234").replace("3100", "3.100").into(),
        CLEAN.replace("1234", "\"1,234\"").replace(",12,", ",12.0,").into(),
        CLEAN.replace(HEADER, &HEADER.to_uppercase()).replace("top_out", "Top Out").into(),
        CLEAN.replace('\n', "\n\n,,,\n  \n").into(),
        format!("sep=,\n\"My results; bot, seed\n\n{CLEAN}# a note\n```\n").into(),
        each_line(|line| format!("{},{line},", if line.starts_with("bot") { "" } else { "7" })).into(),
        each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(",")).into(),
        each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))).into(),
        CLEAN.replace(",end\n", ",end,notes\n").replace("top_out", "top_out,\"two\nlines\"").into(),
    ];
    let clean = read(CLEAN).unwrap();
    assert_eq!((clean.0[0].bot.as_str(), clean.1[0].totals.lines), ("é", 1234));
    for bytes in saved {
        assert_eq!(read(&*bytes).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_file_in_a_legacy_code_page_opens_with_one_warning() {
    let latin1: Vec<u8> = CLEAN.replace("b,classic", "è2,classic").chars().map(|c| c as u8).collect();
    let mut reader = reader(latin1).unwrap();
    assert_eq!(rows(&mut reader).unwrap()[0].outcome.totals.lines, 1234);
    assert_eq!(reader.labels()[0].bot, "\u{fffd}");
    let [warning] = &reader.warnings()[..] else { panic!("{:?}", reader.warnings()) };
    assert!(warning.to_string().starts_with("r.csv, line 2: "), "{warning}");
    assert!(warning.cause().ends_with("save it as UTF-8"), "{warning}");
}

#[test]
fn the_rest_of_a_row_settles_an_ambiguous_number() {
    let (_, outcomes) = read(HEADER.replace(',', ";") + "a;classic;0;10.000;3.998;0;piece_limit").unwrap();
    assert_eq!(outcomes[0].totals.pieces, 10_000);
}

#[test]
fn a_bad_row_is_named_by_its_line_whatever_the_line_ends() {
    for (row, cause) in [
        ("a,classic,0,1.234,0,0,top_out", "\"pieces\", \"1.234\" is ambiguous"),
        ("a,classic,1.23457E+11,1,0,0,top_out", "\"seed\", \"1.23457E+11\" has been rounded"),
        ("a,classic,0,1,234,0,0,top_out", "this row has 8"),
        ("a,classic,0,1", "this row has 4"),
        ("a,classic,0,1,,0,top_out", "\"lines\" has no value"),
        (",classic,0,1,0,0,top_out", "\"bot\" has no value"),
        ("a,classic,0,1,0,0,piece_limt", "did you mean \"piece_limit\""),
        ("a,classic,0,1,0,0,piece", "unknown end"),
        ("\"a,classic,0,1,0,0,top_out", "never closed"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let error = read(format!("title\n{CLEAN}\n{row}\n").replace('\n', line_end)).unwrap_err();
            assert!(
                error.to_string().starts_with("r.csv, line 6: ") && error.cause().contains(cause),
                "{error}"
            );
        }
    }
}

#[test]
fn a_file_that_is_no_results_csv_is_rejected_with_the_cause() {
    for (bytes, cause) in [
        (&b"\n\n"[..], "empty"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\x7fELF\0\0\0", "not a text file"),
        (b"a,b\n1,2\n", "found no header"),
        (b"title\nbot,seed,pieces,score\n", "line 2: the header has no column \"lines\" or \"end\""),
        (b"bot,seed,pieces,lines,Lines,score,end\n", "two columns are called \"lines\""),
        (b"bot,seed,pieces,lines,score,end,format\na,0,0,0,0,top_out,2\n", "upgrade"),
    ] {
        let error = read(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let endless = RowReader::new(std::io::repeat(b'x'), Path::new("r.csv"));
    assert!(endless.err().unwrap().cause().contains("limit"));
}

#[test]
fn a_last_row_cut_anywhere_is_ignored_or_read_whole() {
    let outcomes = [outcome(End::TopOut), outcome(End::Crash)];
    let (whole, start) = (written("h,\"v2\"", &outcomes), written("h,\"v2\"", &outcomes[..1]).len());
    for length in start + 2..whole.len() {
        let mut reader = reader(&whole[..length]).unwrap();
        let read: Vec<_> = rows(&mut reader).unwrap().into_iter().map(|row| row.outcome).collect();
        assert_eq!(read, outcomes[..if reader.cut_line() == Some(3) { 1 } else { 2 }], "cut at {length}");
        assert_eq!(reader.labels().len(), 1);
    }
}

#[test]
fn joined_files_are_sections_with_headers_of_their_own() {
    let joined = format!("{CLEAN}\u{feff}end;score;lines;pieces;seed;bot\ncrash;1;2;3;4;c\n");
    let rows = rows(&mut reader(joined).unwrap()).unwrap();
    assert_eq!(
        rows.iter().map(|row| (row.section, row.outcome.seed)).collect::<Vec<_>>(),
        [(0, 0), (0, 1), (1, 4)]
    );
}

#[test]
fn joining_files_does_not_change_the_name_of_a_bot() {
    let (labels, outcomes) = read(format!("{CLEAN}\u{feff}\"b\",classic,2,50,12,0,top_out\n\u{1a}")).unwrap();
    assert_eq!((labels.len(), outcomes.len()), (2, 3));
}

#[test]
fn each_row_gets_its_own_bot_in_any_order_of_rows() {
    let names = "aaabababcabcabccbaacb";
    let text: String = names.chars().map(|name| format!("{name},r,0,1,0,0,top_out\n")).collect();
    let (labels, outcomes) = read(format!("{HEADER}{text}")).unwrap();
    assert_eq!(labels.len(), 3);
    assert_eq!(outcomes.iter().map(|outcome| labels[outcome.bot].bot.as_str()).collect::<String>(), names);
}

#[test]
fn rows_above_the_header_get_a_warning_and_titles_do_not() {
    let sorted = format!("My results\na,r,0,5,1,0,top_out\na,r,1,5,1,0,top_out\n{CLEAN}");
    let warnings: Vec<_> = reader(sorted).unwrap().warnings().iter().map(ToString::to_string).collect();
    assert_eq!(
        warnings,
        ["r.csv, line 2: ignored 2 rows of results above the header; move the header to the top"]
    );
    assert_eq!(reader(format!("My results,,,,,,\n2026,12,25\n{CLEAN}")).unwrap().warnings(), []);
}

#[test]
fn a_quote_that_is_never_closed_stops_at_the_size_limit() {
    let endless = Cursor::new(format!("{CLEAN}\"a")).chain(std::io::repeat(b'\n'));
    let error = rows(&mut RowReader::new(endless, Path::new("r.csv")).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "r.csv, line 4: a quotation mark is never closed");
}

#[test]
fn an_unknown_end_is_a_cap_if_it_names_a_limit_and_else_a_loss() {
    let text = format!("{HEADER}a,r,0,1,0,0,score_limit\na,r,1,1,0,0,buried\n");
    let rows = rows(&mut reader(text).unwrap()).unwrap();
    let ends: Vec<_> =
        rows.iter().map(|row| (row.outcome.end.is_capped(), row.unknown_end.as_deref())).collect();
    assert_eq!(ends, [(true, Some("score_limit")), (false, Some("buried"))]);
}
