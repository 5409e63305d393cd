//! The games of one event, by player and round.

use std::collections::{BTreeMap, BTreeSet};

use crate::chess::{Color, Date, GameResult, color_name, informative};
use crate::error::{Error, Result};
use crate::limits;
use crate::ops::groups::scores::{is_bye, is_unplayed};
use crate::ops::search::matcher::Match;
use crate::query::{GameMeta, Number, TagKind};
use crate::words::{counted, quoted};

/// Games that are further apart are taken for those of two years' events.
const LONGEST_DAYS: i64 = 350;

/// What a crosstable needs of one game.
pub struct Pairing {
    pub event: String,
    pub section: String,
    event_type: String,
    date: Option<Date>,
    round: Option<usize>,
    board: Option<usize>,
    /// White and Black. `None` is a bye.
    pub names: [Option<String>; 2],
    ratings: [Number; 2],
    /// Each side's, as White's would be.
    results: [GameResult; 2],
    is_played: bool,
}

impl Pairing {
    pub fn of(Match { meta, line, .. }: &Match) -> Self {
        let tag =
            |name| meta.tag(name).as_deref().and_then(informative).unwrap_or("").trim().to_owned();
        let number = |text: &str| {
            TagKind::Plain.number(text).and_then(|it| it.try_into().ok()).filter(|&it| it > 0)
        };
        let has_moves = line.last_ply() > 0;
        // Where moves were played, a missing name is no bye.
        let name = |side| {
            Some(tag(color_name(side)))
                .filter(|name| !is_bye(name) && (has_moves || !name.is_empty()))
        };
        let (round, names) = (tag("Round"), Color::ALL.map(name));
        Self {
            event: tag("Event"),
            section: tag("Section"),
            event_type: tag("EventType").to_ascii_lowercase(),
            date: Date::parse(&tag("Date")),
            board: number(&tag("Board")).or_else(|| number(round.split_once('.')?.1)),
            round: number(&round),
            ratings: Color::ALL.map(|side| meta.rating(side)),
            results: Color::ALL.map(|side| meta.outcome_for(side)),
            is_played: names.iter().all(Option::is_some) && !is_unplayed(*meta),
            names,
        }
    }

    fn is_bye(&self) -> bool {
        self.names.contains(&None)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    Match,
    RoundRobin,
    Swiss,
}

pub struct Tournament {
    pub name: String,
    pub system: System,
    pub rounds: usize,
    /// Its first day, as [`Date::digits`] has it.
    pub start: Option<i64>,
    pub players: Vec<Player>,
    /// Each round's boards, if all its games have one.
    boards: BTreeMap<usize, Option<BTreeSet<usize>>>,
}

pub struct Player {
    pub name: String,
    pub rating: Number,
    /// By their rounds. In a Swiss there is one for each.
    pub games: Vec<Encounter>,
}

/// A round as one player had it.
#[derive(Clone, Copy)]
pub struct Encounter {
    pub round: Option<usize>,
    pub kind: Kind,
    /// As White's would be.
    pub result: GameResult,
}

/// An opponent is known by their place among the players.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Played(usize, Color),
    Forfeit(usize, Color),
    Bye,
    /// The games say nothing of that round.
    Absence,
}

impl Encounter {
    pub fn opponent(&self) -> Option<usize> {
        match self.kind {
            Kind::Played(opponent, _) | Kind::Forfeit(opponent, _) => Some(opponent),
            Kind::Bye | Kind::Absence => None,
        }
    }

    pub fn half_points(&self) -> i64 {
        match self.result {
            GameResult::WhiteWins => 2,
            GameResult::Draw => 1,
            GameResult::BlackWins | GameResult::Unknown => 0,
        }
    }

    pub fn is_played(&self) -> bool {
        matches!(self.kind, Kind::Played(..))
    }
}

impl Player {
    pub fn half_points(&self) -> i64 {
        self.games.iter().map(Encounter::half_points).sum()
    }

    pub fn against(&self, opponent: usize) -> impl Iterator<Item = &Encounter> {
        self.games.iter().filter(move |game| game.opponent() == Some(opponent))
    }
}

