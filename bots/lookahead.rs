//! `lookahead`: expectimax over the next few pieces.
//!
//! Pieces in the preview are played in their order, and the hold is tried at every turn. For a piece that
//! is not visible yet, it averages over the pieces that may come. The value of a sequence of moves is the
//! weighted features of its last placement, plus the move features of each earlier one: landing height,
//! eroded cells and lines cleared.

use std::cmp::Reverse;

use crate::{
    Bot, BotError, Evaluator, Factory, Feature, InputError, Move, Params, Piece, Placement, Position, Scored,
    Scores, View, Weights,
};

const MAX_DEPTH: u64 = 6;
/// Far below any sum of features, so that the chance of losing matters more than anything else.
const LOST: f64 = -1e13;

#[derive(Clone)]
struct Lookahead {
    weights: Weights,
    /// The number of pieces in each sequence.
    depth: usize,
    /// How many of a piece's best placements are searched further.
    width: usize,
    /// The integer weight of half a row of landing height.
    half_row: f64,
    preview: Vec<Piece>,
    scores: Scores,
    /// The placements still to search, for each turn of the sequence.
    candidates: Vec<Vec<Scored>>,
}

/// What is known about the coming pieces at one turn of a sequence.
#[derive(Clone, Copy)]
struct KnownPieces {
    /// How much of the preview has been used.
    seen: usize,
    held: Option<Piece>,
    /// A bit for each piece left in the bag, or 0 if pieces come from no bag.
    bag: u8,
}

fn bits(pieces: impl Iterator<Item = Piece>) -> u8 {
    pieces.fold(0, |bits, piece| bits | 1 << piece as u8)
}

impl Lookahead {
    /// Stores the preview, and returns the known pieces without a hold and after one.
    fn start(&mut self, view: &View<'_>) -> [KnownPieces; 2] {
        self.preview.clear();
        self.preview.extend(view.preview());
        let known = KnownPieces { seen: 0, held: view.held(), bag: bits(view.bag()) };
        [known, KnownPieces { seen: usize::from(known.held.is_none()), held: Some(view.piece()), ..known }]
    }

    /// The value of a position whose next piece is still to be dealt, with `turns` pieces to place.
    fn expected_value(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        known: KnownPieces,
        turns: usize,
    ) -> f64 {
        if let Some(&piece) = self.preview.get(known.seen) {
            return self.value_of_turn(
                eval,
                position,
                piece,
                KnownPieces { seen: known.seen + 1, ..known },
                turns,
            );
        }
        let all = bits(position.rules().pieces().iter().copied());
        let possible = if known.bag == 0 { all } else { known.bag };
        let mut sum = 0.0;
        for piece in Piece::ALL.into_iter().filter(|&piece| possible >> piece as u8 & 1 == 1) {
            let left = known.bag & !(1 << piece as u8);
            let bag = if left == 0 && known.bag != 0 { all } else { left };
            sum += self.value_of_turn(eval, position, piece, KnownPieces { bag, ..known }, turns);
        }
        sum / f64::from(possible.count_ones())
    }

    /// The value of a turn whose current piece is `piece`. It is either placed or held.
    fn value_of_turn(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        piece: Piece,
        known: KnownPieces,
        turns: usize,
    ) -> f64 {
        let value_of = |best: Option<(Placement, f64)>| best.map_or(LOST * turns as f64, |(_, value)| value);
        let without_hold = self.best_placement(eval, position, piece, known, turns);
        // A piece that cannot spawn cannot be held either.
        let may_hold =
            position.rules().has_hold() && (without_hold.is_some() || position.rules().is_drop_movement());
        match known.held.or(self.preview.get(known.seen).copied()) {
            Some(other) if may_hold && known.held != Some(piece) => {
                let known = KnownPieces {
                    seen: known.seen + usize::from(known.held.is_none()),
                    held: Some(piece),
                    ..known
                };
                value_of(without_hold).max(value_of(self.best_placement(eval, position, other, known, turns)))
            }
            _ => value_of(without_hold),
        }
    }

