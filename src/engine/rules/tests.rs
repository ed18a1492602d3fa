use super::*;

fn find(spec: &str) -> Rules {
    Rules::find(spec).unwrap()
}

fn error(text: &str) -> String {
    Rules::parse("mine", text).unwrap_err().to_string()
}

#[test]
fn a_printed_preset_parses_back_to_the_same_rules() {
    for rules in Rules::presets() {
        assert_eq!(Rules::parse(rules.name(), &rules.to_toml()).as_ref(), Ok(&rules));
    }
    let odd = Rules::parse("odd", r#"description = "\"a\"\n\\ \u001b 테""#).unwrap();
    assert_eq!(Rules::parse("odd", &odd.to_toml()), Ok(odd));
}

#[test]
fn a_file_starts_from_its_base_wherever_that_is_written() {
    let rules = Rules::parse("mine", "Preview = 2\nBASE = 'Guideline'\nhold = false").unwrap();
    assert_eq!(rules.settings, find("guideline:preview=2,hold=none").settings);
}

#[test]
fn a_name_with_overrides_has_one_spelling_and_finds_the_same_rules_again() {
    let typed =
        ["Line-Scores = 1, 2, 3,5", "preview=3", "pieces=zs", "hold=true,preview=2", "line_limit=1,000"];
    let rules = Rules::default().with_settings(typed).unwrap();
    assert_eq!(rules.name(), "classic:pieces=SZ,preview=2,hold=once,line_limit=1000,line_scores=[1,2,3,5]");
    assert_eq!(find(rules.name()), rules);
    assert_eq!(find("nes:tap_rate=20").with_settings(["width=8"]).unwrap().name(), "nes:tap_rate=20,width=8");
}

#[test]
fn every_key_of_every_preset_can_be_set_by_its_printed_value() {
    for preset in Rules::presets() {
        let all: Vec<_> =
            keys::all().map(|key| format!("{}={}", key.name, (key.write)(&preset.settings))).collect();
        let rules = find("sz").with_settings(all.iter().map(String::as_str)).unwrap();
        assert_eq!((&rules.settings, &find(rules.name()).settings), (&preset.settings, &preset.settings));
    }
}

#[test]
fn a_bad_key_or_value_is_named_with_its_line() {
    for (text, message) in [
        ("width = 8\nprevue = 2", "line 2: unknown key \"prevue\"; did you mean \"preview\"?"),
        ("base = 'guidline'", "line 1: unknown rule set \"guidline\"; did you mean \"guideline\"?"),
        ("rotation = 'ars'", "line 1: unknown rotation \"ars\""),
        ("width = 17", "line 1: \"width\" takes whole numbers from 4 to 16"),
        ("line_limit = 0", "line 1: \"line_limit\" takes whole numbers from 1"),
        ("gravity = nan", "line 1: \"gravity\" takes a number from 0.001 to 60 (seconds per row)"),
        ("line_scores = [1, 2]", "line 1: \"line_scores\" must list 4 numbers, not 2"),
        ("combo_attack = []", "line 1: \"combo_attack\" must list from 1 to 64 numbers"),
        ("pieces = 'IOI'", "line 1: \"pieces\" has I twice"),
        ("attack = 3", "line 1: \"attack\" must be true or false"),
        ("[board]\nwidth = 8", "line 1: \"board\" is a table"),
        ("new_key = 1\nformat = 2", "line 2: its format is 2"),
    ] {
        assert!(error(text).starts_with(message), "{}", error(text));
    }
    let error = |setting| Rules::default().with_settings([setting]).unwrap_err().to_string();
    assert!(error("preview").starts_with("cannot set \"preview\": write it as key=value"));
    assert!(error("base=nes").starts_with("cannot set \"base=nes\": unknown key \"base\""));
}

#[test]
fn an_impossible_combination_names_both_keys() {
    for (text, message) in [
        ("pieces = 'SZ'\nrandomizer = 'nes'", "line 2: randomizer = \"nes\" cannot go with pieces = \"SZ\""),
        ("base = 'box'\nhold = 'once'", "line 2: hold = \"once\" cannot go with preview = 0"),
        ("base = 'nes'\nlock_delay = 1", "line 2: movement = \"timed\" cannot go with lock_delay = 1"),
        ("base = 'guideline'\nreaction_time = 18", "line 2: reaction_time = 18 cannot go with movement"),
        ("start_level = 16\nbase = 'guideline'", "line 1: start_level = 16 cannot go with max_level = 15"),
        (
            "base = 'guideline'\nstart_level = 0",
            "line 2: score_multiplier = \"level\" cannot go with start_level",
        ),
    ] {
        assert!(error(text).starts_with(message), "{}", error(text));
    }
    assert!(Rules::find("research:hold=once").is_err());
    assert!(Rules::find("research:hold=once,preview=1").is_ok());
}

#[test]
fn the_id_changes_only_with_settings_that_affect_a_bots_game() {
    for (a, b, alike) in [
        ("classic", "classic:gravity=0.1,rotation=srs,tap_rate=30,levels=rising,line_attack=[1,1,1,1]", true),
        ("classic", "classic:top_out=blocked_spawn,t_spins=true", true),
        ("research", "classic:preview=0,top_out=before_clear,line_scores=[1,2,3,4]", true),
        ("staged", "pivot:turns=both", true),
        ("guideline", "guideline:turns=both,lock_delay=1,hard_drop=false,gravity=nes", true),
        ("staged", "pivot", false),
        ("classic", "classic:width=9", false),
        ("nes", "nes:tap_rate=15", false),
        ("nes", "nes:gravity=0.1", false),
        ("guideline", "guideline:max_level=none", false),
        ("guideline", "guideline:t_spin_attack=[1,2,3]", false),
    ] {
        assert_eq!(find(a).id() == find(b).id(), alike, "{a} and {b}");
    }
}

#[test]
fn only_rules_that_need_nothing_more_take_the_fast_path() {
    let plain: Vec<_> = Rules::presets().filter(Rules::is_plain).map(|rules| rules.name).collect();
    assert_eq!(plain, ["classic", "research", "sz"]);
    assert!(find("classic:randomizer=bag,preview=5").is_plain());
    for setting in [
        "movement=reachable",
        "top_out=top_row_after_clear",
        "hold=once",
        "line_limit=40",
        "levels=rising",
        "score_multiplier=level",
        "back_to_back_factor=1.5",
        "combo_score=1",
        "perfect_clear_scores=[0,0,0,0,1]",
        "attack=true",
    ] {
        assert!(!find(&format!("classic:{setting}")).is_plain(), "{setting}");
    }
}

#[test]
fn a_preset_keeps_its_id_in_every_release() {
    let ids = [
        ("classic", "rcbf29ce484222325"),
        ("research", "r2014ed378fd37607"),
        ("sz", "r8f501171751ce2d2"),
        ("pivot", "r5b206e41354d4a1e"),
        ("staged", "r68ddeca55f9f224b"),
        ("six-piece", "rfb71b98a04fe7f23"),
        ("box", "r6725c3a123e18fb8"),
        ("push", "r025d1d95c31d8608"),
        ("guideline", "r66427ecc6537e3f2"),
        ("nes", "r41fbcf84365a9022"),
        ("sprint", "r7cc3d1a1406a5fb4"),
        ("cheese", "r7fa1a30698aea655"),
        ("ppt", "r6b4e8d438466d46e"),
        ("tetrio", "rbb0280f7806a733f"),
        ("jstris", "re64e6c742b08d504"),
        ("nes-tournament", "rf37a247ee1bca38f"),
    ];
    let now: Vec<_> = Rules::presets().map(|rules| (rules.name.clone(), rules.id())).collect();
    assert_eq!(now, ids.map(|(name, id)| (name.to_owned(), id.to_owned())));
}

#[test]
fn a_file_in_format_1_still_reads() {
    let frozen = Rules::parse("frozen", include_str!("../../../tests/data/formats/rules-1.toml")).unwrap();
    assert_eq!(frozen.settings, find("guideline").settings);
}

#[test]
fn the_manual_has_every_key_and_preset() {
    let manual = concat!(
        include_str!("../../../docs/reference/rules.md"),
        include_str!("../../../docs/reference/timed-play.md"),
        include_str!("../../../docs/reference/nes.md")
    );
    for name in keys::all().map(|key| key.name).chain(PRESETS.map(|(name, _)| name)) {
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}
