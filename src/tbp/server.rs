//! The bot's side of the protocol, for a bot that runs in this process.

use std::fmt;
use std::io::{BufRead, Write};

use serde_json::{Map, Value};

use super::extension::{self, ClockExtension};
use super::location::TbpMove;
use super::messages::{self, FromBot, Info, MAX_LINE_BYTES, Randomizer, Start, ToBot};
use super::state::GameState;
use crate::bot::{Bot, Cause, Player, View};
use crate::cancel::Cancel;
use crate::engine::{Move, Rules, Spin};
use crate::error::Error;
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::input::file::unreadable;
use crate::input::line::read_line;

/// The most pieces after the current one that rules can show.
const MAX_PREVIEW: usize = 14;

/// A problem that does not end [`serve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ServeWarning {
    /// The front end sent rules that are not valid. It was answered with `unsupported_rules`.
    UnsupportedRules(InputError),
}

impl fmt::Display for ServeWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedRules(error) => write!(f, "cannot play by these rules: {error}"),
        }
    }
}

/// Lets a front end play `player`: reads its messages from `input`, and writes the replies to `output`.
///
/// A front end that does not have our extension cannot say what its rules are. They are then taken to be
/// `assumed_rules`, or else `guideline`, with the front end's randomizer. While such a front end waits, a
/// [memoryless](crate::Factory::memoryless) bot already chooses its next move.
///
/// It returns when the front end sends `quit` or its input ends. `cancel` is checked before each message,
/// and does not interrupt a blocked read. An invalid message is an [input error](Error::as_input) that
/// has its line number.
///
/// ```
/// use tetris_sim::{Cancel, Registry, tbp};
///
/// let player = Registry::builtin().find("dellacherie")?;
/// let (messages, mut replies) = (r#"{"type":"rules"}"#, Vec::new());
/// tbp::serve(&player, None, messages.as_bytes(), &mut replies, &Cancel::new(), |warning| eprintln!("{warning}"))?;
/// assert!(replies.ends_with(b"{\"type\":\"ready\"}\n"));
/// # Ok::<(), tetris_sim::Error>(())
/// ```
pub fn serve(
    player: &Player,
    assumed_rules: Option<&Rules>,
    mut input: impl BufRead,
    mut output: impl Write,
    cancel: &Cancel,
    mut on_warning: impl FnMut(ServeWarning),
) -> Result<(), Error> {
    let server =
        Server { player, assumed_rules, on_warning: &mut on_warning, rules: None, game: None, stopped: true };
    server.run(&mut input, &mut output, cancel)
}

fn info(player: &Player) -> FromBot {
    FromBot::Info(Box::new(Info {
        name: format!("tetris-sim {}", player.name()).into(),
        // The fingerprint lets a front end notice that the weights have changed.
        version: format!("{} {}", env!("CARGO_PKG_VERSION"), player.id()).into(),
        author: "tetris-sim".into(),
        features: Some(vec![extension::RULES.to_owned()]),
    }))
}

fn send(message: &FromBot, output: &mut dyn Write) -> Result<(), Error> {
    let mut line = Vec::new();
    messages::write(message, &mut line);
    output
        .write_all(&line)
        .and_then(|()| output.flush())
        .map_err(|error| Error::write("the front end", error))
}

/// The end of the input counts as `quit`, and a blank line as an unknown message.
fn next_message(mut input: &mut dyn BufRead, line: &mut Vec<u8>) -> Result<ToBot, InputError> {
    let after_cr = line.ends_with(b"\r");
    read_line(&mut input, line, after_cr, MAX_LINE_BYTES).map_err(unreadable)?;
    match line.len() {
        0 => Ok(ToBot::Quit),
        1..=MAX_LINE_BYTES => Ok(messages::read(line).map_err(InputError::new)?.unwrap_or(ToBot::Unknown)),
        _ => Err(InputError::too_large(format!("a message may have at most {} MiB", MAX_LINE_BYTES >> 20))),
    }
}

struct Server<'a> {
    player: &'a Player,
    assumed_rules: Option<&'a Rules>,
    on_warning: &'a mut dyn FnMut(ServeWarning),
    /// The rules of the extension, if the front end sent them.
    rules: Option<Rules>,
    /// It is kept after a `stop`, because garbage arrives as a `stop` and a `start`.
    game: Option<ServedGame>,
    stopped: bool,
}

struct ServedGame {
    rules: Rules,
    state: GameState,
    seed: u64,
    bot: Box<dyn Bot>,
    /// The length of the queue that the front end last asked about, or started with.
    usual_queue: usize,
    /// A move that was chosen ahead of `suggest`, and the state that it is for.
    prepared: Option<(GameState, Move)>,
}

