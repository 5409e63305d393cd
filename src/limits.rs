//! Bounds on what is accepted. `docs/limits.md` states each of them to users.

/// Levels of brackets, calls and prefix operators in one expression, and operators in one chain
/// whose order matters.
pub const EXPRESSION_DEPTH: usize = 500;

/// Levels of an expression once each `def` in it stands for its body.
pub const EXPANDED_DEPTH: usize = 1_000;

/// Parts of an expression once each `def` in it stands for its body.
pub const EXPANDED_SIZE: usize = 200_000;

/// Variations inside variations.
pub const VARIATION_DEPTH: usize = 500;

/// Scripts that `run` scripts.
pub const RUN_DEPTH: usize = 32;

/// Blocks and calls of procedures inside one another.
pub const BLOCK_DEPTH: usize = 200;

/// Steps that an `undo` inside a block can surely take. Older games are freed.
pub const BLOCK_UNDO_STEPS: usize = 1_000;

/// Bytes of one script or task input.
pub const SCRIPT_BYTES: usize = 128 << 20;

/// Bytes of one game in a file, and of one statement that holds moves.
pub const GAME_BYTES: usize = 64 << 20;

/// Bytes of one value that is text.
pub const TEXT_BYTES: usize = 64 << 20;

/// Bytes of a regular expression once it is compiled.
pub const REGEX_BYTES: usize = 10 << 20;

/// In a sandbox: bytes of a program, and of one value that is text.
pub const SANDBOX_TEXT_BYTES: usize = 32 << 10;

/// In a sandbox: bytes of a regular expression once it is compiled.
pub const SANDBOX_REGEX_BYTES: usize = 256 << 10;

/// In a sandbox: bytes of a regular expression as written, each of which may be slow to compile.
pub const SANDBOX_PATTERN_BYTES: usize = 256;

/// In a sandbox: statements and turns of loops in one program. Long text counts as several.
pub const SANDBOX_STEPS: usize = 1_000_000;

/// In a sandbox: columns of a query.
pub const SANDBOX_COLUMNS: usize = 32;

/// In a sandbox: bytes of the values and warnings of one program.
pub const SANDBOX_OUTPUT_BYTES: usize = 1 << 20;

/// In a sandbox: bytes of the rows or groups that a query holds.
pub const SANDBOX_QUERY_BYTES: usize = 128 << 20;

/// Moves in the session's game, variations included.
pub const GAME_MOVES: usize = TREE_MOVES;

/// Plies that `perft`, `divide` and `diff` go down.
pub const PERFT_DEPTH: u32 = 32;

/// Moves in a problem's stipulation.
pub const PROBLEM_MOVES: u8 = 32;

/// Lines of a solution that is kept in the game, or written as JSON.
pub const SOLUTION_LINES: usize = 100_000;

/// Plies to which an engine is told to search.
pub const ENGINE_DEPTH: usize = 255;

/// Seconds for which an engine is told to think.
pub const ENGINE_SECONDS: usize = 24 * 60 * 60;

/// The stack of a thread that parses or evaluates, which the limits on depth keep well within.
pub const STACK_BYTES: usize = 16 << 20;

/// Different moves in a merged tree, and in a book that is read from PGN.
pub const TREE_MOVES: usize = 10_000_000;

/// Bytes of a Polyglot book.
pub const BOOK_BYTES: usize = 1 << 30;

/// Games or puzzles on one page.
pub const PAGE_GAMES: usize = 20_000;
/// Moves to find on a trainer's page, each of which comes with all that are legal.
pub const TRAINER_MOVES: usize = 100_000;

/// Rows of a table in a window.
pub const WINDOW_ROWS: usize = 200_000;
/// Moves of a game that a window lists whole.
pub const WINDOW_MOVES: usize = 50_000;

/// Players of a round robin, each of whom has a column.
pub const GRID_PLAYERS: usize = 200;
/// Rounds of a Swiss.
pub const SWISS_ROUNDS: usize = 200;
/// Files that one `--split` writes.
pub const SPLIT_FILES: usize = 100_000;

/// Bytes of memory that `open` fills with indexes. Files past it are streamed instead.
pub const OPEN_BYTES: usize = if usize::BITS < 64 { 512 << 20 } else { 2 << 30 };

/// Columns of one tally that are `each(S)`, since each multiplies the groups by up to 64.
pub const EACH_COLUMNS: usize = 3;

/// Threads of one piece of work.
pub const THREADS: usize = 256;

/// The fifty-move clock and the move number of a FEN.
pub const FEN_COUNTER: u32 = 1_000_000_000;
