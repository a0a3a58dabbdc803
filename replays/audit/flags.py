"""What deserves a referee's look. None of it is a fault: each has an innocent explanation."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import pairwise
from uuid import UUID

from msgspec import Struct

from games.access.models import Scope
from games.catalogue.tubes import outside_tube
from games.engine.log.history import cited_seals, is_referees, is_ruling
from games.engine.log.line import Line
from games.engine.rules import events as e
from games.leagues.models import linked_accounts
from games.leagues.names import name_key
from games.leagues.readers import short_names
from games.store.log.models import Game
from games.store.projector import reading
from replays.audit.verification import Verification

MANY_UNDOS = 5  # and at least one to this many moves:
MOVES_TO_AN_UNDO = 20
LONG_UNDO = 10
CLOCK_SLACK = timedelta(minutes=1)
MOST_CITED = 20


class Cited(Struct, omit_defaults=True):
    """An entry by its number, or a move by its lasting id."""

    label: str
    entry: int | None = None
    step: str | None = None


class AuditFlag(Struct):
    """`cited` holds the first 20 of `count`."""

    kind: str
    title: str
    detail: str
    count: int
    cited: list[Cited]


_WORDS = {
    "imported": ("Imported with its history", "Who wrote these entries, and when, is the word of the log's signer."),
    "after_end": ("Edited after the end", "The game had finished before these entries were written."),
    "many_undos": ("Many undos", f"At least {MANY_UNDOS}, and at least one for every {MOVES_TO_AN_UNDO} moves."),
    "long_undo": ("A long undo", f"One undo took back more than {LONG_UNDO} moves."),
    "corrections": ("Corrected at the table", "Recorded moves were changed without a referee. Each entry says how."),
    "outside_tube": ("Kaps outside the registered tube", "Their owner's tube list does not hold them, or not so many."),
    "statements": ("Statement decisions", "The table, not the rules, decided what a printed statement does."),
    "overrides": ("Overrides", "A referee's penalty, forfeit or setting of the table stands among the moves."),
    "score_alone": ("Finished with the score alone", "The result was given, and does not follow from the moves."),
    "rulings": ("Rulings", "Each is listed with its reason."),
    "agreed": ("Corrections agreed by the players", "Every player said yes, and no referee was asked."),
    "imported_rulings": ("Imported already ruled", "Nothing shows that whoever ruled did not play in the game."),
    "own_referee": ("Ruled on by one of its players", "They imported the ruling, or claimed their player later."),
    "own_scorer": ("Recorded by one of its players", "Their account, token or pass wrote entries of this game."),
    "offline": ("Entered offline", "These entries waited on a phone. When they were entered is that phone's word."),
    "aside": ("A phone's other moves", "A phone had other moves than the saved game, and they were not chosen."),
    "clock": ("The clock went back", "These entries are dated before the ones that they follow."),
    "renamed": ("A player's name has changed", "They were renamed or merged since the game was set up."),
    "erased": ("Erased names or reasons", "The log still holds their hashes, so the chain is whole."),
    "own_options": ("Not the league's rule options", "It was played with other options than the league has now."),
}


def flags_of(game: Game, found: Verification) -> list[AuditFlag]:
    """None for a log that is not sound, where the fault is what deserves the look."""
    if len(found.history.entries) < max(len(found.rows), 1):
        return []
    cited = dict(_of_entries(game, found)) | dict(_of_moves(game, found.history.line))
    came = Cited(f"entries 1 to {game.imported_entries}, signed by {game.imported_signer}")
    cited["imported"] = [came] if game.imported_signer else []
    cited["renamed"] = list(_renamed(game, found))
    cited["own_options"] = [Cited("entry 1", 1)] if game.has_own_options else []
    return [
        AuditFlag(kind, *words, len(cited[kind]), cited[kind][:MOST_CITED])
        for kind, words in _WORDS.items()
        if cited[kind]
    ]


def _entries(numbers: Iterable[int]) -> list[Cited]:
    return [Cited(f"entry {number}", number) for number in numbers]


def _of_entries(game: Game, found: Verification) -> Iterator[tuple[str, list[Cited]]]:
    entries = found.history.entries
    assert entries[0].setup
    line, ended, late, undos, long = Line(entries[0].setup), False, [], [], []
    for entry in entries:
        if ended and entry.correction:
            late.append(entry.number)
        if entry.correction and entry.correction.kind == "undo":
            undos.append(entry.number)
            long += [entry.number] * (len(line.steps) - entry.after > LONG_UNDO)
        line.extend(entry)
        ended |= line.finished
    players = _players_ids(game)
    own = [entry for entry in entries if entry.actor.id in players or entry.actor.kind == "pass"]
    yield "after_end", _entries(late)
    yield "many_undos", _entries(undos if len(undos) >= max(MANY_UNDOS, len(line.steps) / MOVES_TO_AN_UNDO) else [])
    yield (
        "corrections",
        _entries(each.number for each in entries if each.correction and each.correction.kind == "correct"),
    )
    yield "long_undo", _entries(long)
    rulings = [entry for entry in entries if is_referees(entry)]
    imported = [entry for entry in rulings if entry.actor.kind == "import" or entry.number <= game.imported_entries]
    yield "rulings", _entries(entry.number for entry in rulings)
    yield "imported_rulings", _entries(entry.number for entry in imported)
    yield "agreed", _entries(entry.number for entry in entries if is_ruling(entry) and not is_referees(entry))
    yield "own_referee", _entries(entry.number for entry in own if is_referees(entry))
    yield "own_scorer", _entries([entry.number for entry in own if entry.steps][:1])
    yield "clock", _entries(late.number for early, late in pairwise(entries) if early.at - late.at > CLOCK_SLACK)
    yield "offline", _entries(entry.number for entry in entries if entry.waited is not None)
    yield "aside", _entries(entry.number for entry in entries if entry.aside)
    missing = (entry.number for entry in entries if not set(cited_seals(entry)) <= found.texts.keys())
    yield "erased", _entries(() if short_names() else missing)  # a visitor is given no sealed text at all


def _players_ids(game: Game) -> set[UUID]:
    """The ids under which its players write: their accounts, now or earlier, and the tokens that those issued."""
    accounts = linked_accounts(reading.players(game))
    return accounts | set(
        game.league.grants.of(Scope.TOKEN).filter(issued_by__in=accounts).values_list("pk", flat=True)
    )


def _of_moves(game: Game, line: Line) -> Iterator[tuple[str, list[Cited]]]:
    moves = [(Cited(f"move {move}", step=step.id), step.events[0]) for move, step in enumerate(line.steps, 1)]
    yield "statements", [cited for cited, lead in moves if isinstance(lead, e.Confronted) and lead.statements]
    yield "overrides", [cited for cited, lead in moves if isinstance(lead, e.Penalised | e.Forfeited | e.TableSet)]
    yield "score_alone", [cited for cited, lead in moves if isinstance(lead, e.ScoreGiven)]
    strays = outside_tube(game, line)
    yield "outside_tube", [Cited(f"{each.kap.label} at move {each.move}", step=each.step) for each in strays]


def _renamed(game: Game, found: Verification) -> Iterator[Cited]:
    seats = game.seats.select_related("player__merged_into")
    for seat, seated in zip(seats, found.history.line.setup.players, strict=False):
        sealed = found.texts.get(seated.name)
        if sealed and name_key(sealed.text) != name_key(seat.name):
            yield Cited(f"{sealed.text} is now {seat.name}")
