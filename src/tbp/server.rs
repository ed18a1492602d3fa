//! The bot's side of the protocol, for one of our own bots.

use std::io::{self, BufRead, Write};

use serde_json::{Map, Value};

use super::extension;
use super::location::WrittenMove;
use super::messages::{self, FromBot, Info, LONGEST_LINE, Randomizer, Start, ToBot};
use super::state::State;
use crate::bot::{Bot, Player, View};
use crate::engine::{Move, Piece, Rules, Spin};
use crate::eval::Evaluator;
use crate::input::InputError;
use crate::input::line::read_line;
use crate::input::printable::printable;

/// The most pieces after the current one that rules can show.
const LONGEST_PREVIEW: usize = 14;

#[derive(Debug)]
pub(crate) enum ServeError {
    /// The front end sent something that makes no sense.
    Input(InputError),
    /// The bot failed, for this reason.
    Bot(String),
    Write(io::Error),
}

impl From<String> for ServeError {
    fn from(cause: String) -> Self {
        Self::Input(InputError::new(printable(&cause)))
    }
}

/// Plays for a front end, until it sends `quit` or its input ends.
pub(crate) fn serve(
    player: &Player,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), ServeError> {
    let mut say = |message: &FromBot| {
        let mut line = Vec::new();
        messages::write(message, &mut line);
        output.write_all(&line).and_then(|()| output.flush()).map_err(ServeError::Write)
    };
    say(&FromBot::Info(Box::new(Info {
        name: format!("tetris-sim {}", player.name()).into(),
        // With the fingerprint, a front end can tell when the weights have changed.
        version: format!("{} {}", env!("CARGO_PKG_VERSION"), player.id()).into(),
        author: "tetris-sim".into(),
        features: Some(vec![extension::RULES.to_owned()]),
    })))?;

    let (mut server, mut line) = (Server { player, rules: None, game: None, stopped: true }, Vec::new());
    for number in 1.. {
        let reply = match next_message(&mut input, &mut line) {
            Ok(ToBot::Quit) => break,
            message => message.map_err(ServeError::from).and_then(|message| server.follow(message)),
        };
        match reply {
            Ok(reply) => reply.iter().try_for_each(&mut say)?,
            Err(ServeError::Input(error)) => {
                return Err(ServeError::Input(error.at_line(number).in_file("standard input".as_ref())));
            }
            Err(other) => return Err(other),
        }
    }
    Ok(())
}

fn next_message(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<ToBot, String> {
    let after_cr = line.ends_with(b"\r");
    read_line(input, line, after_cr, LONGEST_LINE).map_err(|error| error.to_string())?;
    match line.len() {
        0 => Ok(ToBot::Quit),
        1..=LONGEST_LINE => Ok(messages::read(line)?.unwrap_or(ToBot::Unknown)),
        _ => Err(format!("a message may have at most {} MiB", LONGEST_LINE >> 20)),
    }
}

struct Server<'a> {
    player: &'a Player,
    /// Those of the extension, if the front end sent them.
    rules: Option<Rules>,
    /// It outlasts a `stop`, since garbage comes as a `stop` and a `start`.
    game: Option<Served>,
    stopped: bool,
}

struct Served {
    rules: Rules,
    state: State,
    seed: u64,
    bot: Box<dyn Bot>,
}

impl Server<'_> {
    fn follow(&mut self, message: ToBot) -> Result<Option<FromBot>, ServeError> {
        match (message, self.game.as_mut().filter(|_| !self.stopped)) {
            (ToBot::Rules { tetris_sim, .. }, _) => return Ok(Some(self.agree_on(tetris_sim.as_ref()))),
            (ToBot::Start(start), _) => self.start(&start)?,
            (ToBot::Stop, _) => self.stopped = true,
            (ToBot::Suggest { pending_garbage, .. }, game) => {
                let chosen =
                    game.map(|game| game.choose(pending_garbage.unwrap_or(0))).transpose()?.flatten();
                let written =
                    chosen.map(|play| serde_json::json!(WrittenMove::of(play, self.rules.is_some())));
                return Ok(Some(FromBot::Suggestion { moves: written.into_iter().collect() }));
            }
            (ToBot::Play { play }, Some(game)) => game.play(play)?,
            (ToBot::NewPiece { piece }, Some(game)) => game.state.add(piece.0, &game.rules)?,
            (ToBot::Play { .. } | ToBot::NewPiece { .. } | ToBot::Quit | ToBot::Unknown, _) => {}
        }
        Ok(None)
    }

    fn agree_on(&mut self, keys: Option<&Map<String, Value>>) -> FromBot {
        (self.rules, self.game) = (None, None);
        match keys.map(extension::read_rules).transpose() {
            Ok(rules) => self.rules = rules,
            Err(error) => {
                let _ = writeln!(io::stderr(), "cannot play by these rules: {error}");
                return FromBot::Error { reason: "unsupported_rules".to_owned() };
            }
        }
        FromBot::Ready
    }

    fn start(&mut self, start: &Start) -> Result<(), String> {
        let rules = self.rules.clone().unwrap_or_else(|| plain_rules(start));
        let state = State::read(start, &rules)?;
        let seed = start.tetris_sim.as_ref().map_or(0, |progress| progress.seed);
        let goes_on = |game: &Served| game.seed == seed && game.rules == rules && state.totals.pieces > 0;
        let bot = match self.game.take().filter(goes_on) {
            Some(game) => game.bot,
            None => self.player.factory().make(&rules, seed),
        };
        (self.game, self.stopped) = (Some(Served { rules, state, seed, bot }), false);
        Ok(())
    }
}

/// `guideline`, with the front end's randomizer, and its preview if that is longer.
fn plain_rules(start: &Start) -> Rules {
    let guideline = Rules::preset("guideline").expect("the presets are valid");
    let preview = start.queue.len().saturating_sub(1).clamp(guideline.preview(), LONGEST_PREVIEW);
    let randomizer = if matches!(start.randomizer, Randomizer::SevenBag { .. }) { "bag" } else { "uniform" };
    let settings = format!("preview={preview},randomizer={randomizer}");
    guideline.with_settings([settings.as_str()]).expect("these settings are valid")
}

impl Served {
    /// `None` if there is no legal move.
    fn choose(&mut self, pending_garbage: u32) -> Result<Option<Move>, ServeError> {
        let mut game = self.state.game(&self.rules);
        game.receive(pending_garbage);
        let chosen = View::new(&game, Evaluator::default()).map(|view| self.bot.choose(&view));
        chosen.transpose().map_err(|error| ServeError::Bot(error.to_string()))
    }

    fn play(&mut self, mut written: WrittenMove) -> Result<(), String> {
        let &current = self.state.queue.first().ok_or("there is no piece to play")?;
        if written.location.piece() != Piece::T || !self.rules.has_spins() {
            written.spin = Spin::None;
        }
        let play =
            written.read(current).ok_or_else(|| format!("{} is outside the board", written.location))?;
        self.state.play(play, &self.rules)
    }
}