impl Tournament {
    /// They are all of one event.
    pub fn of(mut pairings: Vec<Pairing>) -> Result<Self> {
        pairings.retain(|pairing| pairing.names != [None, None]);
        pairings.sort_by_key(|pairing| pairing.round);
        let first = pairings.first().ok_or_else(|| {
            Error::value("there are no games with players to make a crosstable of")
        })?;
        refuse_several_years(&pairings)?;
        let mut tournament = Self {
            name: [&*first.event, &*first.section].join(" ").trim().into(),
            system: System::Swiss,
            rounds: pairings.iter().filter_map(|pairing| pairing.round).max().unwrap_or(0),
            start: pairings.iter().filter_map(|pairing| Some(pairing.date?.span()[0])).min(),
            players: players(&pairings)?,
            boards: boards(&pairings),
        };
        tournament.system = tournament.system(&first.event_type);
        if tournament.system == System::Swiss {
            tournament.fill_rounds()?;
        }
        Ok(tournament)
    }

    /// Until all could have met, only the tag tells a round robin from a Swiss.
    fn system(&self, event_type: &str) -> System {
        let size = self.players.len();
        let opponents = |player: &Player| {
            BTreeSet::from_iter(player.games.iter().filter_map(Encounter::opponent)).len()
        };
        let met: usize = self.players.iter().map(opponents).sum();
        let has_rounds =
            self.players.iter().flat_map(|player| &player.games).all(|game| game.round.is_some());
        let could_all_meet = !has_rounds || self.rounds + 1 >= size || met == size * (size - 1);
        let is_called = |words: &[&str]| words.iter().any(|word| event_type.contains(word));
        match size {
            2 => System::Match,
            _ if is_called(&["swiss"]) && has_rounds || size > limits::GRID_PLAYERS => {
                System::Swiss
            }
            _ if is_called(&["tourn", "robin"])
                || could_all_meet && 2 * met >= size * (size - 1) =>
            {
                System::RoundRobin
            }
            _ => System::Swiss,
        }
    }

    fn fill_rounds(&mut self) -> Result<()> {
        if self.rounds > limits::SWISS_ROUNDS {
            return Err(Error::limit("this event has too many rounds", limits::SWISS_ROUNDS));
        }
        for Player { name, games, .. } in &mut self.players {
            let absence = |round| Encounter {
                round: Some(round),
                kind: Kind::Absence,
                result: GameResult::BlackWins,
            };
            let mut rounds: Vec<_> = (1..=self.rounds).map(absence).collect();
            for game in &*games {
                let round = game.round.ok_or_else(|| {
                    Error::value(format!("a game of {} has no round, which a Swiss needs", quoted(name)))
                        .with_help("set the Round tags; or `stats player sort by points` gives the standings alone")
                })?;
                if std::mem::replace(&mut rounds[round - 1], *game).kind != Kind::Absence {
                    return Err(Error::value(format!(
                        "{} has two games in round {round}",
                        quoted(name)
                    ))
                    .with_help(
                        "`filter unique` drops doubles; for a knock-out, use `stats player`",
                    ));
                }
            }
            *games = rounds;
        }
        Ok(())
    }

    /// Why the table may not be the whole event's.
    pub fn doubts(&self) -> Vec<Error> {
        let games = self.players.iter().flat_map(|player| &player.games);
        let unfinished = games.filter(|game| !game.result.is_known()).count().div_ceil(2);
        let unfinished = (unfinished > 0).then(|| {
            format!("no points are given for {} with no result", counted(unfinished, "game"))
        });
        let missing = match self.system {
            System::Match => self.missing_rounds(),
            System::RoundRobin => self.missing_meetings(),
            System::Swiss => self.missing_pairings().or_else(|| self.missing_boards()),
        };
        let missing = missing.map(|sign| format!("games seem to be missing: {sign}"));
        missing.into_iter().chain(unfinished).map(Error::value).collect()
    }

    fn missing_rounds(&self) -> Option<String> {
        let round = (1..=self.rounds).find(|round| !self.boards.contains_key(round))?;
        Some(format!("there is none of round {round}"))
    }

