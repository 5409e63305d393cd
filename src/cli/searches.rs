//! The subcommands that search. Each spells a request in flags, as the prompt does in clauses.

use super::App;
use super::args::{
    ClauseArgs, CrosstableArgs, ExploreArgs, FindArgs, GameFiles, GroupArgs, TableArgs,
};
use super::expressions::{columns, expression};
use crate::chess::PositionPattern;
use crate::error::Result;
use crate::io::Format;
use crate::ops::{self, Column, Grouping, Puzzle, Request, Search, Select};
use crate::pgn::{Depth, Needs, Reader, pattern_given};
use crate::query::Environment;
use crate::render::{
    Look, MatchPage, MatchPrinter, OnFault, PageWords, Reporter, Sink, TablePrinter, TableView,
};
use crate::store::Scan;
use crate::{limits, undecoded};

impl App {
    pub(super) fn find(&mut self, args: &FindArgs) -> Result<()> {
        self.find_as_written(args).map_err(|error| {
            let is_of_condition = error.source_name() == Some("find");
            match is_of_condition.then(|| self.session.condition_meant(&args.condition)).flatten() {
                Some(meant) if !meant.contains('\'') => {
                    error.with_retry(format!("tura find '{meant}' FILE"))
                }
                _ => error,
            }
        })
    }

    fn find_as_written(&mut self, args: &FindArgs) -> Result<()> {
        let mut request = self.request(&args.clauses, &args.games)?;
        request.select = if args.all { Select::All } else { Select::One };
        request.conditions.insert(0, ("find", expression("find", &args.condition)?));
        for text in &args.columns {
            let mut given = columns("--column", text)?;
            if let [only] = &mut given[..] {
                only.alias.get_or_insert_with(|| text.clone());
            }
            request.columns.extend(given);
        }
        if args.needs_games() {
            return self.find_in_games(request, args);
        }
        let search = self.checked(&request, Request::listing)?;
        let view = self.table_view(Some(args.format), None, &request);
        self.scanning(&args.games, |scan, reporter| {
            if args.count {
                let count = ops::count(&search, scan, reporter)?;
                return reporter.line(&count.to_string());
            }
            let mut printer =
                MatchPrinter::begin(&view, &request, &search, scan.collection, reporter)?;
            let search = printer.fitted(&search);
            let write = |reporter: &mut Reporter, row| printer.write(None, &row, reporter);
            let found = ops::find(&search, scan, reporter, write);
            printer.finish(reporter).and(found).map(drop)
        })
    }

    fn find_in_games(&mut self, mut request: Request, args: &FindArgs) -> Result<()> {
        if let Some(solution) = &args.solution {
            request
                .columns
                .push(Column { value: expression("--solution", solution)?, alias: None });
        }
        let mut search = Search { with_text: true, ..self.checked(&request, Request::listing)? };
        if args.format == Format::Handout {
            search.select = Select::One;
        }
        let mut page = args.format.is_page().then(|| {
            // One more than fits is enough to know that they do not.
            search.limit = Some(request.limit.unwrap_or(usize::MAX).min(limits::PAGE_GAMES + 1));
            let setting = self.session.state.settings.game_page(Look::of(args.format, args.hidden));
            let words =
                PageWords { title: args.title.clone(), task: args.task.clone(), side: args.side };
            MatchPage::new(args.format, setting, words)
        });
        self.scanning(&args.games, |scan, reporter| {
            let reader = &mut Reader::new(scan.collection.options(), Needs::of(Depth::Tree));
            ops::find(&search, scan, reporter, |reporter, row| {
                let ((game, node), solution) =
                    (ops::game_of(&row.hit, reader, reporter)?, row.hit.columns.last());
                match &mut page {
                    Some(page) => page.add(game, node, solution),
                    None => {
                        let record = Puzzle::epd(game, node, solution)? + "\n";
                        reporter.write(&undecoded::bytes_of(&record))
                    }
                }
            })?;
            let Some(page) = &page else { return Ok(()) };
            reporter.write_all(page.html())?;
            page.warning().map_or(Ok(()), |warning| reporter.warn(warning))
        })
    }

    pub(super) fn table(&mut self, args: &TableArgs) -> Result<()> {
        let request = self.table_request("table", args)?;
        let search = self.checked(&request, Request::table)?;
        let view = self.table_view(args.rows.format, args.rows.title.clone(), &request);
        self.scanning(&args.games, |scan, reporter| {
            let mut printer = view.begin(request.headings(&search), reporter)?;
            if let TablePrinter::Writing(writer) = &mut printer {
                writer.search(&search, scan, reporter, Reporter::write_all)?;
            } else {
                ops::find(&search, scan, reporter, |reporter, row| {
                    printer.write(row.hit.columns, reporter)
                })?;
            }
            printer.finish(reporter)
        })
    }

