use crate::harness::Sandbox;

#[cfg(unix)]
#[test]
fn bash_completes_subcommands_flags_bots_rule_sets_and_files() {
    let sandbox = Sandbox::new();
    sandbox.write("script.bash", sandbox.ok("completions bash").stdout).write("board.txt", "");
    for (typed, offered) in [
        ("ver", "versus"),
        ("--bot dt", "dt10 dt20"),
        ("versus --until", "--until-decided"),
        ("check-bot --rules gui", "guideline"),
        ("bots surv", "survivor"),
        ("tune --objective s", "survival score"),
        ("analyze --board b", "board.txt"),
    ] {
        let press_tab = format!(
            r#"source script.bash; COMP_WORDS=(tetris-sim {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _tetris__sim tetris-sim "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let mut bash = std::process::Command::new("bash");
        let output = bash.args(["-c", &press_tab]).current_dir(sandbox.path("")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{typed}");
    }
}

#[test]
fn zsh_and_fish_offer_files_beside_the_names_of_bots_and_rule_sets() {
    let sandbox = Sandbox::new();
    let [zsh, fish] = ["zsh", "fish"].map(|shell| sandbox.ok(&format!("completions {shell}")).stdout);
    for first in ["heuristic", "classic"] {
        assert!(zsh.contains(&format!("{{compadd {first} ")) && !zsh.contains(&format!(":({first} ")));
        assert!(fish.contains(&format!("-F -a \"{first}")) && !fish.contains(&format!("-f -a \"{first}")));
    }
}

#[test]
fn other_shells_get_a_script_and_an_unknown_one_gets_the_choices() {
    let sandbox = Sandbox::new();
    for shell in ["PowerShell", "elvish"] {
        assert!(sandbox.ok(&format!("completions {shell}")).stdout.contains("--until-decided"));
    }
    sandbox.fails("completions csh", 2, "bash, elvish, fish, powershell, zsh");
}