    fn missing_meetings(&self) -> Option<String> {
        let players = &self.players;
        let pairs = || {
            (0..players.len())
                .flat_map(|one| (one + 1..players.len()).map(move |other| (one, other)))
        };
        let meetings = |&(one, other): &(usize, usize)| players[one].against(other).count();
        let most = pairs().max_by_key(meetings)?;
        let fewer: Vec<_> = pairs().filter(|pair| meetings(pair) < meetings(&most)).collect();
        let told = |pair: &(usize, usize)| {
            let (one, other) = (quoted(&players[pair.0].name), quoted(&players[pair.1].name));
            format!("{one} and {other} have met {}", counted(meetings(pair), "time"))
        };
        let others = if fewer.len() > 1 {
            format!("; {} have met less often in all", counted(fewer.len(), "pair"))
        } else {
            String::new()
        };
        Some(format!("{}, but {}{others}", told(fewer.first()?), told(&most)))
    }

    /// One who has withdrawn is not missed.
    fn missing_pairings(&self) -> Option<String> {
        let gaps = self.players.iter().flat_map(|player| {
            let last =
                player.games.iter().rposition(|game| game.kind != Kind::Absence).unwrap_or(0);
            let absences = player.games[..last].iter().filter(|game| game.kind == Kind::Absence);
            absences.map(|game| (game.round, &player.name))
        });
        let gaps: BTreeSet<_> = gaps.collect();
        let &(round, name) = gaps.first()?;
        let others = if gaps.len() > 1 {
            format!(", and there are {} such gaps", gaps.len())
        } else {
            String::new()
        };
        Some(format!("{} has no game or bye in round {}{others}", quoted(name), round?))
    }

    fn missing_boards(&self) -> Option<String> {
        self.boards.iter().find_map(|(round, boards)| {
            let (board, _) = (1..).zip(boards.as_ref()?).find(|(board, there)| board != *there)?;
            Some(format!("round {round} has no board {board}"))
        })
    }
}

fn players(pairings: &[Pairing]) -> Result<Vec<Player>> {
    let names = BTreeSet::from_iter(pairings.iter().flat_map(|pairing| &pairing.names).flatten());
    let places: BTreeMap<_, _> = names.iter().copied().zip(0..).collect();
    let new = |&name: &&String| Player { name: name.clone(), rating: None, games: Vec::new() };
    let mut players: Vec<_> = names.iter().map(new).collect();
    for pairing in pairings {
        let place = |side: Color| pairing.names[side as usize].as_ref().map(|name| places[name]);
        if pairing.names.contains(&Some(String::new()))
            || place(Color::White) == place(Color::Black)
        {
            let round = pairing.round.map(|round| format!(" of round {round}")).unwrap_or_default();
            return Err(Error::value(format!("a game{round} does not name two players"))
                .with_help("set its White and Black tags, or leave it out with `where`"));
        }
        for (side, own) in Color::ALL.into_iter().filter_map(|side| Some((side, place(side)?))) {
            let kind = match place(!side) {
                Some(opponent) if pairing.is_played => Kind::Played(opponent, side),
                Some(opponent) => Kind::Forfeit(opponent, side),
                None => Kind::Bye,
            };
            let player = &mut players[own];
            player.rating = player.rating.or(pairing.ratings[side as usize]);
            player.games.push(Encounter {
                round: pairing.round,
                kind,
                result: pairing.results[side as usize],
            });
        }
    }
    Ok(players)
}

fn boards(pairings: &[Pairing]) -> BTreeMap<usize, Option<BTreeSet<usize>>> {
    let of_round = |games: &[Pairing]| {
        Some((
            games[0].round?,
            games.iter().filter(|game| !game.is_bye()).map(|game| game.board).collect(),
        ))
    };
    pairings.chunk_by(|one, other| one.round == other.round).filter_map(of_round).collect()
}

fn refuse_several_years(pairings: &[Pairing]) -> Result<()> {
    let dates = || pairings.iter().filter_map(|pairing| pairing.date);
    let first = dates().min_by_key(|date| date.span()[1]);
    let last = dates().max_by_key(|date| date.span()[0]);
    let Some((first, last)) = first.zip(last) else { return Ok(()) };
    let day = |digits| Date::of_digits(digits).day_number();
    // The day 31 that ends the span of a month may be no day at all.
    let end_of_first = (0..4).find_map(|sooner| day(first.span()[1] - sooner));
    if day(last.span()[0])
        .zip(end_of_first)
        .is_some_and(|(last, first)| last - first > LONGEST_DAYS)
    {
        return Err(Error::value(format!(
            "these games are from {first} to {last}, and so of several events"
        ))
        .with_help(format!("choose one with a condition such as `@Date == {}`", last.year)));
    }
    Ok(())
}
