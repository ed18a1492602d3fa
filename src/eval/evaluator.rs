use super::kernel;
use super::simd::{Backend, Simd};
use super::{BoardsAfter, FeatureFailure, Features, Scored, Scores, Weights, scalar, scoring};
use crate::engine::{Piece, Placement, Position, TopOut};
use crate::input::{InputError, name};

/// The value of a piece that locks overlapping the stack, which has no features. It is below any
/// other, with room left to add to it.
const OVERLAP_VALUE: i32 = i32::MIN / 2;

/// Scores placements by [`Weights`], on the scalar back end or a SIMD one.
///
/// Every back end gives exactly the same answers. The default is the fastest that this CPU has, and
/// a bot gets the run's choice from [`View::evaluator`](crate::View::evaluator).
///
/// If a [`CustomFeature`](crate::CustomFeature) of the weights fails, the methods that score placements panic. In a
/// job, that is a crash of the bot.
///
/// ```
/// use tetris_sim::{Evaluator, Feature, Piece, Position, Rules, Weights};
///
/// let rules = Rules::default();
/// let weights = Weights::new([(Feature::LandingHeight, -1.0)])?;
/// let best = Evaluator::default().best(&Position::new(&rules), Piece::I, &weights).unwrap();
/// assert_eq!(best.cells(), [(0, 0), (1, 0), (2, 0), (3, 0)]);
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluator(Backend);

impl Evaluator {
    /// Each back end that this CPU can run, the fastest first and `scalar` last.
    pub fn available() -> impl Iterator<Item = Evaluator> {
        Backend::available().map(Evaluator)
    }

    /// The back end called `scalar`, `avx2`, `avx512` or `neon`. `auto` is the fastest, and `simd`
    /// the fastest that is not scalar.
    pub fn find(name: &str) -> Result<Evaluator, InputError> {
        let names = ["auto", "simd", "scalar", "avx2", "avx512", "neon"];
        let name = name::choose("back end", name, names.map(|name| (name, name)))?;
        let wanted = |found: &Evaluator| {
            name == "auto" || name == found.name() || name == "simd" && found.name() != "scalar"
        };
        Evaluator::available().find(wanted).ok_or_else(|| {
            let available: Vec<_> = Evaluator::available().map(Evaluator::name).collect();
            InputError::new(format!(
                "this CPU cannot run the {name} back end; it has {}",
                available.join(", ")
            ))
        })
    }

    /// The back end's name.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The legal placement of `piece` with the highest value, or `None` if there is none. Ties go
    /// to the first in the order of [`Position::placements`].
    ///
    /// Where the rules offer placements that top out, one is picked only if every placement tops out.
    #[inline(always)]
    pub fn best(self, position: &Position<'_>, piece: Piece, weights: &Weights) -> Option<Placement> {
        match self.kernel_for(position, weights) {
            Some(kernel) => kernel.best_drop(position, piece, &weights.kernel, None),
            None => self.best_one_by_one(position, piece, weights).map(|best| best.placement),
        }
    }

    /// The same as [`best`](Self::best), with its value, at a slightly higher cost.
    #[inline(always)]
    pub fn best_scored(self, position: &Position<'_>, piece: Piece, weights: &Weights) -> Option<Scored> {
        let Some(kernel) = self.kernel_for(position, weights) else {
            return self.best_one_by_one(position, piece, weights);
        };
        let mut value = 0;
        let placement = kernel.best_drop(position, piece, &weights.kernel, Some(&mut value))?;
        Some(Scored { placement, value })
    }

    /// Fills `scores` with every legal placement of `piece` and its value.
    #[inline(always)]
    pub fn score_all(self, position: &Position<'_>, piece: Piece, weights: &Weights, scores: &mut Scores) {
        match self.kernel_for(position, weights) {
            Some(kernel) => kernel.score_drops(position, piece, &weights.kernel, scores),
            None => {
                self.try_score_all(position, piece, weights, scores).unwrap_or_else(|failure| failure.raise())
            }
        }
    }

    /// The same as [`score_all`](Self::score_all), but returns the failure of a custom feature.
    #[inline(never)]
    pub(crate) fn try_score_all(
        self,
        position: &Position<'_>,
        piece: Piece,
        weights: &Weights,
        scores: &mut Scores,
    ) -> Result<(), FeatureFailure> {
        self.score_builtin(position, piece, weights, scores);
        if weights.has_custom() { self.add_custom_terms(position, weights, scores) } else { Ok(()) }
    }

    /// The same as [`score_all`](Self::score_all), but leaves out the custom features.
    pub(crate) fn score_builtin(
        self,
        position: &Position<'_>,
        piece: Piece,
        weights: &Weights,
        scores: &mut Scores,
    ) {
        match self.0.simd().filter(|_| kernel::can_score_drops(position) && weights.kernel.fit) {
            Some(kernel) => kernel.score_drops(position, piece, &weights.kernel, scores),
            None => self.score_one_by_one(position, piece, weights, scores),
        }
        if weights.has_scoring {
            scoring::add_terms(position, weights, scores);
        }
    }

    /// This is not inlined, because its boards need a large stack frame.
    #[inline(never)]
    fn add_custom_terms(
        self,
        position: &Position<'_>,
        weights: &Weights,
        scores: &mut Scores,
    ) -> Result<(), FeatureFailure> {
        let mut boards = BoardsAfter::default();
        boards.extend(self, position.board(), scores.placements());
        scores.change_values(|values| weights.add_custom_terms(self, &boards, values))
    }

    /// Every built-in feature of a placement, or `None` if it overlaps the stack or a wall.
    pub fn features(self, position: &Position<'_>, placement: Placement) -> Option<Features> {
        position.board().fits(placement).then(|| {
            let mut features = scalar::features(position.board(), placement);
            scoring::complete(&mut features, position, placement);
            features
        })
    }

    /// Runs `work`, compiled for this back end's CPU as far as it is inlined.
    #[inline(always)]
    pub(crate) fn compiled_for<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.compiled_for(work)
    }

    /// The kernel that gives each lane a board, unless this is the scalar back end.
    pub(super) fn batch_kernel(self) -> Option<&'static dyn kernel::batch::BatchBackend> {
        self.0.simd().map(Simd::batch_kernel)
    }

    #[inline(always)]
    fn kernel_for(self, position: &Position<'_>, weights: &Weights) -> Option<Simd> {
        self.0.simd().filter(|_| kernel::can_score_drops(position) && weights.is_kernel_only)
    }

    #[inline(never)]
    fn best_one_by_one(self, position: &Position<'_>, piece: Piece, weights: &Weights) -> Option<Scored> {
        let mut scores = Scores::new();
        self.try_score_all(position, piece, weights, &mut scores).unwrap_or_else(|failure| failure.raise());
        scores.best_surviving(position)
    }

    fn score_one_by_one(self, position: &Position<'_>, piece: Piece, weights: &Weights, scores: &mut Scores) {
        let placements = position.placements(piece);
        let board = position.board();
        scores.fill(&placements, |values| {
            self.0.score_list(board, &placements, weights, values);
            if position.rules().top_out() == TopOut::Overlap {
                let overlapping =
                    placements.iter().zip(values).filter(|(placement, _)| !board.fits(**placement));
                overlapping.for_each(|(_, value)| *value = OVERLAP_VALUE);
            }
        });
    }
}

impl Default for Evaluator {
    fn default() -> Self {
        Evaluator::available().next().expect("every CPU runs the scalar back end")
    }
}
