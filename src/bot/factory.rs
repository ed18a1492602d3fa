use std::fmt;
use std::sync::Arc;

use super::custom::GreedyBatch;
use super::{BatchBot, BatchFactory, Bot};
use crate::engine::{Random, Rules};
use crate::eval::Weights;

type Make = dyn Fn(&NewGame<'_>) -> Box<dyn Bot> + Send + Sync;

/// Makes a new bot for each game, on whichever thread plays it.
///
/// ```
/// use tetris_sim::{Bot, BotError, Factory, Move, Random, View};
///
/// struct Dice(Random);
///
/// impl Bot for Dice {
///     fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
///         Ok(*self.0.choose(&view.moves()).ok_or("no legal move")?)
///     }
/// }
///
/// let factory = Factory::new(|game| Dice(game.random())).identity("dice 1").memoryless();
/// ```
#[derive(Clone)]
pub struct Factory {
    make: Arc<Make>,
    pub(super) identity: Option<String>,
    pub(super) warnings: Vec<String>,
    memoryless: bool,
    greedy_weights: Option<Arc<Weights>>,
    batches: Option<BatchFactory>,
}

/// What a [`Factory`] is told about the game that its bot will play.
pub struct NewGame<'a> {
    rules: &'a Rules,
    seed: u64,
}

impl NewGame<'_> {
    /// The rules of the game.
    pub fn rules(&self) -> &Rules {
        self.rules
    }

    /// The start of the bot's own random stream. It follows from the game's seed, and drawing from
    /// it does not change the pieces.
    pub fn random(&self) -> Random {
        Random::new(self.seed)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }
}

impl Factory {
    /// A factory that calls `make` at the start of each game.
    pub fn new<B: Bot + 'static>(make: impl Fn(&NewGame<'_>) -> B + Send + Sync + 'static) -> Self {
        Self {
            make: Arc::new(move |game| Box::new(make(game))),
            identity: None,
            warnings: Vec::new(),
            memoryless: false,
            greedy_weights: None,
            batches: None,
        }
    }

    /// A factory for a bot that chooses the moves of many games in one call. Such a bot is
    /// [`memoryless`](Self::memoryless).
    ///
    /// A run calls `make` once per thread. Jobs that play one game at a time call it for each game, so
    /// share anything large, such as a model, in an [`Arc`].
    pub fn batched<B: BatchBot + 'static>(make: impl Fn(&Rules) -> B + Send + Sync + 'static) -> Self {
        let batches = BatchFactory::new(Arc::new(move |rules| Box::new(make(rules))));
        let singles = batches.clone();
        Self { batches: Some(batches), ..Self::new(move |game| singles.make_single(game.rules())) }
            .memoryless()
    }

    /// Sets the most games that a [`batched`](Self::batched) bot is asked about in one call. The default
    /// is 256, and 0 counts as 1. It has no effect on other bots.
    #[must_use]
    pub fn batch_size(mut self, games: usize) -> Self {
        if let Some(batches) = &mut self.batches {
            batches.size = games.max(1);
        }
        self
    }

    pub(crate) fn batches(&self) -> Option<&BatchFactory> {
        self.batches.as_ref()
    }

    /// Sets the text that the `bot_id` column is a fingerprint of, along with the bot's parameters.
    ///
    /// The default is the bot's name. Give something that changes whenever its play does, such as a
    /// version or `include_str!("main.rs")`. Results from before and after a change are then kept apart.
    #[must_use]
    pub fn identity(mut self, identity: impl Into<String>) -> Self {
        self.identity = Some(identity.into());
        self
    }

    /// Adds a warning for the command line to print before it plays.
    #[must_use]
    pub fn warning(mut self, warning: impl Into<String>) -> Self {
        self.warnings.push(warning.into());
        self
    }

    /// Declares that the bot's move depends only on what it sees, which lets `estimate` measure it.
    ///
    /// The move may depend on the board, the pieces shown, the hold, the bag, the combo and back-to-back
    /// state, and new random numbers. It may not depend on earlier turns, a clock, the level or the totals.
    /// One bot may then be asked about many games in turn. It can keep buffers and caches, as long as they
    /// never change a move.
    #[must_use]
    pub fn memoryless(mut self) -> Self {
        self.memoryless = true;
        self
    }

    pub(crate) fn is_memoryless(&self) -> bool {
        self.memoryless
    }

    /// Declares that the bot always plays [`view.best_move(&weights)`](crate::View::best_move), which
    /// implies [`memoryless`](Self::memoryless).
    ///
    /// Where the rules allow, a job may then play the bot's games without calling it, with one game in
    /// each SIMD lane. That is about three times as fast. If the weights have a
    /// [`batched`](crate::CustomFeature::batched) feature, a job may instead give it the boards of many games at once.
    #[must_use]
    pub fn greedy(mut self, weights: Weights) -> Self {
        let weights = Arc::new(weights);
        if self.batches.is_none() && weights.custom().any(|(feature, _)| feature.is_batched()) {
            let shared = Arc::clone(&weights);
            self.batches =
                Some(BatchFactory::new(Arc::new(move |_| Box::new(GreedyBatch(Arc::clone(&shared))))));
        }
        self.greedy_weights = Some(weights);
        self.memoryless()
    }

    pub(crate) fn greedy_weights(&self) -> Option<&Weights> {
        self.greedy_weights.as_deref()
    }

    /// The bot for the game with this seed.
    pub fn make(&self, rules: &Rules, seed: u64) -> Box<dyn Bot> {
        (self.make)(&NewGame { rules, seed })
    }
}

impl fmt::Debug for Factory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Factory").finish_non_exhaustive()
    }
}
