//! The games of self-play. Each move gives one example to learn from.

use tetris_sim::{Piece, Position, Random, Rules};

use crate::inputs::Inputs;
use crate::search::{self, Search};
use crate::stack::Stack;
use crate::stage::{SPEEDS, Stage};

/// The share of moves that are chosen for the wrong next piece, so that the network also sees worse boards.
const MISTAKE_RATE: f64 = 0.04;
/// The share of games that start from 0 lines. The others start anywhere, since few games get to the end.
const WHOLE_GAME_RATE: f64 = 0.3;
const SHORT_GAME_RATE: f64 = 0.3;
const REACTION_RATE: f64 = 0.27;

/// The rules at each speed, without and with a reaction time.
pub struct RuleSets([[Rules; 2]; SPEEDS.len()]);

impl RuleSets {
    pub fn new() -> Self {
        let rules = |level, frames| {
            let spec = format!("nes-tournament:start_level={level},reaction_time={frames}");
            Rules::find(&spec).expect("these are valid rules")
        };
        Self(SPEEDS.map(|(_, level)| [0, 18].map(|frames| rules(level, frames))))
    }

    pub fn at(&self, stage: Stage) -> &Rules {
        &self.0[stage.speed()][usize::from(stage.reacts)]
    }
}

/// What one more piece of search says that a board is worth, if `piece` comes first.
pub struct Example {
    pub inputs: Inputs,
    pub stage: Stage,
    pub piece: Piece,
    pub value: f32,
}

pub struct Game<'r> {
    rules: &'r RuleSets,
    position: Position<'r>,
    stage: Stage,
    piece: Piece,
}

impl<'r> Game<'r> {
    pub fn new(rules: &'r RuleSets, random: &mut Random) -> Self {
        let (is_short, reacts) = (random.fraction() < SHORT_GAME_RATE, random.fraction() < REACTION_RATE);
        let mut stage = Stage { lines: 0, is_short, reacts };
        if random.fraction() >= WHOLE_GAME_RATE {
            stage.lines = random.below(stage.end().min(SPEEDS[3].0).into()) as u16;
        }
        let piece = any_piece(random);
        Self { rules, position: Position::new(rules.at(stage)), stage, piece }
    }

    /// Plays one piece, and starts a new game if this one ends.
    pub fn step(&mut self, search: &Search<'_>, random: &mut Random) -> Example {
        let Self { position, stage, piece, .. } = *self;
        let mut candidates = search.candidates(&position, stage, (piece, None), 1);
        let value = if !stage.reacts {
            search.expected(&position, stage, piece, &candidates)
        } else if let Some(plan) = search.plan(&position, piece, &candidates) {
            let adjustments = position.adjustments(plan.placement).expect("the plan is legal");
            candidates.retain(|candidate| adjustments.contains(&candidate.placement));
            plan.value
        } else {
            0.0
        };

        let next = draw(&search.chances[piece as usize], random);
        let assumed = if random.fraction() < MISTAKE_RATE { any_piece(random) } else { next };
        if search::best(candidates.iter(), assumed).and_then(|best| self.play(best, next)).is_none() {
            *self = Self::new(self.rules, random);
        }
        Example { inputs: Inputs::of(&Stack::of(position.board()), stage), stage, piece, value }
    }

    /// `None` if the move ends the game.
    fn play(&mut self, chosen: &search::Candidate, next: Piece) -> Option<()> {
        let (stage, _) = self.stage.after(chosen.lines?);
        self.position.play(chosen.placement).ok()?;
        if stage.speed() != self.stage.speed() {
            self.position = Position::with_board(self.rules.at(stage), *self.position.board()).ok()?;
        }
        (self.stage, self.piece) = (stage, next);
        (!stage.is_over()).then_some(())
    }
}

fn any_piece(random: &mut Random) -> Piece {
    *random.choose(&Piece::ALL).expect("there are pieces")
}

fn draw(chances: &search::ByPiece, random: &mut Random) -> Piece {
    let mut left = random.fraction() as f32;
    let drawn = Piece::ALL.into_iter().find(|&piece| {
        left -= chances[piece as usize];
        left < 0.0
    });
    drawn.unwrap_or(Piece::L)
}