impl Server<'_> {
    fn run(mut self, input: &mut dyn BufRead, output: &mut dyn Write, cancel: &Cancel) -> Result<(), Error> {
        send(&info(self.player), output)?;
        let mut line = Vec::new();
        for number in 1.. {
            cancel.check()?;
            match next_message(input, &mut line).map_err(|error| error.at_line(number))? {
                ToBot::Quit => break,
                ToBot::Rules { tetris_sim, .. } => send(&self.set_rules(tetris_sim.as_ref()), output)?,
                ToBot::Suggest { pending_garbage, clock, .. } => {
                    send(&self.suggest(pending_garbage.unwrap_or(0), clock)?, output)?;
                }
                message => {
                    self.apply(message).map_err(|cause| InputError::new(cause).at_line(number))?;
                    self.prepare();
                }
            }
        }
        Ok(())
    }

    fn running_game(&mut self) -> Option<&mut ServedGame> {
        if self.stopped { None } else { self.game.as_mut() }
    }

    fn set_rules(&mut self, keys: Option<&Map<String, Value>>) -> FromBot {
        (self.rules, self.game) = (None, None);
        match keys.map(extension::read_rules).transpose() {
            Ok(rules) => {
                self.rules = rules;
                FromBot::Ready
            }
            Err(error) => {
                (self.on_warning)(ServeWarning::UnsupportedRules(error));
                FromBot::Error { reason: "unsupported_rules".to_owned() }
            }
        }
    }

    /// Chooses the next move as soon as the queue is full again. If the bot fails, `suggest` reports that.
    fn prepare(&mut self) {
        if self.rules.is_none()
            && self.player.factory().is_memoryless()
            && let Some(game) = self.running_game().filter(|game| game.state.queue.len() == game.usual_queue)
        {
            game.prepared = game.choose(0, None).ok().flatten().map(|chosen| (game.state.clone(), chosen));
        }
    }

    fn suggest(&mut self, pending_garbage: u32, clock: Option<ClockExtension>) -> Result<FromBot, Error> {
        let mut moves = Vec::new();
        if let Some(game) = self.running_game()
            && let Some(play) = game.choose(pending_garbage, clock)?
        {
            let tbp_move = TbpMove::of(play, self.rules.is_some());
            moves.push(serde_json::to_value(tbp_move).expect("a move is valid JSON"));
        }
        Ok(FromBot::Suggestion { moves })
    }

    /// Applies a message that has no reply.
    fn apply(&mut self, message: ToBot) -> Result<(), String> {
        match (message, self.running_game()) {
            (ToBot::Start(start), _) => self.start(&start)?,
            (ToBot::Stop, _) => self.stopped = true,
            (ToBot::Play { play }, Some(game)) => game.play(play)?,
            (ToBot::NewPiece { piece }, Some(game)) => game.state.add(piece.0, &game.rules)?,
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, start: &Start) -> Result<(), String> {
        let rules = self.rules.clone().unwrap_or_else(|| plain_rules(start, self.assumed_rules));
        let state = GameState::read(start, &rules)?;
        let seed = start.tetris_sim.as_ref().map_or(0, |progress| progress.seed);
        let is_same_game =
            |game: &ServedGame| game.seed == seed && game.rules == rules && state.totals.pieces > 0;
        let bot = match self.game.take().filter(is_same_game) {
            Some(game) => game.bot,
            None => self.player.factory().make(&rules, seed),
        };
        (self.game, self.stopped) = (
            Some(ServedGame { usual_queue: state.queue.len(), rules, state, seed, bot, prepared: None }),
            false,
        );
        Ok(())
    }
}

/// The assumed rules, with the front end's randomizer, and its preview if that is longer.
fn plain_rules(start: &Start, assumed: Option<&Rules>) -> Rules {
    let rules =
        assumed.cloned().unwrap_or_else(|| Rules::preset("guideline").expect("the presets are valid"));
    let preview = start.queue.len().saturating_sub(1).clamp(rules.preview(), MAX_PREVIEW);
    let randomizer = if matches!(start.randomizer, Randomizer::SevenBag { .. }) { "bag" } else { "uniform" };
    let settings = format!("preview={preview},randomizer={randomizer}");
    rules.with_settings([settings.as_str()]).expect("these settings are valid")
}

impl ServedGame {
    /// `None` if there is no legal move.
    fn choose(&mut self, pending_garbage: u32, clock: Option<ClockExtension>) -> Result<Option<Move>, Error> {
        self.usual_queue = self.state.queue.len();
        if let Some((state, chosen)) = &self.prepared
            && (state, pending_garbage, clock.is_some()) == (&self.state, 0, false)
        {
            return Ok(Some(*chosen));
        }
        let mut game = self.state.game(&self.rules);
        match clock {
            Some(clock) => game = clock.apply(game),
            None => game.receive(pending_garbage),
        }
        let chosen = View::new(&game, Evaluator::default()).map(|view| self.bot.choose(&view));
        chosen.transpose().map_err(|error| match error.into_cause() {
            Cause::Bot(_, reason) => Error::bot(&reason),
            Cause::Harness(error) => error,
        })
    }

    fn play(&mut self, mut tbp_move: TbpMove) -> Result<(), String> {
        let &current = self.state.queue.first().ok_or("there is no piece to play")?;
        if !self.rules.rotation().may_spin(tbp_move.location.piece()) {
            tbp_move.spin = Spin::None;
        }
        let play =
            tbp_move.read(current).ok_or_else(|| format!("{} is outside the board", tbp_move.location))?;
        self.state.play(play, &self.rules)
    }
}
