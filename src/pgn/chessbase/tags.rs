//! A game's tags, with the names and in the order that ChessBase's own export has.

use rustc_hash::FxHashMap;

use super::annotations::{Annotation, Kind};
use super::record::{Field, Outcome, is_wiped, number};
use super::window::Window;
use super::{Opened, Record, text};
use crate::chess::{Position, Rules, Tags};
use crate::error::Result;
use crate::io::chessbase::Sister;
use crate::pgn::Header;
use crate::words::clock_face;

/// Of one kind. A database's games come event by event, so few are needed at a time.
const REMEMBERED: usize = 1 << 13;
/// Before an entity's fields comes its place in a search tree.
const FIELDS_START: usize = 9;

/// As ChessBase numbers them, from 1.
const NATIONS: &str = "\
    AFG ALB ALG AND ANG ANT ARG ARM AUS AUT AZE BAH BRN BAN BAR BLR BEL BIZ BER BOL \
    BIH BOT BRA IVB BRU BUL BUR CAN CHI CHN COL CRC CRO CUB CYP CZE DEN DJI DOM ECU \
    EGY ENG ESP EST ETH FRO FIJ FIN FRA MKD GAM GEO GER GHA GRE GUA GCI GUY HAI HON \
    HKG HUN ISL IND INA IRI IRQ ISR IRL ITA CIV JAM JPN GCI JOR KAZ KEN KOR KGZ KUW \
    LAT LIB LBA LIE LTU LUX MAC MAD MAS MLI MLT MTN MRI MEX MDA MON MGL MAR MOZ MYA \
    NAM NEP NED AHO NZL NCA NGR NOR PAK PLE PAN PNG PAR PER PHI POL POR PUR QAT ROU \
    RUS ESA SMR SCO SEN SEY SIN SVK SLO RSA SRI SUD SUR SWE SUI SYR TJK TAN THA TTO \
    TUN TUR TKM UGA UKR UAE USA URU URS UZB VEN VIE ISV WLS YEM SCG ZAM ZIM ZAI DDR \
    CSR CMR CHA CPV KIR COM CGO PRK LAO LES MAW MDV MHL OMA NRU MIC NIG KSA TOG TGA \
    VAN VAT TUV SWZ SLE LCA PAP SVI SAM SKI SOL GE2 ZAR RWA LBR NET TPE ASA AGG ARU \
    BEN BHU BDI CAM CAY CAF GCI CIA COA COK GEQ ERI FGB FRG FRP GAB GGB GRN GRL FGA \
    GUM GUI GBS IOM JMY MFR MYF MSG NCF NNN NNA NMI OTM PLW PIG RUF STP SOM SVN HGB \
    PGB TKI TCI WFR NIR ISS GBR SAA MNE SRB CAT BAS KOS";

/// A player, an event or the like, as two pieces of text that are ready for a header.
type Entity = [Vec<u8>; 2];

/// Those of one file that have lately been read.
#[derive(Default)]
struct Entities {
    window: Window,
    known: FxHashMap<u32, Entity>,
}

#[derive(Default)]
pub struct TagWriter {
    players: Entities,
    tournaments: Entities,
    annotators: Entities,
    sources: Entities,
    teams: Entities,
}

impl TagWriter {
    pub fn write(
        &mut self,
        game: &Opened,
        teams: [Option<u32>; 2],
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (record, outcome) = (game.record, game.record.outcome());
        out.clear();
        let [venue, event] =
            self.tournaments.get(record, Sister::Tournaments, record.get(Field::TOURNAMENT))?;
        out.extend_from_slice(venue);
        Header::write_pair("Date", &date(record.get(Field::DATE)), out);
        write_round(record.get(Field::ROUND), record.get(Field::SUBROUND), out);
        for (name, id) in [("White", record.get(Field::WHITE)), ("Black", record.get(Field::BLACK))]
        {
            Header::write_pair(name, &self.players.get(record, Sister::Players, id)?[0], out);
        }
        let result = if outcome == Outcome::BothLost { "0-0" } else { outcome.last_token().text() };
        Header::write_pair("Result", result.as_bytes(), out);
        // Its low bits refine the code, and numbers past E99 are positions of Chess960.
        if let Some(code @ ..500) = (record.get(Field::ECO) >> 7).checked_sub(1) {
            Header::write_pair(
                "ECO",
                &[b'A' + (code / 100) as u8, digit(code / 10), digit(code)],
                out,
            );
        }
        write_count("WhiteElo", record.get(Field::WHITE_ELO) as usize, out);
        write_count("BlackElo", record.get(Field::BLACK_ELO) as usize, out);
        out.extend_from_slice(
            &self.annotators.get(record, Sister::Annotators, record.get(Field::ANNOTATOR))?[0],
        );
        write_start(&game.start, out);
        Header::write_pair(
            "PlyCount",
            itoa::Buffer::new().format(game.codes.plies).as_bytes(),
            out,
        );
        out.extend_from_slice(event);
        out.extend_from_slice(
            &self.sources.get(record, Sister::Sources, record.get(Field::SOURCE))?[0],
        );
        let names = [["WhiteTeam", "BlackTeam"], ["WhiteTeamCountry", "BlackTeamCountry"]];
        let teams =
            teams.map(|team| team.filter(|_| record.base.optional(Sister::Teams).is_some()));
        for (piece, names) in names.into_iter().enumerate() {
            for (name, id) in names.into_iter().zip(teams) {
                let Some(id) = id else { continue };
                write_any(name, &self.teams.get(record, Sister::Teams, id)?[piece], out);
            }
        }
        if let Outcome::Forfeited(_) = outcome {
            Header::write_pair("Termination", b"forfeit", out);
        }
        for (name, value) in game.annotations().take_while(|it| it.node == 0).filter_map(tag_of) {
            write_any(name, value.as_bytes(), out);
        }
        Ok(())
    }
}

