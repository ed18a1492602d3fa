//! A batch bot whose errors and panics end only the games that cause them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::play::{Stop, error_from_panic};
use crate::bot::{BatchBot, BatchFactory, BotError, View, choose_checked, setup_time};
use crate::engine::{Move, Rules};
use crate::error::Error;

pub(crate) struct GuardedBatchBot<'a> {
    rules: &'a Rules,
    factory: &'a BatchFactory,
    /// `None` before the first call, and after a panic.
    bot: Option<Box<dyn BatchBot>>,
}

impl<'a> GuardedBatchBot<'a> {
    pub(crate) fn new(factory: &'a BatchFactory, rules: &'a Rules) -> Self {
        Self { rules, factory, bot: None }
    }

    /// The most games in one call.
    pub(crate) fn batch_size(&self) -> usize {
        self.factory.size
    }

    /// An answer for each view. The moves are not checked yet.
    pub(crate) fn choose(&mut self, views: &[View<'_>]) -> Result<Vec<Result<Move, Stop>>, Error> {
        let mut answers = Vec::with_capacity(views.len());
        views.chunks(self.factory.size).try_for_each(|views| self.append_answers(views, &mut answers))?;
        Ok(answers)
    }

    /// If a call fails, each half of its games is asked about again.
    fn append_answers(
        &mut self,
        views: &[View<'_>],
        answers: &mut Vec<Result<Move, Stop>>,
    ) -> Result<(), Error> {
        match self.call(views).map_err(Stop::from) {
            Ok(moves) => answers.extend(moves.into_iter().map(Ok)),
            Err(Stop::Aborted(error)) => return Err(error),
            Err(stop) if views.len() == 1 => answers.push(Err(stop)),
            Err(_) => {
                let (first, second) = views.split_at(views.len() / 2);
                self.append_answers(first, answers)?;
                self.append_answers(second, answers)?;
            }
        }
        Ok(())
    }

    fn call(&mut self, views: &[View<'_>]) -> Result<Vec<Move>, BotError> {
        let mut moves = Vec::with_capacity(views.len());
        let result = catch_unwind(AssertUnwindSafe(|| {
            let mut bot =
                self.bot.take().unwrap_or_else(|| setup_time::exclude(|| self.factory.make(self.rules)));
            let result = choose_checked(&mut *bot, views, &mut moves);
            self.bot = Some(bot);
            result
        }));
        result.unwrap_or_else(|panic| Err(error_from_panic(&*panic)))?;
        Ok(moves)
    }
}
