//! Many games that advance in step.
