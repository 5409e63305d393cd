//! Tests of the real binary. They need a Unix shell and a pseudo-terminal.
#![cfg(unix)]

mod index;
mod limits;
mod prompt;
mod sandbox;
mod stockfish;
mod svg;
mod terminal;
mod transcripts;