    /// The best placement of `piece`, with its value. Ties go to the first.
    fn best_placement(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        piece: Piece,
        known: KnownPieces,
        turns: usize,
    ) -> Option<(Placement, f64)> {
        if turns == 1 {
            let Scored { placement, value, .. } = eval.best_scored(position, piece, &self.weights)?;
            return Some((placement, if loses(position, placement) { LOST } else { value.into() }));
        }
        let mut candidates = std::mem::take(&mut self.candidates[turns - 1]);
        eval.score_all(position, piece, &self.weights, &mut self.scores);
        candidates.clear();
        candidates.extend(self.scores.iter());
        if candidates.len() > self.width {
            candidates
                .sort_by_cached_key(|scored| (loses(position, scored.placement), Reverse(scored.value)));
            candidates.truncate(self.width);
            candidates.sort_by_key(|scored| scored.placement);
        }
        let mut best: Option<(Placement, f64)> = None;
        for &Scored { placement, .. } in &candidates {
            let value = self.value_after(eval, position, placement, known, turns);
            if best.is_none_or(|(_, best)| value > best) {
                best = Some((placement, value));
            }
        }
        self.candidates[turns - 1] = candidates;
        best
    }

    /// The value of the best sequence that starts with `placement`. `turns` is at least 2.
    fn value_after(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        placement: Placement,
        known: KnownPieces,
        turns: usize,
    ) -> f64 {
        let mut next = *position;
        let clear = match next.play(placement) {
            Ok(clear) if !next.is_topped_out() => clear,
            _ => return LOST * turns as f64,
        };
        let mut reward = self.half_row * (2 * placement.y() + placement.height() - 1) as f64;
        if clear.lines > 0 {
            let board = position.board();
            let cells = placement.cells();
            let is_full = |y| {
                board.row(y).count_ones() as usize + cells.iter().filter(|cell| cell.1 == y).count()
                    == board.width()
            };
            let eroded = cells.iter().filter(|&&(_, y)| is_full(y)).count() as f64;
            let per_line = self.weights.rounded(Feature::LinesCleared)
                + eroded * self.weights.rounded(Feature::ErodedCells);
            reward += f64::from(clear.lines) * per_line * self.weights.scale();
        }
        reward + self.expected_value(eval, &next, known, turns - 1)
    }
}

/// Whether a legal placement tops out. A drop that would is never offered.
#[inline]
fn loses(position: &Position<'_>, placement: Placement) -> bool {
    if position.rules().is_drop_movement() {
        return false;
    }
    let mut next = *position;
    next.play(placement).is_err() || next.is_topped_out()
}

impl Bot for Lookahead {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        if self.depth == 1 {
            return view.try_best_move(&self.weights);
        }
        let ([without_hold, after_hold], eval) = (self.start(view), view.evaluator());
        let plain = self.best_placement(eval, view.position(), view.piece(), without_hold, self.depth);
        let other = if view.held() == Some(view.piece()) { None } else { view.piece_after_hold() };
        match other
            .and_then(|other| self.best_placement(eval, view.position(), other, after_hold, self.depth))
        {
            Some((placement, value)) if plain.is_none_or(|(_, to_beat)| value > to_beat) => {
                Ok(Move::after_hold(placement))
            }
            _ => Ok(plain.ok_or("no legal move")?.0.into()),
        }
    }

    fn weights(&self) -> Option<&Weights> {
        Some(&self.weights)
    }

    fn value(&mut self, view: &View<'_>, candidate: Move) -> Option<f64> {
        let (eval, placement) = (view.evaluator(), candidate.placement());
        if self.depth == 1 {
            return view.value(&self.weights, placement);
        }
        let known = self.start(view)[usize::from(candidate.holds())];
        Some(self.value_after(eval, view.position(), placement, known, self.depth) / self.weights.scale())
    }
}

pub(super) fn factory(params: &mut Params) -> Result<Factory, InputError> {
    let depth = params.count("depth", 2, 1..=MAX_DEPTH)? as usize;
    let width = params.count("width", 0, 0..=1_000_000)? as usize;
    let name = params.text("weights", "dt20");
    let base = params.find_weights(&name)?;
    let weights = params.weights(&base)?;
    let warnings = weights.warnings();
    let bot = Lookahead {
        half_row: weights.rounded(Feature::LandingHeight) * weights.scale() / 2.0,
        weights,
        depth,
        width: if width == 0 { usize::MAX } else { width },
        preview: Vec::new(),
        scores: Scores::new(),
        candidates: vec![Vec::new(); depth],
    };
    Ok(warnings.into_iter().fold(Factory::new(move |_| bot.clone()).memoryless(), Factory::warning))
}
