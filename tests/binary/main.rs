//! Tests of the real binary. They need a Unix shell and a pseudo-terminal.
#![cfg(unix)]

mod annotate;
mod browser;
mod chessbase;
mod drill;
mod editor;
mod index;
mod keeping;
mod limits;
mod links;
mod live;
mod needs;
mod pages;
mod parquet;
mod prompt;
mod sandbox;
mod stockfish;
mod svg;
mod terminal;
mod trainer;
mod transcripts;
mod viewer;
