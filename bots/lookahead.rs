//! `lookahead`: expectimax over the next few pieces.
//!
//! Pieces in the preview are played as they will come, and the hold is tried at every turn. For a piece
//! that cannot be seen yet, it averages over those that may come. A line of play is worth the weighted
//! features of its last placement, plus what each earlier one earned as a move: its landing height, eroded
//! cells and lines.

use std::cmp::Reverse;

use crate::{
    Bot, BotError, Evaluator, Factory, Feature, InputError, Move, Params, Piece, Placement, Position, Scored,
    Scores, View, Weights,
};

const DEEPEST: u64 = 6;
/// Far below any sum of features, so that the chance of losing is weighed first.
const LOST: f64 = -1e13;

#[derive(Clone)]
struct Lookahead {
    weights: Weights,
    /// How many pieces a line of play has.
    depth: usize,
    /// How many of a piece's best placements are searched further.
    width: usize,
    /// The integer weight of half a row of landing height.
    half_row: f64,
    preview: Vec<Piece>,
    scores: Scores,
    /// The placements still to search, for each turn of the line.
    candidates: Vec<Vec<Scored>>,
}

/// What is known about the pieces at some turn of a line.
#[derive(Clone, Copy)]
struct Hand {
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
    /// Notes what the view shows, and returns the hand with and without a hold.
    fn hands(&mut self, view: &View<'_>) -> [Hand; 2] {
        self.preview.clear();
        self.preview.extend(view.preview());
        let hand = Hand { seen: 0, held: view.held(), bag: bits(view.bag()) };
        [hand, Hand { seen: usize::from(hand.held.is_none()), held: Some(view.piece()), ..hand }]
    }

    /// The value of a position whose next piece is still to be dealt, with `turns` pieces to place.
    fn deal(&mut self, eval: Evaluator, position: &Position<'_>, hand: Hand, turns: usize) -> f64 {
        if let Some(&piece) = self.preview.get(hand.seen) {
            return self.turn(eval, position, piece, Hand { seen: hand.seen + 1, ..hand }, turns);
        }
        let all = bits(position.rules().pieces().iter().copied());
        let possible = if hand.bag == 0 { all } else { hand.bag };
        let mut sum = 0.0;
        for piece in Piece::ALL.into_iter().filter(|&piece| possible >> piece as u8 & 1 == 1) {
            let left = hand.bag & !(1 << piece as u8);
            let bag = if left == 0 && hand.bag != 0 { all } else { left };
            sum += self.turn(eval, position, piece, Hand { bag, ..hand }, turns);
        }
        sum / f64::from(possible.count_ones())
    }

    /// The value of a turn with `piece` in hand: it is placed, or held for another.
    fn turn(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        piece: Piece,
        hand: Hand,
        turns: usize,
    ) -> f64 {
        let value_of = |best: Option<(Placement, f64)>| best.map_or(LOST * turns as f64, |(_, value)| value);
        let as_dealt = self.place(eval, position, piece, hand, turns);
        // A piece that cannot spawn cannot be held either.
        let may_hold =
            position.rules().has_hold() && (as_dealt.is_some() || position.rules().is_drop_movement());
        match hand.held.or(self.preview.get(hand.seen).copied()) {
            Some(other) if may_hold && hand.held != Some(piece) => {
                let hand =
                    Hand { seen: hand.seen + usize::from(hand.held.is_none()), held: Some(piece), ..hand };
                value_of(as_dealt).max(value_of(self.place(eval, position, other, hand, turns)))
            }
            _ => value_of(as_dealt),
        }
    }

    /// The best placement of `piece`, with its value. Ties go to the first.
    fn place(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        piece: Piece,
        hand: Hand,
        turns: usize,
    ) -> Option<(Placement, f64)> {
        if turns == 1 {
            let Scored { placement, value, .. } = eval.best_scored(position, piece, &self.weights)?;
            let lost = !position.rules().is_drop_movement() && after(position, placement).is_none();
            return Some((placement, if lost { LOST } else { value.into() }));
        }
        let mut candidates = std::mem::take(&mut self.candidates[turns - 1]);
        eval.score_all(position, piece, &self.weights, &mut self.scores);
        candidates.clear();
        candidates.extend(self.scores.iter());
        if candidates.len() > self.width {
            let loses =
                |placement| !position.rules().is_drop_movement() && after(position, placement).is_none();
            candidates.sort_by_cached_key(|scored| (loses(scored.placement), Reverse(scored.value)));
            candidates.truncate(self.width);
            candidates.sort_by_key(|scored| scored.placement);
        }
        let mut best: Option<(Placement, f64)> = None;
        for &Scored { placement, .. } in &candidates {
            let value = self.line(eval, position, placement, hand, turns);
            if best.is_none_or(|(_, best)| value > best) {
                best = Some((placement, value));
            }
        }
        self.candidates[turns - 1] = candidates;
        best
    }

    /// The value of the best line that starts with `placement`, and has at least one more.
    fn line(
        &mut self,
        eval: Evaluator,
        position: &Position<'_>,
        placement: Placement,
        hand: Hand,
        turns: usize,
    ) -> f64 {
        let mut next = *position;
        let Some(clear) = next.play(placement).ok().filter(|_| !next.is_topped_out()) else {
            return LOST * turns as f64;
        };
        let mut earned = self.half_row * (2 * placement.y() + placement.height() - 1) as f64;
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
            earned += f64::from(clear.lines) * per_line * self.weights.scale();
        }
        earned + self.deal(eval, &next, hand, turns - 1)
    }
}

/// The position after a placement, unless that loses.
fn after<'r>(position: &Position<'r>, placement: Placement) -> Option<Position<'r>> {
    let mut next = *position;
    (next.play(placement).is_ok() && !next.is_topped_out()).then_some(next)
}

impl Bot for Lookahead {
    fn choose(&mut self, view: &View<'_>) -> Result<Move, BotError> {
        if self.depth == 1 {
            return Ok(view.best_move(&self.weights).ok_or("no legal move")?);
        }
        let ([as_dealt, after_hold], eval) = (self.hands(view), view.evaluator());
        let plain = self.place(eval, view.position(), view.piece(), as_dealt, self.depth);
        let other = view.piece_after_hold().filter(|_| view.held() != Some(view.piece()));
        match other.and_then(|other| self.place(eval, view.position(), other, after_hold, self.depth)) {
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
            return Some(self.weights.value(&eval.features(view.position(), placement)?));
        }
        let hand = self.hands(view)[usize::from(candidate.holds())];
        Some(self.line(eval, view.position(), placement, hand, self.depth) / self.weights.scale())
    }
}

pub(super) fn factory(params: &mut Params) -> Result<Factory, InputError> {
    let depth = params.count("depth", 2, 1..=DEEPEST)? as usize;
    let width = Some(params.count("width", 0, 0..=1_000_000)? as usize).filter(|&width| width > 0);
    let base = Weights::find(&params.text("weights", "dt20"))?;
    let weights = params.weights(&base)?;
    let warnings = weights.warnings();
    let bot = Lookahead {
        half_row: weights.rounded(Feature::LandingHeight) * weights.scale() / 2.0,
        weights,
        depth,
        width: width.unwrap_or(usize::MAX),
        preview: Vec::new(),
        scores: Scores::new(),
        candidates: vec![Vec::new(); depth],
    };
    Ok(warnings.into_iter().fold(Factory::new(move |_| bot.clone()).memoryless(), Factory::warning))
}