impl Entities {
    #[inline]
    fn get(&mut self, record: Record, sister: Sister, id: u32) -> Result<&Entity> {
        if !self.known.contains_key(&id) {
            self.read(record, sister, id)?;
        }
        Ok(&self.known[&id])
    }

    #[inline(never)]
    fn read(&mut self, record: Record, sister: Sister, id: u32) -> Result<()> {
        let (what, describe): (_, fn(Fields) -> Option<Entity>) = match sister {
            Sister::Players => ("a player", player),
            Sister::Tournaments => ("the event", tournament),
            Sister::Annotators => ("the annotator", annotator),
            Sister::Sources => ("the source", source),
            _ => ("a team", team),
        };
        let bytes = self.window.row(record.base.part(sister), id)?.filter(|it| !is_wiped(it));
        let entity = bytes.and_then(|bytes| describe(Fields(&bytes[FIELDS_START..], record)));
        if self.known.len() == REMEMBERED {
            self.known.clear();
        }
        self.known.insert(id, entity.ok_or_else(|| record.damaged(sister, what))?);
        Ok(())
    }
}

/// Each method gives `None` past the end.
#[derive(Clone, Copy)]
struct Fields<'f>(&'f [u8], Record<'f>);

impl Fields<'_> {
    /// As it stands between a tag's quotes.
    fn text(self, at: usize, length: usize) -> Option<String> {
        let text = text::decoded(self.0.get(at..at + length)?, self.1.base.encoding);
        let is_plain = !text.contains(['"', '\\', '\n', '\r']);
        Some(if is_plain { text.into() } else { Tags::escape(&text).replace(['\n', '\r'], " ") })
    }

    fn byte(self, at: usize) -> Option<usize> {
        self.0.get(at).map(|&byte| byte.into())
    }

    fn number(self, at: usize) -> Option<i32> {
        Some(i32::from_le_bytes(*self.0.get(at..)?.first_chunk()?))
    }

    /// Empty if nothing is known of it.
    fn date(self, at: usize) -> Option<Vec<u8>> {
        self.number(at)
            .map(|packed| if packed == 0 { Vec::new() } else { date(packed as u32).into() })
    }

    fn nation(self, at: usize) -> Option<&'static [u8]> {
        let code =
            self.byte(at)?.checked_sub(1).and_then(|index| NATIONS.get(4 * index..4 * index + 3));
        Some(code.unwrap_or_default().as_bytes())
    }
}

fn or_unknown(text: String) -> Vec<u8> {
    if text.is_empty() { "?".into() } else { text.into() }
}

fn player(fields: Fields) -> Option<Entity> {
    let (last, first) = (fields.text(0, 30)?, fields.text(0x1E, 20)?);
    Some([or_unknown(if first.is_empty() { last } else { last + ", " + &first }), Vec::new()])
}

/// The tags of the roster, and those that come later.
fn tournament(fields: Fields) -> Option<Entity> {
    const KINDS: [&str; 9] =
        ["", "game", "match", "tourn", "swiss", "team", "k.o.", "simul", "schev"];
    let (mut venue, mut event) = (Vec::new(), Vec::new());
    Header::write_pair("Event", &or_unknown(fields.text(0, 40)?), &mut venue);
    Header::write_pair("Site", &or_unknown(fields.text(0x28, 30)?), &mut venue);
    write_any("EventDate", &fields.date(0x46)?, &mut event);
    let (kind, speed) = (fields.byte(0x4A)? & 0x1F, fields.byte(0x4A)? >> 5);
    let kind = match (KINDS.get(kind).copied().unwrap_or_default(), fields.byte(0x4B)? & 1) {
        ("" | "team", 1) => "team".into(),
        (kind, 1) => format!("team-{kind}"),
        (kind, _) => kind.into(),
    };
    let speed = ["", " (blitz)", " (rapid)", "", " (corr)"].get(speed).copied().unwrap_or_default();
    write_any("EventType", (kind + speed).trim().as_bytes(), &mut event);
    write_count("EventRounds", fields.byte(0x50)?, &mut event);
    write_any("EventCountry", fields.nation(0x4C)?, &mut event);
    write_count("EventCategory", fields.byte(0x4E)?, &mut event);
    Some([venue, event])
}

