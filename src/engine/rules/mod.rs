//! Rule sets. They are data: the presets are TOML in the format that users write.

mod conflicts;
mod keys;
mod parse;
mod print;
mod settings;
#[cfg(test)]
mod tests;
mod values;

use std::time::Duration;

pub(crate) use parse::split_overrides;
pub(crate) use settings::{Gravity, Hold, Holes, Levels, Movement, Multiplier, Randomizer, Settings, TopOut};
pub(crate) use values::Decimal;

use super::keys::OpenRoutes;
use super::reachable::InstructionSet;
use super::rotation::Rotation;
use super::{Board, Clock, Goal, Piece, levels};
use crate::input::{InputError, name};

const PRESETS: [(&str, &str); 16] = [
    ("classic", include_str!("presets/classic.toml")),
    ("research", include_str!("presets/research.toml")),
    ("sz", include_str!("presets/sz.toml")),
    ("pivot", include_str!("presets/pivot.toml")),
    ("staged", include_str!("presets/staged.toml")),
    ("six-piece", include_str!("presets/six-piece.toml")),
    ("box", include_str!("presets/box.toml")),
    ("push", include_str!("presets/push.toml")),
    ("guideline", include_str!("presets/guideline.toml")),
    ("nes", include_str!("presets/nes.toml")),
    ("sprint", include_str!("presets/sprint.toml")),
    ("cheese", include_str!("presets/cheese.toml")),
    ("ppt", include_str!("presets/ppt.toml")),
    ("tetrio", include_str!("presets/tetrio.toml")),
    ("jstris", include_str!("presets/jstris.toml")),
    ("nes-tournament", include_str!("presets/nes-tournament.toml")),
];

/// Everything that is fixed for a game. The default is the `classic` preset.
///
/// ```
/// use tetris_sim::Rules;
///
/// let rules = Rules::preset("research")?.with_size(10, 10)?;
/// assert_eq!((rules.height(), rules.preview()), (10, 0));
/// # Ok::<(), tetris_sim::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    name: String,
    description: String,
    settings: Settings,
    // The next fields are derived from the settings, in the form that play needs.
    empty_board: Board,
    rotation: Rotation,
    top_out: TopOut,
    drops_to_the_top: bool,
    is_plain: bool,
    clock: Clock,
    /// Present if keys take time.
    open_routes: Option<Box<OpenRoutes>>,
    /// For 0 to 4 lines.
    line_scores: [u64; 5],
    /// This is not a rule. It is here because the rules are what every [`Position`](super::Position) refers to.
    instruction_set: InstructionSet,
}

impl Rules {
    fn assemble(name: String, description: String, settings: Settings) -> Result<Rules, InputError> {
        let [single, double, triple, tetris] = settings.line_scores.map(u64::from);
        let empty_board = Board::new(settings.width, settings.height)?;
        let rotation = Rotation {
            system: settings.rotation,
            both_ways: settings.turns_both_ways(),
            half_turns: settings.half_turns,
            hidden_rows: Rotation::MAX_HIDDEN_ROWS as u8,
            spins: settings.has_spins(),
            all_spins: settings.all_spins,
            spawn_offset: settings.spawn_offset as u8,
            spawn_lift: settings.clutch.then_some(0),
        };
        let keys_take_time = settings.key_delay > 0 || settings.soft_drop_delay > 0;
        Ok(Rules {
            name,
            description,
            empty_board,
            rotation,
            clock: Clock::of(&settings),
            open_routes: keys_take_time.then(|| Box::new(OpenRoutes::new(rotation, &empty_board))),
            top_out: settings.top_out_in_effect(),
            drops_to_the_top: settings.drops_to_the_top(),
            is_plain: settings.is_plain(),
            line_scores: [0, single, double, triple, tetris],
            instruction_set: InstructionSet::best(),
            settings,
        })
    }

