//! The garbage of one game: what is pending, what enters, and what is cleared.

use super::Game;
use crate::engine::incoming::{Attacker, Cheese};
use crate::engine::{Clear, Exchange, Garbage, GarbageRate, PendingAttack};
use crate::input::InputError;

impl Game<'_> {
    /// The same game under random attacks of 1 to 7 lines, which average `rate` lines per piece. The rate
    /// is from 0 to 4, and `seed` decides the attacks and their holes. A run uses the seed of the game.
    ///
    /// [`play`](Self::play) then does everything: it settles the pending garbage after each lock, and may
    /// receive a new attack. Do not call [`settle`](Self::settle) as well.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let mut game = Game::new(&rules, 7).with_garbage_rate(4.0, 7)?;
    /// game.play(game.moves()[0])?;
    /// let pending = game.pending_garbage();
    /// game.play(game.moves()[0])?;
    /// assert!(pending > 0 && game.garbage_rows() == pending as usize);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_garbage_rate(mut self, rate: f64, seed: u64) -> Result<Self, InputError> {
        self.set_garbage_rate(rate.try_into()?, seed);
        Ok(self)
    }

    pub(crate) fn set_garbage_rate(&mut self, rate: GarbageRate, seed: u64) {
        if !rate.is_zero() {
            self.incoming.get_or_insert_default().attacker = Some(Attacker::new(rate, seed));
            self.plain = false;
        } else if let Some(incoming) = &mut self.incoming {
            incoming.attacker = None;
        }
    }

    /// Whether it has a garbage rate.
    pub(crate) fn is_attacked(&self) -> bool {
        self.incoming.as_ref().is_some_and(|incoming| incoming.attacker.is_some())
    }

    /// Adds an attack to the pending garbage. It enters when a lock is [settled](Self::settle), once the
    /// `garbage_delay` of the rules has passed on the game's clock.
    pub fn receive(&mut self, lines: u32) {
        self.receive_in_frame(lines, self.totals.frames);
    }

    /// The same for an attack that was sent in this frame.
    pub(crate) fn receive_in_frame(&mut self, lines: u32, frame: u64) {
        let delay = if self.has_clock() { self.position.rules().settings().garbage_delay } else { 0 };
        self.pending.push(lines, frame.saturating_add(delay.into()));
    }

    /// Adds an attack that [`pending_attacks`](Self::pending_attacks) gave.
    pub(crate) fn restore_attack(&mut self, attack: PendingAttack) {
        let arrival =
            if self.has_clock() { self.totals.frames.saturating_add(attack.frames_left.into()) } else { 0 };
        self.pending.push(attack.lines, arrival);
    }

    /// Call this after each lock in a game with garbage. The attack of `clear` cancels pending lines one
    /// for one. Then the remaining lines enter from below, as far as the rules allow: by default, up to 10.
    ///
    /// ```
    /// # use tetris_sim::{Game, Garbage, Placement, Position, Rules};
    /// let rules = Rules::preset("guideline")?;
    /// let tetris_ready = Position::parse(&rules, &"#########.\n".repeat(5))?;
    /// let mut game = Game::from_sequence(tetris_ready, "IO".parse()?);
    /// game.receive(6);
    ///
    /// let upright = Placement::from_cells([(9, 0), (9, 1), (9, 2), (9, 3)]).unwrap();
    /// let clear = game.play(upright.into())?;
    /// let exchange = game.settle(clear, &mut Garbage::new(0));
    /// // The tetris cancels four lines, and the other two enter.
    /// assert_eq!((clear.attack, exchange.sent, exchange.holes().len()), (4, 0, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn settle(&mut self, clear: Clear, garbage: &mut Garbage) -> Exchange {
        let sent = self.cancel(&clear).iter().sum();
        Exchange::sending(sent).followed_by(self.admit(&clear, garbage))
    }

    /// The first half of [`settle`](Self::settle). Returns what is left of each attack of `clear`.
    pub(crate) fn cancel(&mut self, clear: &Clear) -> [u32; 5] {
        let is_opener =
            (1..=self.position.rules().settings().opener_pieces.into()).contains(&self.totals.pieces);
        clear.attacks().map(|lines| {
            let is_doubled = is_opener && self.pending.lines() >= self.sent_in_opener;
            let sent = lines.saturating_sub(self.pending.cancel(lines << u8::from(is_doubled)));
            if is_opener {
                self.sent_in_opener = self.sent_in_opener.saturating_add(sent);
            }
            sent
        })
    }

    /// The second half of [`settle`](Self::settle).
    pub(crate) fn admit(&mut self, clear: &Clear, garbage: &mut Garbage) -> Exchange {
        let (settings, now) = (self.position.rules().settings(), self.frame_of_garbage());
        if settings.garbage_blocking && clear.lines > 0 {
            return Exchange::default();
        }
        let exchange = garbage.enter(&mut self.pending, now, settings);
        exchange.holes().for_each(|hole| self.raise(hole));
        exchange
    }

    /// The lines of garbage that have been received, and have neither entered nor been cancelled.
    #[inline]
    pub fn pending_garbage(&self) -> u32 {
        self.pending.lines()
    }

    /// The attacks that make up the [pending garbage](Self::pending_garbage), the oldest first.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::preset("tetrio")?;
    /// let mut game = Game::new(&rules, 7);
    /// game.receive(4);
    /// let attack = game.pending_attacks().next().unwrap();
    /// assert_eq!((attack.lines, attack.frames_left), (4, 20));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pending_attacks(&self) -> impl Iterator<Item = PendingAttack> + Clone {
        self.pending.attacks().iter().map(|attack| PendingAttack {
            lines: attack.lines,
            frames_left: attack.arrival.saturating_sub(self.totals.frames).try_into().unwrap_or(u32::MAX),
        })
    }

    /// How many rows at the bottom of the board are garbage.
    ///
    /// ```
    /// # use tetris_sim::{Game, Rules};
    /// let rules = Rules::preset("cheese")?;
    /// assert_eq!(Game::new(&rules, 7).garbage_rows(), 9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn garbage_rows(&self) -> usize {
        self.position.garbage_rows().into()
    }

    /// The rows that the rules and the garbage rate added after the latest lock.
    pub(crate) fn entered(&self) -> Exchange {
        self.incoming.as_ref().map(|incoming| incoming.entered).unwrap_or_default()
    }

    /// Sets up a cheese race. An empty board gets its first rows. On any other board,
    /// the rows at the bottom that have exactly one hole count as garbage.
    #[inline(never)]
    pub(super) fn start_cheese(&mut self, seed: u64) {
        let (mut cheese, board) = (Cheese::new(seed), self.board());
        if board.stack_height() == 0 {
            self.refill(&mut cheese);
        } else {
            let has_one_hole = |&y: &usize| board.row(y).count_ones() as usize == board.width() - 1;
            let rows = (0..board.stack_height()).take_while(has_one_hole).count() as u8;
            self.position = self.position.with_garbage_rows(rows);
        }
        self.incoming.get_or_insert_default().cheese = Some(cheese);
    }

    /// Adds the garbage that follows a lock.
    #[inline(never)]
    pub(super) fn add_incoming(&mut self, clear: Clear) {
        let Some(mut incoming) = self.incoming.take() else { return };
        incoming.entered = Exchange::default();
        if !self.reached_goal() {
            if let Some(cheese) = &mut incoming.cheese
                && clear.lines == 0
            {
                incoming.entered = self.refill(cheese);
            }
            if let Some(attacker) = &mut incoming.attacker {
                incoming.entered = incoming.entered.followed_by(self.settle(clear, &mut attacker.garbage));
                self.receive(attacker.next_attack());
            }
        }
        self.incoming = Some(incoming);
    }

    /// Adds rows until the board has `cheese_rows` of garbage, or all that are left to clear.
    fn refill(&mut self, cheese: &mut Cheese) -> Exchange {
        let (rules, mut entered) = (self.position.rules(), Exchange::default());
        let left = rules.goal().map_or(0, |goal| goal.remaining(&self.totals));
        let wanted = left.min(rules.settings().cheese_rows as u64);
        while u64::from(self.position.garbage_rows()) < wanted && !self.position.is_topped_out() {
            let hole = cheese.next_hole(self.board(), self.position.garbage_rows());
            self.raise(hole);
            entered.push(hole);
        }
        entered
    }

    fn raise(&mut self, hole: usize) {
        if !self.position.is_topped_out() {
            self.position.raise(hole);
            self.totals.peak_height.raise_to(self.board().stack_height() as u64);
            self.plain = false;
        }
    }
}
