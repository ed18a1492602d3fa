//! The fuzz target for checkpoints.

use std::cell::RefCell;
use std::sync::LazyLock;

use serde_json::Value;

use super::Verdict;
use crate::cancel::Cancel;
use crate::engine::Rules;
use crate::input::encoding::decode;
use crate::tune::checkpoint::checksum;
use crate::tune::{Objective, Tuner, Tuning};

fn new_tuning() -> Tuning<'static> {
    static RULES: LazyLock<Rules> =
        LazyLock::new(|| Rules::find("research:height=4").expect("the rules are valid"));
    let tuner = Tuner::without_bot(&RULES).objective(Objective::Lines).features(["holes", "landing_height"]);
    tuner.budget(10_000).generations(40).population(4).threads(1).build().expect("the settings are valid")
}

pub(super) fn checkpoints() -> Vec<String> {
    let mut tuning = new_tuning();
    for _ in 0..2 {
        tuning.step(&Cancel::new()).expect("the bot does not fail");
    }
    vec![tuning.checkpoint()]
}

/// The checksum is corrected first. Otherwise it would reject every mutation before the parser sees it.
pub(super) fn checkpoint(bytes: &[u8]) -> Verdict {
    thread_local!(static TUNING: RefCell<Tuning<'static>> = RefCell::new(new_tuning()));
    let mut text = decode(bytes)?;
    if let Ok(mut saved @ Value::Object(_)) = text.parse::<Value>() {
        saved["checksum"] = checksum(&saved["settings"], &saved["state"]).into();
        text = saved.to_string();
    }
    TUNING.with_borrow_mut(|tuning| {
        tuning.restore(&text)?;
        let written = tuning.checkpoint();
        assert_eq!(tuning.restore(&written).map(|()| tuning.checkpoint()), Ok(written));
        let _ = (tuning.bot_file(), tuning.log_csv(), tuning.step(&Cancel::new()));
        Ok(())
    })
}
