//! `crosstable`: the standings of one event, with each player's results.

mod tiebreaks;
mod tournament;

use std::ops::ControlFlow::{Break, Continue};

use super::arrangement::Sortable;
use super::table::Published;
use crate::chess::{Color, GameResult};
use crate::error::{Error, Result};
use crate::ops::search::find::Keeper;
use crate::ops::search::matcher::Match;
use crate::ops::{Heading, Request, Search, Select, Table};
use crate::query::{Cell, DataType, Environment, Fraction, Real, Value, Wide};
use crate::store::{Notice, Observer, Scan};
use crate::syntax::ast::Order;
use crate::syntax::text_literal;
use crate::words::quoted;
use tiebreaks::TieBreak;
use tournament::{Encounter, Kind, Pairing, System, Tournament};

pub struct Crosstable {
    /// With none, those that are usual for its system.
    tie_breaks: Option<Vec<(TieBreak, Order)>>,
    limit: Option<usize>,
}

/// A heading, and a cell for each player.
type Strip = (Heading, Vec<Value>);

impl Crosstable {
    /// With the search to run it on.
    pub fn new(request: &Request, environment: Environment) -> Result<(Search, Self)> {
        if !request.columns.is_empty()
            || request.select == Select::All
            || request.per.is_some()
            || request.least_matches > 0
        {
            return Err(Error::value("a crosstable takes only `where`, `sort by` and `limit`"));
        }
        let names = TieBreak::ALL.iter().map(|key| key.name()).chain(["points"]);
        let sortable: Vec<_> = names.map(Sortable::number).collect();
        let mut keys = Vec::new();
        for (key, order) in &request.sort {
            let index = Sortable::find(&sortable, key).map_err(|error| {
                let names = TieBreak::ALL.map(TieBreak::name).join(", ");
                error.with_better_help(format!("points come first, and ties go by any of {names}"))
            })?;
            keys.extend(TieBreak::ALL.get(index).map(|&key| (key, *order)));
        }
        let mut search = request.matches(environment)?;
        search.other_uses.later_plies = true;
        Ok((
            search,
            Self { tie_breaks: (!request.sort.is_empty()).then_some(keys), limit: request.limit },
        ))
    }

    pub fn run(&self, search: &Search, scan: Scan, observer: &mut impl Observer) -> Result<Table> {
        let tournament = &Tournament::of(pairings(search, scan, observer)?)?;
        tournament
            .doubts()
            .into_iter()
            .try_for_each(|doubt| observer.notice(Notice::LeftOut(doubt)))?;
        let usual = TieBreak::usual(tournament.system).iter().map(|&key| (key, Order::Descending));
        let keys = self.tie_breaks.clone().unwrap_or_else(|| usual.collect());
        let standings = Standings::of(tournament, &keys);
        let published = Some(standings.published(&keys, self.limit).into());
        Ok(Table { published, ..table(standings.data(), self.limit) })
    }
}

fn table(strips: Vec<Strip>, limit: Option<usize>) -> Table {
    let total_rows = strips[0].1.len();
    let row =
        |index: usize| strips.iter().map(|(_, cells)| Cell::Value(cells[index].clone())).collect();
    let rows = (0..total_rows).take(limit.unwrap_or(usize::MAX)).map(row).collect();
    Table {
        total_rows,
        ..Table::new(strips.into_iter().map(|(heading, _)| heading).collect(), rows)
    }
}

/// The scan ends at the first game of a second event.
fn pairings(search: &Search, scan: Scan, observer: &mut impl Observer) -> Result<Vec<Pairing>> {
    let (mut pairings, mut other) = (Vec::<Pairing>::new(), None);
    let mut room = search.trust.room();
    search.run(
        scan,
        || Keeper(|found: Match| Pairing::of(&found)),
        observer,
        |_, _, pairing| {
            if pairings.first().is_some_and(|first| {
                (&first.event, &first.section) != (&pairing.event, &pairing.section)
            }) {
                other = Some(pairing);
                return Ok(Break(()));
            }
            room.take(&(&pairing.event, &pairing.names))?;
            pairings.push(pairing);
            Ok(Continue(()))
        },
    )?;
    let Some(other) = other else { return Ok(pairings) };
    let (tag, one, other) = match &pairings[0] {
        first if first.event == other.event => ("Section", &first.section, &other.section),
        first => ("Event", &first.event, &other.event),
    };
    Err(Error::value(format!(
        "these games are of several events, such as {} and {}",
        quoted(one),
        quoted(other)
    ))
    .with_help(format!(
        "choose one with `where @{tag} == {}`, or --where; `tally @{tag}` lists them",
        text_literal(one)
    )))
}

struct Standings<'s> {
    tournament: &'s Tournament,
    /// The players, the best first, each with a rank that others may share.
    order: Vec<(usize, usize)>,
    /// Of each player's row, from 1.
    numbers: Vec<usize>,
}

impl<'s> Standings<'s> {
    fn of(tournament: &'s Tournament, keys: &[(TieBreak, Order)]) -> Self {
        let (mut order, mut numbers) = (Vec::new(), vec![0; tournament.players.len()]);
        for tied in tournament.standings(keys) {
            let rank = order.len() + 1;
            order.extend(tied.into_iter().map(|player| (player, rank)));
        }
        order.iter().zip(1..).for_each(|(&(player, _), number)| numbers[player] = number);
        Self { tournament, order, numbers }
    }

