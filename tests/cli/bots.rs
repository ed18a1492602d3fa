use crate::harness::Sandbox;

#[test]
fn the_listings_fit_80_columns() {
    for command in ["bots", "rules"] {
        let listing = Sandbox::new().ok(command).stdout;
        assert!(listing.lines().all(|line| line.chars().count() <= 80), "{listing}");
    }
}

#[test]
fn any_bot_is_printed_as_a_file_that_is_the_same_bot() {
    let sandbox = Sandbox::new();
    let id = |bot: &str| sandbox.json(&format!("analyze --piece O --bot {bot} --json"))["bot_id"].clone();
    for spec in
        ["lee:holes=-2", "random", "lookahead:depth=1,weights=dt10,holes=-1", "beam:nodes=50,holes=-2"]
    {
        let file = sandbox.ok(&format!("bots {spec}")).stdout;
        sandbox.write("mine.toml", &file);
        assert_eq!(id("mine.toml"), id(spec), "{file}");
        assert_eq!(sandbox.ok("bots mine.toml").stdout, file);
    }
}

#[test]
fn a_bot_with_many_parameters_shows_one_per_line() {
    let file = Sandbox::new().ok("bots beam").stdout;
    assert!(file.lines().count() > 30 && file.lines().all(|line| line.len() < 40), "{file}");
}

#[test]
fn a_file_without_its_extension_and_a_program_without_its_prefix_get_the_spec_that_was_meant() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "holes = -1").write("bot.py", "import json");
    sandbox.fails("--bot mine", 2, "write --bot mine.toml");
    sandbox.fails("--bot bot.py", 2, "write tbp: before");
}
