//! The rule sets with a goal, in each subcommand that plays a game.

use crate::harness::{Sandbox, rows};

#[test]
fn a_game_that_reaches_its_goal_says_so_in_its_row_its_replay_and_its_record() {
    let sandbox = Sandbox::new();
    for (rules, column, target) in [("sprint", "lines", 40), ("cheese", "garbage_cleared", 100)] {
        sandbox.ok(&format!(
            "--bot dt20 --bot random --rules {rules} --games 1 --out a.csv --record a.moves --force"
        ));
        let [finished, lost] = &rows(&sandbox.read("a.csv"))[..] else { panic!() };
        assert_eq!([&finished["end"], &lost["end"]], ["goal", "top_out"]);
        assert!((target..target + 4).contains(&finished[column].parse().unwrap()));
        for file in ["a.csv", "a.moves"] {
            let replayed = sandbox.ok(&format!("replay {file} --seed 0")).stdout;
            let to_go = target - lost[column].parse::<u64>().unwrap();
            assert!(
                replayed.contains(", goal\n") && replayed.contains(&format!("{to_go} to go")),
                "{replayed}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn watch_counts_down_to_the_goal() {
    let mut terminal =
        Sandbox::new().terminal("watch --bot dt20 --rules cheese --set goal_garbage=12 --from 0");
    terminal.shows("To go 12").keys("]").shows("To go 0").shows("goal").keys("q").ends(0);
}

#[cfg(unix)]
#[test]
fn people_are_ranked_by_fewest_pieces_and_behind_them_those_who_did_not_finish() {
    use crate::terminal::{LEFT, RIGHT};

    let sandbox = Sandbox::new();
    let play = "play --players 1 --rules sprint --width 4 --height 4 --set gravity=60,pieces=O,goal_lines=2";
    let side_by_side = format!("{LEFT} {RIGHT} ");
    for (keys, name, result) in [("   ", "Lost", "2 to go"), (&side_by_side, "Fast", "took 2 pieces")] {
        let mut terminal = sandbox.terminal(play);
        terminal.shows("To go 2").keys(keys).shows("Game over").keys("\r").shows(result);
        terminal.keys(&format!("{name}\r")).shows(&format!("> 1 {name}")).keys("q").ends(0);
    }
    let scores = &sandbox.json("scores --json")["rankings"][0]["scores"];
    assert_eq!([&scores[0]["to_go"], &scores[1]["to_go"]], [0, 2]);
}

#[cfg(unix)]
#[test]
fn of_two_people_the_first_to_reach_the_goal_wins() {
    let play = "play --players 2 --rules sprint --width 4 --set gravity=60,pieces=I,goal_lines=1";
    let sandbox = Sandbox::new();
    let mut terminal = sandbox.terminal(play);
    terminal
        .shows("To go 1")
        .keys("\r")
        .shows("Finished")
        .keys(" ")
        .shows("Right player wins")
        .keys("q")
        .ends(0);
}