    /// The built-in rule set with this name, in any letter case.
    ///
    /// ```
    /// # use tetris_sim::Rules;
    /// let rules = Rules::preset("guideline")?;
    /// assert!(rules.has_hold() && rules.has_spins() && rules.has_attack());
    /// assert!(Rules::preset("guidline").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn preset(name: &str) -> Result<Rules, InputError> {
        let (name, text) = name::choose("rule set", name, PRESETS.map(|preset| (preset.0, preset)))?;
        parse::rules(name, text)
    }

    /// Every built-in rule set.
    ///
    /// ```
    /// # use tetris_sim::Rules;
    /// assert!(Rules::presets().any(|rules| rules.name() == "nes"));
    /// ```
    pub fn presets() -> impl Iterator<Item = Rules> {
        PRESETS.iter().map(|(name, _)| Rules::preset(name).expect("the presets are valid"))
    }

    /// Reads a rule set from TOML. `name` is its name in results.
    ///
    /// ```
    /// # use tetris_sim::Rules;
    /// let rules = Rules::parse("narrow", "base = 'guideline'\nwidth = 4")?;
    /// assert_eq!((rules.name(), rules.width(), rules.preview()), ("narrow", 4, 5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse(name: &str, text: &str) -> Result<Rules, InputError> {
        parse::rules(name, text)
    }

    /// The same rules with some keys changed, each given as `key=value`. The changes are added to the name.
    ///
    /// ```
    /// use tetris_sim::Rules;
    ///
    /// let rules = Rules::preset("nes")?.with_settings(["start_level=19", "line_limit=230"])?;
    /// assert_eq!(rules.name(), "nes:line_limit=230,start_level=19");
    /// # Ok::<(), tetris_sim::InputError>(())
    /// ```
    pub fn with_settings<'a>(self, settings: impl IntoIterator<Item = &'a str>) -> Result<Rules, InputError> {
        let instruction_set = self.instruction_set;
        Ok(parse::overridden(self, settings)?.with_instruction_set(instruction_set))
    }

    /// The same rules on another board, 4 to 16 wide and 4 to 40 high.
    ///
    /// ```
    /// # use tetris_sim::Rules;
    /// let rules = Rules::default().with_size(6, 12)?;
    /// assert_eq!((rules.width(), rules.height()), (6, 12));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_size(self, width: usize, height: usize) -> Result<Rules, InputError> {
        let settings = Settings { width, height, ..self.settings };
        conflicts::check(&settings).map_err(|conflict| InputError::new(conflict.cause))?;
        Ok(Rules::assemble(self.name, self.description, settings)?.with_instruction_set(self.instruction_set))
    }

    pub(crate) fn with_instruction_set(self, instruction_set: InstructionSet) -> Rules {
        Rules { instruction_set, ..self }
    }

    /// The CPU instructions that generate moves.
    #[inline]
    pub(crate) fn instruction_set(&self) -> InstructionSet {
        self.instruction_set
    }

    /// The name of this rule set in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A one-line description.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.empty_board.width()
    }

    /// The number of visible rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.empty_board.height()
    }

    /// The pieces that are dealt.
    ///
    /// ```
    /// # use tetris_sim::{Piece, Rules};
    /// assert_eq!(Rules::preset("sz")?.pieces(), [Piece::S, Piece::Z]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn pieces(&self) -> &[Piece] {
        &self.settings.pieces
    }

    /// How many pieces are shown after the current one.
    #[inline]
    pub fn preview(&self) -> usize {
        self.settings.preview
    }

    /// The frames from a spawn until a bot sees the newest piece of the preview. Unless this is 0, a bot decides
    /// twice: see [`Bot::adjust`](crate::Bot::adjust).
    #[inline]
    pub fn reaction_time(&self) -> u32 {
        self.settings.reaction_time
    }

    /// The level of a game that has cleared this many lines.
    ///
    /// ```
    /// # use tetris_sim::Rules;
    /// let rules = Rules::preset("nes")?;
    /// assert_eq!([129, 130, 230].map(|lines| rules.level_after(lines)), [18, 19, 29]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn level_after(&self, lines: u64) -> u32 {
        levels::level(&self.settings, lines)
    }

    /// Whether games note their scores on reaching levels 19 and 29.
    pub(crate) fn has_nes_levels(&self) -> bool {
        self.settings.levels == Levels::Nes
    }

    /// Whether a piece can be held.
    #[inline]
    pub fn has_hold(&self) -> bool {
        self.settings.hold != Hold::None
    }

    /// Whether the held piece keeps its orientation and swaps in place.
    pub(crate) fn swaps_hold(&self) -> bool {
        self.settings.hold == Hold::Swap
    }

    /// Whether T-spins are recognised.
    #[inline]
    pub fn has_spins(&self) -> bool {
        self.rotation.spins
    }

    /// Whether clears earn lines of garbage.
    #[inline]
    pub fn has_attack(&self) -> bool {
        self.settings.attack
    }

    /// Whether pieces other than the T can spin.
    #[inline]
    pub fn has_all_spins(&self) -> bool {
        self.rotation.spins && self.rotation.all_spins
    }

    /// Whether moves take time on a virtual clock. See [`Game::timing`](super::Game::timing).
    pub fn has_clock(&self) -> bool {
        self.clock != Clock::None
    }

    #[inline]
    pub(super) fn clock(&self) -> Clock {
        self.clock
    }

    pub(super) fn open_routes(&self) -> Option<&OpenRoutes> {
        self.open_routes.as_deref()
    }

    /// The most rows of garbage that enter after one lock, if there is a limit.
    pub fn garbage_cap(&self) -> Option<u32> {
        self.settings.garbage_cap
    }

    /// Whether no garbage enters after a lock that clears lines.
    pub fn clears_block_garbage(&self) -> bool {
        self.settings.garbage_blocking
    }

    /// The fewest back-to-back clears in a row that send a surge when their chain is broken, if the rules
    /// have surge. See [`Clear::surge`](super::Clear::surge).
    pub fn surge(&self) -> Option<u32> {
        self.settings.surge
    }

    /// Whether two boards attack each other unless they are told not to. A race to a goal does not.
    pub(crate) fn sends_garbage_by_default(&self) -> bool {
        self.has_attack() && self.goal().is_none()
    }

    /// Whether the level can rise.
    pub(crate) fn has_levels(&self) -> bool {
        self.settings.levels != Levels::Fixed
    }

    /// Whether a bot is offered only straight drops from above the stack.
    #[inline]
    pub fn is_drop_movement(&self) -> bool {
        self.settings.movement == Movement::Drop
    }

    /// Whether a hold or the randomizer protects the player from droughts: long runs without the piece
    /// that it needs. Such runs are what kills a good bot.
    pub(crate) fn protects_from_droughts(&self) -> bool {
        self.has_hold() || matches!(self.settings.randomizer, Randomizer::Bag | Randomizer::History)
    }

    /// The number of lines at which a game stops, if there is a limit.
    pub fn line_limit(&self) -> Option<u64> {
        self.settings.line_limit
    }

    /// What a game must achieve, if the rules have a goal. Fewer pieces are then better.
    ///
    /// ```
    /// # use tetris_sim::{Goal, Rules};
    /// assert_eq!(Rules::preset("sprint")?.goal(), Some(Goal::Lines(40)));
    /// assert_eq!(Rules::find("guideline:line_limit=40")?.goal(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn goal(&self) -> Option<Goal> {
        self.settings.goal_lines.map(Goal::Lines).or(self.settings.goal_garbage.map(Goal::Garbage))
    }

    /// The real time that one [`Key::Wait`](super::Key::Wait) stands for.
    pub fn frame_duration(&self) -> Duration {
        levels::frame_duration(&self.settings)
    }

    /// Whether the movement is `drop`, and every drop that stays inside the visible rows is legal.
    #[inline]
    pub(crate) fn drops_to_the_top(&self) -> bool {
        self.drops_to_the_top
    }

    /// Whether the legal placements depend on a gravity that changes as lines are cleared.
    pub(crate) fn play_changes_with_level(&self) -> bool {
        let settings = &self.settings;
        let row_time = |lines| levels::row_time(settings, levels::level(settings, lines));
        settings.movement == Movement::Timed && row_time(0) != row_time(u32::MAX.into())
    }

    /// Whether the fast path plays these rules. See [`Settings::is_plain`].
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.is_plain
    }

    #[inline]
    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    #[inline]
    pub(crate) fn rotation(&self) -> Rotation {
        self.rotation
    }

    pub(crate) fn empty_board(&self) -> &Board {
        &self.empty_board
    }

    #[inline]
    pub(crate) fn top_out(&self) -> TopOut {
        self.top_out
    }

    #[inline]
    pub(crate) fn line_score(&self, lines: u8) -> u64 {
        self.line_scores[usize::from(lines)]
    }
}

impl Default for Rules {
    fn default() -> Self {
        Rules::preset("classic").expect("the presets are valid")
    }
}
