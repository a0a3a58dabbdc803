"""A move in plain words, and a confrontation's arithmetic, for the entry page, the replay and the audit.

Everything here takes the table as it was *before* the move, and reports what the events say without judging them.
"""

from collections.abc import Iterable, Sequence

from msgspec import UNSET, Struct

from games.engine.rules import events as e
from games.engine.rules.kaps import FILLED, Role
from games.engine.rules.table import Table

MOST_NAMED = 4

ENDINGS: dict[e.Ending, str] = {
    "played_out": "The game is played out",
    "time": "The game ends on time",
    "concession": "The game ends by concession",
    "ruling": "The game ends by a ruling",
    "score": "The game ends with the score alone",
}

EXTRAS: dict[e.TermKind, str] = {
    "board": "the Bonus Battleboard",
    "point": "the defender's point",
    "slammer": "a Grand Slammer",
}


class Item(Struct, frozen=True):
    """One line of a side's sum."""

    kind: e.TermKind
    label: str
    points: int
    rule: str
    kap: str | None = None


class Column(Struct, frozen=True):
    role: Role
    seat: int
    terms: list[Item]
    total: int
    won: bool


class Arithmetic(Struct, frozen=True):
    """`reason` says why `winner` won, or why nobody did, and `rule` is the rule behind that."""

    attacker: Column
    defender: Column
    winner: Role | None
    reason: str
    rule: str

    @property
    def sides(self) -> tuple[Column, Column]:
        return self.attacker, self.defender


def arithmetic(table: Table, event: e.Confronted) -> Arithmetic:
    assert table.battle

    def column(role: Role, seat: int, terms: list[e.Term]) -> Column:
        items = [_item(table, event, role, term) for term in terms]
        return Column(role, seat, items, sum(term.points for term in terms), event.winner == role)

    attacker = column("attacker", table.battle.attacker.seat, event.attack)
    defender = column("defender", table.battle.defender.seat, event.defense)
    return Arithmetic(attacker, defender, event.winner, *_reason(table, event))


def _item(table: Table, event: e.Confronted, role: Role, term: e.Term) -> Item:
    if term.kap is None:
        labels = {
            "slam": "Made the latest slam",
            "board": "Bonus Battleboard",
            "point": "Defender's point",
            "slammer": "Grand Slammer",
        }
        return Item(term.kind, labels[term.kind], term.points, "6.2")
    kap = table.kaps[term.kap]
    if term.kind == "statement":
        return Item(term.kind, f"Statement of {kap.label}: “{kap.statement}”", term.points, "6.3", kap.id)
    label = f"{kap.label}, played from the Line" if term.kind == "action" else kap.label
    if any(statement.kap == kap.id for statement in event.statements or ()):
        return Item(term.kind, f"{label} (statement used in place of its points)", term.points, "6.3", kap.id)
    return Item(term.kind, f"{label} ({'Attack' if role == 'attacker' else 'Defense'})", term.points, "6.2", kap.id)


def _deciding_kap(event: e.Confronted) -> str | None:
    return next((statement.kap for statement in event.statements or () if statement.winner is not UNSET), None)


def _reason(table: Table, event: e.Confronted) -> tuple[str, str]:
    attack, defense = event.totals
    if (kap := _deciding_kap(event)) is not None:
        return f"The statement of {table.label(kap)} names the winner.", "6.4"
    if attack != defense:
        return "The higher total wins.", "6.4"
    if event.winner:
        return "In this game the defender wins on equal totals.", "6.5"
    return "The totals are equal, so nobody wins.", "6.5"


def sentence(table: Table, events: Sequence[e.Event], names: Sequence[str]) -> str:
    """One move and its consequences, `names` being in seat order. Plain text: a page has to escape it."""
    return " ".join(words for event in events if (words := _tell(table, event, names)))


def _tell(table: Table, event: e.Event, names: Sequence[str]) -> str:
    match event:
        case e.BasestackSlammed():
            return _basestack_slammed(table, event, names[event.seat])
        case e.LineJoined():
            return f"{names[event.seat]} puts {_kaps(table, event.kaps)} in the Enforcement Line."
        case e.ArmoryStacked():
            return _armory_stacked(table, event, names[event.seat])
        case e.BoardBought():
            board = f"a {event.points}-point Bonus Battleboard"
            return f"{names[event.seat]} buys {board}, paying with {_kaps(table, event.pay)}."
        case e.AttackDeclared():
            return _attack_declared(table, event, names)
        case e.MercenaryDeclared():
            regroups = f"regroups into {_count(len(event.stacks), 'new Armorystack')}"
            declares = f"{names[event.attacker]} declares the Mercenary Rule against {names[event.defender]}"
            return f"{declares}, who {regroups if event.stacks else 'has too few loose Kaps to regroup'}."
        case e.BattlestackSlammed():
            return f"{names[event.seat]} slams the Battlestack and {_flips(table, event.flipped, event.faced)}."
        case e.Confronted():
            return _confronted(table, event, names)
        case e.BattleEnded():
            return _battle_ended(table, event, names)
        case e.AttacksEnded():
            return f"{names[event.seat]} closes the series of attacks."
        case e.SeriesClosed():
            return _series_closed(event, names[event.taker])
        case e.TurnEnded():
            return f"{names[event.seat]} {'passes' if event.empty else 'ends the turn'}."
        case e.TurnPassed():
            return f"It is {names[event.to]}'s turn."
        case e.Conceded():
            return f"{names[event.seat]} concedes."
        case e.TimeCalled():
            return "Time is called: this round is the last."
        case e.GameEnded():
            return _game_ended(table, event, names)
        case e.ScoreGiven():
            scores = listed(f"{name} {circle}" for name, circle in zip(names, event.circles, strict=False))
            return f"{'The referee awards this score' if event.awarded else 'The final score is'}: {scores}."
        case e.Penalised():
            return f"The referee takes {_count(event.count, 'Kap')} from {names[event.seat]}'s Winner's Circle."
        case e.Forfeited():
            return f"The referee rules that {names[event.seat]} forfeits the game."
        case e.TableSet():
            return _table_set(event, names)


