//! The `tetris-sim` command.

fn main() -> std::process::ExitCode {
    tetris_sim::main(tetris_sim::Registry::builtin())
}
