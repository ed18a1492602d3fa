//! Files and values as people type, paste and save them. Nothing in them is dropped or changed in silence.

use crate::harness::Sandbox;

const BOARD: &str = "#.........\n##.###.###\n";

/// The board that `analyze` reads from `text`, as its ranking of the placements, and the warnings.
fn analyze(text: &str) -> (String, String) {
    let finished = Sandbox::new().write("b.txt", text).ok("analyze --board b.txt --piece T");
    (finished.stdout, finished.stderr)
}

#[test]
fn a_board_reads_the_same_in_every_notation() {
    let plain = analyze(BOARD);
    for text in [
        "#.........  <- the bot should not cover this\n##.###.###",
        "```\n#.........\n##.###.###\n```",
        "1000000000\n1101110111",
        "[[1 0 0 0 0 0 0 0 0 0]\n [1 1 0 1 1 1 0 1 1 1]]",
        "|#.........|\n|##.###.###|\n+----------+",
    ] {
        assert_eq!(analyze(text), plain, "{text}");
    }
}

#[test]
fn a_board_that_analyze_draws_can_be_read_again() {
    let report = Sandbox::new().write("b.txt", BOARD).ok("analyze --board b.txt --piece T --draw 1").stdout;
    let drawing = report.split("\n\n").find(|block| block.contains("0 1 2 3 4 5 6 7 8 9")).unwrap();
    assert_eq!(analyze(drawing), analyze("#TTT......\n##T###.###"), "{drawing}");
}

#[test]
fn another_notation_for_a_board_gets_an_error_that_shows_the_accepted_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("b.txt", "■□□□□□□□□□");
    sandbox.fails("perft --queue T --board b.txt", 2, "like ##..#");
    sandbox.fails("perft --queue T --board b.txt", 2, "like 11001");
}

#[test]
fn a_label_in_front_of_pieces_is_an_error() {
    for first_line in ["Next: T I", "Bag 1: tios"] {
        Sandbox::new().write("s.txt", format!("{first_line}\nSZ")).fails(
            "--bot lee --sequence s.txt",
            2,
            "s.txt, line 1: this line has a label and then pieces",
        );
    }
}

#[test]
fn a_solution_finder_pattern_is_an_error() {
    Sandbox::new().fails("perft --queue [SZ],[LJ]", 2, "solution-finder");
    Sandbox::new().ok("perft --queue S --set pieces=[SZ]");
}

#[test]
fn a_title_that_could_be_data_is_named_in_a_warning() {
    for (text, arguments) in [
        ("rrbbyyy...\n##.###.###", "perft --queue T --board f.txt"),
        ("Next T I\nSZ", "--bot lee --games 1 --out - --sequence f.txt"),
        ("Widht 8\nheight = 9", "rules f.txt"),
        ("Hols -4\nbumpiness = -1", "bots f.txt"),
        ("Depth 3\nbot = \"lookahead\"", "bots f.txt"),
    ] {
        let stderr = Sandbox::new().write("f.txt", text).ok(arguments).stderr;
        let warning = format!("warning: f.txt, line 1: ignored \"{}\"", text.lines().next().unwrap());
        assert_eq!(stderr.matches(&warning).count(), 1, "{arguments}: {stderr}");
    }
}

#[test]
fn weights_in_json_or_yaml_get_an_error_with_an_example_in_toml() {
    for text in [
        r#"{"holes": -4, "bumpiness": -1}"#,
        "{\n  \"weights\": {\n    \"holes\": -4\n  }\n}",
        "[-4, -1]",
        "{'holes': -4,\n 'bumpiness': -1}",
        "holes: -4\nbumpiness: -1",
        "---\nweights:\n  holes: -4",
        "weights: {holes: -4}",
    ] {
        let example = "weights files are TOML, as in these two lines: `[weights]` and `holes = -4`";
        Sandbox::new().write("w.txt", text).fails("--bot w.txt", 2, example);
    }
}

#[test]
fn a_well_known_name_for_a_feature_suggests_ours() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "total_height = -1");
    for bot in ["w.toml", "lee:total_height=-1"] {
        sandbox.fails(&format!("--bot {bot}"), 2, "did you mean \"aggregate_height\"?");
    }
}

#[test]
fn a_typed_file_in_a_legacy_code_page_opens_with_one_warning() {
    for (text, arguments) in [
        ("holes = -1", "--bot f.txt --games 1 --out -"),
        ("holes = -1", "bots lookahead:weights=f.txt"),
        ("bot = \"lee\"", "bots f.txt"),
        ("height = 6", "rules f.txt"),
        ("height = 6", "--bot lee --rules f.txt --games 1 --out -"),
        (BOARD, "perft --queue T --board f.txt"),
        ("IOT", "--bot lee --games 1 --out - --sequence f.txt"),
    ] {
        let stderr = Sandbox::new()
            .write("f.txt", [b"# caf\xe9\n# cr\xe8me\n", text.as_bytes()].concat())
            .ok(arguments)
            .stderr;
        assert_eq!(stderr.matches("save it as UTF-8").count(), 1, "{arguments}: {stderr}");
        assert!(stderr.contains("warning: f.txt, line 1: "), "{arguments}: {stderr}");
    }
}
