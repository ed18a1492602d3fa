//! How a bot ranks the moves of one turn.