    fn data(&self) -> Vec<Strip> {
        let tie_break = |key: TieBreak| {
            let is_whole = matches!(key, TieBreak::Wins | TieBreak::Performance | TieBreak::Rating);
            let data_type = if is_whole { DataType::Whole } else { DataType::Fraction };
            self.strip(key.name(), data_type, |player| {
                self.tournament.tie_break(player, key).into()
            })
        };
        let mut strips = vec![
            self.ranks("rank"),
            self.row_numbers("number"),
            self.names("player"),
            tie_break(TieBreak::Rating),
        ];
        strips.push(self.strip("points", DataType::Fraction, |player| self.points(player).into()));
        strips.extend(
            TieBreak::ALL.into_iter().filter(|&key| key != TieBreak::Rating).map(tie_break),
        );
        strips.extend(self.results());
        strips
    }

    /// With only the tie-breaks that count, and the rows' numbers only where they are not the ranks.
    fn published(&self, keys: &[(TieBreak, Order)], limit: Option<usize>) -> Published {
        let Self { tournament, order, numbers } = self;
        let figures = |name: &str, figure: &dyn Fn(usize) -> Real| {
            self.strip(name, DataType::Fraction, |player| Value::Text(with_halves(figure(player))))
        };
        let tie_break = |key: TieBreak| {
            figures(key.abbreviation(), &|player| tournament.tie_break(player, key))
        };
        let is_shared = order.iter().any(|&(player, rank)| numbers[player] != rank);
        let mut strips = vec![self.ranks("Rank")];
        strips.extend(
            (is_shared && tournament.system != System::Match).then(|| self.row_numbers("No")),
        );
        let name = strips.len();
        strips.push(self.names("Player"));
        strips.extend(
            tournament
                .players
                .iter()
                .any(|it| it.rating.is_some())
                .then(|| tie_break(TieBreak::Rating)),
        );
        let first_result = strips.len();
        strips.extend(self.results());
        let results = first_result..strips.len();
        strips.push(figures("Points", &|player| self.points(player)));
        strips.extend(
            keys.iter().filter(|(key, _)| *key != TieBreak::Rating).map(|&(key, _)| tie_break(key)),
        );
        Published { title: tournament.name.clone(), table: table(strips, limit), name, results }
    }

    fn strip(&self, name: &str, data_type: DataType, cell: impl Fn(usize) -> Value) -> Strip {
        (
            Heading::new(name, data_type),
            self.order.iter().map(|&(player, _)| cell(player)).collect(),
        )
    }

    fn ranks(&self, name: &str) -> Strip {
        self.strip(name, DataType::Whole, |player| whole(self.order[self.numbers[player] - 1].1))
    }

    fn row_numbers(&self, name: &str) -> Strip {
        self.strip(name, DataType::Whole, |player| whole(self.numbers[player]))
    }

    fn names(&self, name: &str) -> Strip {
        self.strip(name, DataType::Text, |player| {
            Value::Text(self.tournament.players[player].name.clone())
        })
    }

    fn points(&self, player: usize) -> Real {
        Fraction::of(Wide::new(self.tournament.players[player].half_points().into(), 2))
    }

    /// A column for each game of a match, each opponent in a round robin, or each round of a Swiss.
    fn results(&self) -> Vec<Strip> {
        let Tournament { players, system, .. } = self.tournament;
        let cell = |player: usize, column: usize| match system {
            System::Match => players[player].games.get(column).map_or("", sign).into(),
            System::RoundRobin if self.order[column].0 == player => "X".into(),
            System::RoundRobin => players[player]
                .against(self.order[column].0)
                .map(sign)
                .collect::<Vec<_>>()
                .join(" "),
            System::Swiss => self.in_swiss(&players[player].games[column]),
        };
        let (prefix, columns) = match system {
            System::RoundRobin => ("", players.len()),
            _ => (
                if *system == System::Swiss { "R" } else { "" },
                players.iter().map(|it| it.games.len()).max().unwrap_or(0),
            ),
        };
        let strip = |column| {
            self.strip(&format!("{prefix}{}", column + 1), DataType::Text, |player| {
                Value::Text(cell(player, column))
            })
        };
        (0..columns).map(strip).collect()
    }

    /// As `12w1`: the opponent's number, the player's colour, and the result.
    fn in_swiss(&self, game: &Encounter) -> String {
        match game.kind {
            Kind::Played(opponent, side) | Kind::Forfeit(opponent, side) => {
                format!(
                    "{}{}{}",
                    self.numbers[opponent],
                    if side == Color::White { 'w' } else { 'b' },
                    sign(game)
                )
            }
            Kind::Bye => format!("bye{}", sign(game)),
            Kind::Absence => String::new(),
        }
    }
}

fn sign(game: &Encounter) -> &'static str {
    match (game.result, game.kind) {
        (GameResult::WhiteWins, Kind::Forfeit(..)) => "+",
        (GameResult::BlackWins, Kind::Forfeit(..)) => "-",
        (GameResult::WhiteWins, _) => "1",
        (GameResult::BlackWins, _) => "0",
        (GameResult::Draw, _) => "½",
        (GameResult::Unknown, _) => "*",
    }
}

fn whole(number: usize) -> Value {
    Value::Number(number.try_into().ok())
}

/// As `6½` and `20¼`.
fn with_halves(number: Real) -> String {
    let text = number.map(|number| number.to_string()).unwrap_or_default();
    let sign = |(decimals, sign): (&str, &str)| {
        let whole = text.strip_suffix(decimals)?;
        Some(format!("{}{sign}", if whole == "0" { "" } else { whole }))
    };
    [(".25", "¼"), (".5", "½"), (".75", "¾")].into_iter().find_map(sign).unwrap_or(text)
}