    /// `name` is the subcommand's.
    pub(super) fn group(
        &mut self,
        name: &str,
        GroupArgs { table: args, least_matches }: &GroupArgs,
        grouping: fn(&Request, Environment) -> Result<Grouping>,
    ) -> Result<()> {
        let request = Request { least_matches: *least_matches, ..self.table_request(name, args)? };
        let grouping = self.checked(&request, grouping)?;
        self.groups(
            &grouping,
            self.table_view(args.rows.format, args.rows.title.clone(), &request),
            &args.games,
        )
    }

    pub(super) fn explore(&mut self, args: &ExploreArgs) -> Result<()> {
        let request = self.request(&args.clauses, &args.games)?;
        let request = Request { least_matches: args.least_matches, ..request };
        let position = match &args.at {
            Some(text) => pattern_given(text).map_err(|error| error.with_context("--at"))?,
            None => PositionPattern::exact(*self.session.state.position()),
        };
        let explore = |request: &_, environment: Environment| {
            Grouping::explore(request, position, environment)
        };
        let grouping = self.checked(&request, explore)?;
        self.groups(
            &grouping,
            self.table_view(args.rows.format, args.rows.title.clone(), &request),
            &args.games,
        )
    }

    pub(super) fn crosstable(&mut self, args: &CrosstableArgs) -> Result<()> {
        let request = self.request(&args.clauses, &args.games)?;
        let grouping = self.checked(&request, Grouping::crosstable)?;
        let view = self.table_view(args.rows.format, args.rows.title.clone(), &request);
        self.groups(&grouping, view, &args.games)
    }

    fn groups(&mut self, grouping: &Grouping, view: TableView, games: &GameFiles) -> Result<()> {
        let notation = view.notation();
        self.scanning(games, |scan, reporter| {
            view.show(&grouping.run(notation, scan, reporter)?, reporter)
        })
    }

    fn table_view(
        &self,
        format: Option<Format>,
        title: Option<String>,
        request: &Request,
    ) -> TableView {
        let settings = &self.session.state.settings;
        TableView { format, title, ..settings.table_view(self.printer.medium(), request.rows()) }
    }

    fn table_request(&mut self, name: &str, args: &TableArgs) -> Result<Request> {
        let request = self.request(&args.clauses, &args.games)?;
        let select = if args.all { Select::All } else { Select::One };
        Ok(Request { select, columns: columns(name, &args.columns)?, ..request })
    }

    fn request(&mut self, clauses: &ClauseArgs, games: &GameFiles) -> Result<Request> {
        let conditional = self.request_where(&clauses.conditions, &games.scripts)?;
        clauses.order.applied_to(Request { is_thorough: games.strict, ..conditional })
    }

    pub(super) fn scanning(
        &mut self,
        games: &GameFiles,
        work: impl FnOnce(Scan, &mut Reporter) -> Result<()>,
    ) -> Result<()> {
        let scan =
            Scan { collection: &self.collection(&games.files)?, workers: &self.session.workers() };
        let on_fault = if games.strict { OnFault::FailSoon } else { OnFault::Warn };
        let mut reporter = Reporter::new(&mut self.printer, "searching", on_fault);
        work(scan, &mut reporter)?;
        reporter.finish()
    }
}

impl FindArgs {
    fn needs_games(&self) -> bool {
        self.format.is_page() || self.format == Format::Epd
    }

    pub(super) fn check_page_flags(&self) -> Result<(), &'static str> {
        let format = self.format;
        let complaint = if self.solution.is_some() && !format.holds_solutions() {
            "--solution is for --format sheet, trainer or epd"
        } else if self.task.is_some() && !format.sets_tasks() {
            "--task is for --format sheet or trainer"
        } else if self.side.is_some() && format != Format::Trainer {
            "--side is for --format trainer"
        } else if self.hidden && format != Format::Html {
            "--hidden is for --format html"
        } else if self.title.is_some() && !format.is_page() {
            "--title is for --format html, sheet, trainer or handout"
        } else if self.needs_games() && !self.columns.is_empty() {
            "this format has no columns; puzzles take --solution"
        } else {
            return Ok(());
        };
        Err(complaint)
    }
}
