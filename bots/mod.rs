//! The built-in bots. Each bot's file uses only the public API, so it can be copied as a starting point.

mod beam;
mod cpu;
mod lookahead;
mod maxout;
mod random;
mod weighted;

use crate::input::file::is_path;
use crate::input::name;
use crate::{InputError, Params, Registry, Weights};

/// Name, description and weights. A name never changes its meaning.
const WEIGHTED: [(&str, &str, &str); 10] = [
    (
        "heuristic",
        "The default choice: scores every placement with the dt20 weights",
        include_str!("weights/dt20.toml"),
    ),
    ("dellacherie", "Six hand-tuned features (Dellacherie, 2003)", include_str!("weights/dellacherie.toml")),
    (
        "bcts",
        "Eight features, tuned by cross-entropy (Thiery and Scherrer, 2009)",
        include_str!("weights/bcts.toml"),
    ),
    ("dt10", "Nine features, tuned on 10x10 (Gabillon et al., 2013)", include_str!("weights/dt10.toml")),
    ("dt20", "Nine features, tuned for 10x20 (Gabillon et al., 2013)", include_str!("weights/dt20.toml")),
    (
        "el-tetris",
        "Dellacherie's features, tuned again (El-Ashi, 2011)",
        include_str!("weights/el-tetris.toml"),
    ),
    ("lee", "Height, lines, holes and bumpiness (Yiyuan Lee, 2013)", include_str!("weights/lee.toml")),
    ("survivor", "Our longest-lived one-piece bot, tuned for 10x20", include_str!("weights/survivor.toml")),
    (
        "digger",
        "Tuned to dig through garbage in the fewest pieces, under cheese",
        include_str!("weights/digger.toml"),
    ),
    ("scorer", "Tuned to score by tetrises, under nes-tournament", include_str!("weights/scorer.toml")),
];

impl Registry {
    /// The built-in bots, which `tetris-sim bots` lists.
    pub fn builtin() -> Registry {
        let mut registry = Registry::new(weighted::factory);
        for (name, description, weights) in WEIGHTED {
            registry
                .register(name, description, |params| weighted::factory(&Weights::parse(weights)?, params));
        }
        registry.register(
            "lookahead",
            "Searches the preview and hold, and averages over unseen pieces",
            lookahead::factory,
        );
        registry.register(
            "beam",
            "A beam search for guideline and versus: T-spins, back-to-back, combos and garbage",
            beam::factory,
        );
        registry.register(
            "beam2",
            "The same search for timed versus: it knows the cost of a move, delayed garbage and surge",
            beam::timed_factory,
        );
        registry.register(
            "maxout",
            "Plays NES Tetris for score: a short search over a network that it learned in self-play",
            maxout::factory,
        );
        registry.register("random", "Any legal move, each equally likely", |_| Ok(random::factory()));
        registry
    }
}

impl Weights {
    /// The weights of a built-in bot, such as `dellacherie` or `dt20`.
    pub fn builtin(name: &str) -> Result<Weights, InputError> {
        Weights::parse(name::choose("weights", name, WEIGHTED.map(|(name, _, text)| (name, text)))?)
    }

    /// The weights of a built-in bot by name, or else those of a weights file by path.
    pub fn find(name: &str) -> Result<Weights, InputError> {
        Weights::builtin(name)
            .or_else(|unknown| if is_path(name) { Weights::load(name) } else { Err(unknown) })
    }
}

impl Params {
    /// The same as [`Weights::find`], but a weights file may also name the registry's custom features.
    pub fn find_weights(&self, name: &str) -> Result<Weights, InputError> {
        Weights::builtin(name).or_else(|unknown| {
            if is_path(name) {
                Weights::load_with_custom(name.as_ref(), self.features())
            } else {
                Err(unknown)
            }
        })
    }
}
