//! The target for checkpoints.

use std::sync::LazyLock;

use serde_json::Value;

use super::{BOTS, Verdict};
use crate::cli::tune;
use crate::engine::Rules;
use crate::input::encoding::decode;
use crate::tune::checkpoint::checksum;
use crate::tune::{Tuning, Watch};

use super::support::arguments;

fn with_tuning<T>(work: impl FnOnce(&Tuning<'_>) -> T) -> T {
    const JOB: &str =
        "--objective lines --features holes,landing_height --budget 10k --generations 40 --population 4";
    static RULES: LazyLock<Rules> =
        LazyLock::new(|| Rules::find("research:height=4").expect("they are valid"));
    thread_local!(static TUNING: Tuning<'static> = arguments::<tune::Args>(JOB).tuning(&RULES, &BOTS).expect("it is valid"));
    TUNING.with(work)
}

pub(super) fn checkpoints() -> Vec<String> {
    with_tuning(|tuning| {
        let mut state = tuning.start();
        (0..2).for_each(|_| tuning.advance(&mut state, &Watch::default()).expect("the job is valid"));
        vec![tuning.to_checkpoint(&state)]
    })
}

/// The checksum is put right first, or it would keep every change from the code behind it.
pub(super) fn checkpoint(bytes: &[u8]) -> Verdict {
    let mut text = decode(bytes)?;
    if let Ok(mut saved @ Value::Object(_)) = text.parse::<Value>() {
        saved["checksum"] = checksum(&saved["settings"], &saved["state"]).into();
        text = saved.to_string();
    }
    with_tuning(|tuning| {
        let mut state = tuning.resume(&text)?;
        let written = tuning.to_checkpoint(&state);
        assert_eq!(tuning.resume(&written).map(|again| tuning.to_checkpoint(&again)), Ok(written));
        let _ = (tuning.space.file(&tuning.result(&state)), tuning.advance(&mut state, &Watch::default()));
        Ok(())
    })
}
