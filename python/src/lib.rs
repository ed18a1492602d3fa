//! `tetris_sim._native`: translates between Python and the library's public API.
//!
//! The Python half of the package has the keyword arguments, the docstrings of the jobs, and everything
//! that needs Gymnasium or pandas.

mod afterstates;
mod arguments;
mod arrays;
mod bots;
mod command;
mod env;
mod errors;
mod features;
mod game;
mod interpreter;
mod jobs;
mod moves;
mod rules;
mod states;
mod supervisor;
mod versus_env;

use pyo3::prelude::*;

/// The compiled part of tetris_sim. Import its classes from `tetris_sim`.
#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::afterstates::Afterstates;
    #[pymodule_export]
    use crate::command::main;
    #[pymodule_export]
    use crate::env::{KeyEnv, PlacementEnv};
    #[pymodule_export]
    use crate::features::{check_feature_name, features, weights};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::jobs::{
        compare::compare, estimate::estimate, play::dataset, play::run, play::versus, tune::tune,
    };
    #[pymodule_export]
    use crate::moves::{Clear, Move};
    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::states::States;
    #[pymodule_export]
    use crate::versus_env::VersusEnv;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const NO_PIECE: u8 = tetris_sim::batch::NO_PIECE;

    // Python aligns an object to 16 bytes. A board needs more, so a class must keep it behind a pointer.
    const _: () = assert!(
        align_of::<(Afterstates, KeyEnv, PlacementEnv, Game, Clear, Move, Rules, States, VersusEnv)>() <= 16
    );
}
