//! Statements that use an engine: `engine`, `option`, `analyse`, `go` and `diff`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::chess::{Game, Notation, Position};
use crate::engine::{AnalysisLine, Difference, Effort, Engine, Finding};
use crate::error::Result;
use crate::render::Output;
use crate::session::engine_slot::EngineSlot;
use crate::session::executor::Executor;
use crate::solve;
use crate::syntax::ast::{Expr, Unit};

const ANALYSIS_TIME: Duration = Duration::from_secs(3);
const MOVE_TIME: Duration = Duration::from_secs(1);
/// Plies of each line that are shown while the engine is still thinking.
const LIVE_PLIES: usize = 10;

impl Executor<'_> {
    pub fn engine(&mut self, program: Option<&Expr>) -> Result<()> {
        let Some(program) = program else {
            let name = self.with_engine(|_, engine| Ok(engine.name.clone()))?;
            return self.say(name);
        };
        let written = self.typed::<String>(program, "engine")?;
        let path = if written.contains(std::path::is_separator) {
            self.path(program, "engine")?
        } else {
            PathBuf::from(written)
        };
        let engine = Engine::start(&path, self.interrupt)?;
        let note = format!("{} is ready: analyse, go, option.", engine.name);
        self.state.engine = EngineSlot::holding(engine);
        self.note(note)
    }

    fn with_engine<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Engine) -> Result<T>,
    ) -> Result<T> {
        self.state.engine.clone().with(|engine| work(self, engine))
    }

    pub fn option(&mut self, name: Option<&Expr>, value: Option<&Expr>) -> Result<()> {
        let Some(name) = self.optional::<String>(name, "option")? else {
            return self.with_engine(|this, engine| {
                engine.options().iter().try_for_each(|option| this.say(option.to_string()))
            });
        };
        let value =
            value.map(|value| self.value(value)).transpose()?.map(|value| value.to_string());
        self.state.engine.set_option(&name, value.as_deref(), self.interrupt)
    }

    fn effort(&mut self, effort: Option<&(Unit, Expr)>, usual: Duration) -> Result<Effort> {
        const DAY: usize = 24 * 60 * 60;
        Ok(match effort {
            None => Effort::Time(usual),
            Some((Unit::Plies, depth)) => Effort::Depth(self.number_in(1..=255, depth, "depth")?),
            Some((Unit::Seconds, time)) => {
                Effort::Time(Duration::from_secs(self.number_in(1..=DAY, time, "time")? as u64))
            }
            Some((Unit::Milliseconds, time)) => Effort::Time(Duration::from_millis(
                self.number_in(1..=1000 * DAY, time, "movetime")? as u64,
            )),
        })
    }

    /// A person sees each line as it comes. In the end, everyone gets the latest of each rank.
    pub fn analyse(&mut self, effort: Option<&(Unit, Expr)>, lines: Option<&Expr>) -> Result<()> {
        let effort = self.effort(effort, ANALYSIS_TIME)?;
        let lines = lines.map(|lines| self.number_in(1..=500, lines, "lines")).transpose()?;
        self.with_engine(|Self { state, interrupt, out, .. }, engine| {
            let editor = &state.editor;
            let notation = state.settings.notation;
            let row = |line: &AnalysisLine, plies: usize| {
                let score = line.score.map_or("?".into(), |score| score.to_string());
                let moves =
                    notation.line(editor.position(), &line.moves[..plies.min(line.moves.len())]);
                format!("depth {:<2} {score:>6}  {moves}", line.depth)
            };
            let mut latest = BTreeMap::new();
            let mut hear = |line: AnalysisLine| {
                if out.is_person() && line.rank == 1 {
                    out.emit(Output::Text(row(&line, LIVE_PLIES)))?;
                }
                latest.insert(line.rank.min(500), line);
                Ok(())
            };
            let best = engine.with_lines(lines, interrupt, |engine| {
                engine.think((editor.timeline(), editor.ply()), effort, interrupt, &mut hear)
            })?;
            let heading = format!("Best move: {}", notation.write(editor.position(), best));
            out.emit(Output::Text(
                latest.values().fold(heading, |text, line| text + "\n" + &row(line, usize::MAX)),
            ))
        })
    }

    pub fn go(&mut self, effort: Option<&(Unit, Expr)>) -> Result<()> {
        let effort = self.effort(effort, MOVE_TIME)?;
        let mv = self.with_engine(|Self { state, interrupt, out, .. }, engine| {
            let meter = out.meter("thinking");
            let mut hear = |line: AnalysisLine| {
                meter.say(|_| format!("depth {}", line.depth));
                Ok(())
            };
            engine.think(
                (state.editor.timeline(), state.editor.ply()),
                effort,
                interrupt,
                &mut hear,
            )
        })?;
        let played = self.state.settings.notation.write(self.state.position(), mv);
        self.state.editor.play(&Game::of_moves(*self.state.position(), [mv]), None);
        self.state.editor.check_limits(0)?;
        self.state.transcript.record_text(played.clone());
        self.say(played)
    }

    pub fn diff(&mut self, depth: &Expr) -> Result<()> {
        let (depth, start) = (self.tree_depth(1, depth, "diff")?, *self.state.position());
        let outcome = self.with_engine(|Self { state, interrupt, out, .. }, engine| {
            let workers = state.settings.workers(interrupt);
            let meter = out.meter("comparing");
            engine.diff(&start, depth, &workers.interrupt, &mut |position, depth| {
                solve::divide(position, depth, &workers, |_| {
                    meter.say(|_| format!("at depth {depth}"))
                })
            })
        })?;
        self.say(match outcome {
            Ok(leaves) => format!("No difference: both count {leaves} at depth {depth}."),
            Err(difference) => describe(&difference, &start),
        })
    }
}

fn describe(Difference { moves, position, finding }: &Difference, start: &Position) -> String {
    let way: Vec<String> = moves
        .iter()
        .scan(*start, |at, &mv| Some(Notation::UCI.write(&std::mem::replace(at, at.after(mv)), mv)))
        .collect();
    let listed = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(" ") };
    let detail = match finding {
        Finding::Moves { missing, extra } => {
            format!("missing: {}\nextra:   {}", listed(missing), listed(extra))
        }
        Finding::Count { ours, theirs } => {
            format!(
                "counts:  {theirs} from the engine, not {ours}, though its moves here are right; suspect its unmaking or hashing"
            )
        }
    };
    format!("fen:     {}\nmoves:   {}\n{detail}", position.fen(), listed(&way))
}