fn annotator(fields: Fields) -> Option<Entity> {
    let mut tag = Vec::new();
    write_any("Annotator", fields.text(0, 45)?.as_bytes(), &mut tag);
    Some([tag, Vec::new()])
}

fn source(fields: Fields) -> Option<Entity> {
    let mut tags = Vec::new();
    write_any("SourceTitle", fields.text(0, 25)?.as_bytes(), &mut tags);
    write_any("Source", fields.text(0x19, 16)?.as_bytes(), &mut tags);
    // ChessBase dates even a source that has no name, and does not export that.
    if !tags.is_empty() {
        write_any("SourceDate", &fields.date(0x29)?, &mut tags);
    }
    write_count("SourceVersion", fields.byte(0x31)?, &mut tags);
    write_any("SourceVersionDate", &fields.date(0x2D)?, &mut tags);
    write_count("SourceQuality", fields.byte(0x32)?, &mut tags);
    Some([tags, Vec::new()])
}

/// Its name and its country. A club's teams differ only in their numbers.
fn team(fields: Fields) -> Option<Entity> {
    let name = match (fields.text(0, 45)?, fields.number(0x2D)?) {
        (title, number @ 1..) => format!("{title} {number}"),
        (title, _) => title,
    };
    Some([name.into(), fields.nation(0x36)?.into()])
}

/// Unless it is empty.
#[inline]
fn write_any(name: &str, written: &[u8], out: &mut Vec<u8>) {
    if !written.is_empty() {
        Header::write_pair(name, written, out);
    }
}

/// Unless it is 0.
#[inline]
fn write_count(name: &str, count: usize, out: &mut Vec<u8>) {
    if count > 0 {
        Header::write_pair(name, itoa::Buffer::new().format(count).as_bytes(), out);
    }
}

/// The last of a number.
fn digit(number: u32) -> u8 {
    b'0' + (number % 10) as u8
}

/// A part that is 0 is unknown.
fn date(packed: u32) -> [u8; 10] {
    let mut text = *b"????.??.??";
    for (part, places) in
        [(packed >> 9 & 0xFFF, 0..4), (packed >> 5 & 15, 5..7), (packed & 31, 8..10)]
    {
        for (place, unit) in places.rev().zip([1, 10, 100, 1000]).filter(|_| part > 0) {
            text[place] = digit(part / unit);
        }
    }
    text
}

fn write_round(round: u32, subround: u32, out: &mut Vec<u8>) {
    let (mut digits, mut text) = (itoa::Buffer::new(), arrayvec::ArrayString::<7>::new());
    text.push_str(if round == 0 { "?" } else { digits.format(round) });
    if subround > 0 {
        text.push('.');
        text.push_str(digits.format(subround));
    }
    Header::write_pair("Round", text.as_bytes(), out);
}

fn write_start(start: &Position, out: &mut Vec<u8>) {
    if start.rules() == Rules::Chess960 {
        Header::write_pair("Variant", b"chess 960", out);
    }
    if *start != Position::START {
        Header::write_pair("SetUp", b"1", out);
        Header::write_pair("FEN", start.fen().as_bytes(), out);
    }
}

/// The tag that an annotation of the whole game stands for, if it is one of those.
pub fn tag_of(Annotation { node, kind, data }: Annotation) -> Option<(&'static str, String)> {
    let seconds = |bytes: &[u8]| Some(number(bytes.get(..4)?) / 100);
    let clock = || Some(clock_face(std::time::Duration::from_secs(seconds(data)?.into())));
    let period = |bytes: &[u8; 11]| {
        let (time, increment) = (seconds(bytes)?, seconds(&bytes[4..])?);
        let moves = match number(&bytes[8..10]) {
            moves @ 1..1000 => format!("{moves}/"),
            _ => String::new(),
        };
        let added = if increment > 0 { format!("+{increment}") } else { String::new() };
        (time > 0 || increment > 0).then(|| format!("{moves}{time}{added}"))
    };
    match kind {
        _ if node > 0 => None,
        Kind::WhiteClock => Some(("WhiteClock", clock()?)),
        Kind::BlackClock => Some(("BlackClock", clock()?)),
        Kind::TimeControl => {
            let periods: Vec<_> = data.as_chunks().0.iter().filter_map(period).collect();
            Some(("TimeControl", periods.join(":")))
        }
        _ => None,
    }
}
