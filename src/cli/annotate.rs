//! `tura annotate`.

use std::path::Path;
use std::time::Duration;

use super::App;
use super::args::AnnotateArgs;
use crate::engine::Effort;
use crate::error::{Error, Result};
use crate::io::Format;
use crate::ops::{Annotator, FileAnnotator, GameOutput, OutputWatch, Request, USUAL_EFFORT};
use crate::render::{OnFault, Reporter};

impl App {
    pub(super) fn annotate(&mut self, args: &AnnotateArgs) -> Result<()> {
        let request = self.chosen(&args.games, &args.output)?;
        let interrupt = &self.session.interrupt();
        let has_engine = self.session.state.settings.engine.is_some();
        let wants_engine =
            args.against.is_empty() || has_engine || args.depth.or(args.movetime).is_some();
        let engine = wants_engine
            .then(|| self.session.state.engine_or_stockfish(&self.printer, interrupt))
            .transpose()?;
        let base = &self.collection(&args.against)?;
        base.refuse_pipes()?;
        let search = self.checked(&request, Request::listing)?;
        let output = args
            .output
            .file()
            .map(|path| args.output_file(path, &self.output_watch()))
            .transpose()?;
        let collection = &self.collection(&args.games.files)?;
        let tablebase = self.session.state.settings.tablebase.as_deref();
        let workers = &self.session.workers();
        let annotator = FileAnnotator {
            engine: engine.as_ref().map(|engine| Annotator {
                engine,
                tablebase,
                effort: args.effort(),
                workers,
            }),
            base: (!args.against.is_empty()).then_some(base),
            workers,
        };
        let mut reporter = Reporter::new(&mut self.printer, "annotating", OnFault::FailAtEnd);
        let counts = match output {
            Some(file) => file.write_keeping_progress(|put| {
                let counts =
                    annotator.games(collection, search, &mut reporter, |_, game| put(game))?;
                Ok(reporter.complete(counts))
            }),
            None => annotator.games(collection, search, &mut reporter, |reporter, game| {
                reporter.write(game).and_then(|()| reporter.flush())
            }),
        }?;
        if counts.written + counts.lost == 0 {
            reporter.warn(Error::value("there was no game to annotate"))?;
        }
        reporter.finish()
    }
}

impl AnnotateArgs {
    fn effort(&self) -> Effort {
        match (self.depth, self.movetime) {
            (Some(depth), _) => Effort::Depth(depth),
            (None, Some(millis)) => Effort::Time(Duration::from_millis(millis as u64)),
            (None, None) => USUAL_EFFORT,
        }
    }

    fn output_file(&self, path: &Path, watch: &OutputWatch) -> Result<GameOutput> {
        let name = path.display();
        crate::io::chessbase::check_output(path)?;
        if Format::of(path).is_some_and(|format| format != Format::Pgn) {
            return Err(Error::value(format!("annotated games cannot be written as {name}"))
                .with_help("they are PGN, which may be compressed"));
        }
        let file = self.output.rules(&self.games.files, Format::Pgn, watch).file(path)?;
        self.games.refuse_loss(&file, path)?;
        Ok(file)
    }
}