def _basestack_slammed(table: Table, event: e.BasestackSlammed, name: str) -> str:
    slams = f"{name} {'takes the extra slam' if table.turn.slams else 'slams the Basestack'}"
    if event.chill:
        again = event.extra_slam and table.seats[event.seat].unslammed > len(event.flipped)
        return f"{slams} and flips all ten: a Chill{', which earns another slam' if again else ''}!"
    return f"{slams} and {_flipped([kap.label for kap in event.flipped], event.faced)}."


def _armory_stacked(table: Table, event: e.ArmoryStacked, name: str) -> str:
    size = len(table.seats[event.seat].armory.get(event.stack, ())) + len(event.kaps)
    fills = ", which fills it" if size == FILLED else ""
    return f"{name} puts {_kaps(table, event.kaps)} on Armorystack {event.stack}{fills}."


def _attack_declared(table: Table, event: e.AttackDeclared, names: Sequence[str]) -> str:
    verb = "attacks" if event.attacker == table.turn.seat else "counter-attacks"
    stacks = f"Armorystack {event.attacker_stack} against Armorystack {event.defender_stack}"
    board = ""
    if event.board is not None:
        board = f", on a {table.seats[event.attacker].boards[event.board]}-point Bonus Battleboard"
    words = f"{names[event.attacker]} {verb} {names[event.defender]}, {stacks}{board}."
    leftovers = len(table.contested)
    return f"{words} The Battlestack also holds {_count(leftovers, 'leftover')}." if leftovers else words


def _confronted(table: Table, event: e.Confronted, names: Sequence[str]) -> str:
    sums = arithmetic(table, event)
    attacker, defender = names[sums.attacker.seat], names[sums.defender.seat]
    meeting = (
        f"{attacker} attacks with {_forces(table, sums.attacker)}, "
        f"and {defender} defends with {_forces(table, sums.defender)}: "
        f"{sums.attacker.total} to {sums.defender.total}."
    )
    if event.winner is None:
        return f"{meeting} It is a tie, and nothing is conquered."
    how = " the tie" if sums.rule == "6.5" else ""
    if (kap := _deciding_kap(event)) is not None:
        how = f" by the statement of {table.label(kap)}"
    winner = attacker if sums.attacker.won else defender
    return f"{meeting} {winner} wins{how} and conquers {_count(len(event.conquered), 'Kap')}."


def _forces(table: Table, side: Column) -> str:
    sent = _kaps(table, [term.kap for term in side.terms if term.kind == "kap" and term.kap is not None])
    extras = [table.label(term.kap) for term in side.terms if term.kind == "action" and term.kap is not None]
    extras += [EXTRAS[term.kind] for term in side.terms if term.kind in EXTRAS]
    return f"{sent} (plus {listed(extras)})" if extras else sent


def _battle_ended(table: Table, event: e.BattleEnded, names: Sequence[str]) -> str:
    assert table.battle
    attacker, defender = (names[side.seat] for side in table.battle.sides)
    words = f"The Battlestack ends: {attacker} banks {event.attacker_took} and {defender} {event.defender_took}."
    return f"{words} {attacker} loses the Bonus Battleboard." if event.board_lost else words


def _series_closed(event: e.SeriesClosed, name: str) -> str:
    banks = f"{name} banks {_count(len(event.banked), 'leftover')}." if event.banked else ""
    trashes = f"{name} trashes {_count(len(event.trashed), 'leftover')} of their own." if event.trashed else ""
    return " ".join(filter(None, (banks, trashes)))


def _game_ended(table: Table, event: e.GameEnded, names: Sequence[str]) -> str:
    kings = [name for name, rank in zip(names, event.ranks, strict=True) if rank == 1]
    result = f"{kings[0]} is King of Kaps" if len(kings) == 1 else f"{listed(kings)} share first place"
    return f"{'The game is ranked again' if table.finished else ENDINGS[event.ending]}: {result}."


def _table_set(event: e.TableSet, names: Sequence[str]) -> str:
    placed = sum(len(placing.kaps) for repair in event.seats for placing in repair.placings)
    placing = f", placing {_count(placed, 'Kap')}" if placed else ""
    slammed = ", with the Basestack already slammed" if event.slammed else ""
    return f"The referee sets the table{placing}. It is {names[event.turn]}'s turn{slammed}."


def _flips(table: Table, kaps: list[str], faced: int) -> str:
    return _flipped([table.label(kap) for kap in kaps], faced)


def _flipped(labels: list[str], faced: int) -> str:
    if not labels:
        return "flips nothing"
    share = f"flips {len(labels)} of {faced}"
    return f"{share}: {listed(labels)}" if len(labels) <= MOST_NAMED else share


def _kaps(table: Table, kaps: Sequence[str]) -> str:
    return listed(map(table.label, kaps)) if 0 < len(kaps) <= MOST_NAMED else _count(len(kaps), "Kap")


def listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
