"""Which rows make one game: those of its players, or the two sides' accounts of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from slamopolis.transfer.answers import Answers
from slamopolis.transfer.sheets import cells
from slamopolis.transfer.sheets.columns import Columns
from slamopolis.transfer.sheets.games import Claim, SheetGame, folded, listed

T = TypeVar("T")
Rows = list[SheetGame]  # each holds one row, before they are joined


def _grouped(things: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return list(groups.values())


def _groups(row: SheetGame) -> tuple[str, ...]:
    return tuple(map(folded, row.groups))


def games_of_players_rows(rows: Rows, columns: Columns, answers: Answers, offers: list[str]) -> list[SheetGame]:
    """For a sheet with a row for each player of each game."""
    offers.append("games_by")
    labelled, grouped = bool(columns.where("game")), bool(columns.where("group"))

    def key(row: SheetGame) -> Hashable:
        return row.when.day, folded(row.label) if labelled else _groups(row) if grouped else row.when

    sets = _grouped(rows, key)
    if labelled and grouped:
        sets = _split_by_groups(sets, columns)
    runs, run = {}, 0
    for above, row in zip([None, *rows], rows, strict=False):
        same = above and (key(above), above.when, above.line.block) == (key(row), row.when, row.line.block)
        runs[row] = run = run + (not same)
    sets = [_without_repeats(each) for each in sets]
    if answers.games_by == "block":
        sets = [part for each in sets for part in _grouped(each, runs.get)]
    elif answers.games_by and answers.games_by.isdigit():
        size = int(answers.games_by)
        sets = [each[start : start + size] for each in sets for start in range(0, len(each), size)]
    games = [_joined(each, (labelled or grouped) and answers.games_by in (None, "number")) for each in sets]
    if not answers.games_by:
        _doubt_joins(games, sets, runs, columns)
    return sorted(games, key=lambda game: game.line.number)


def _split_by_groups(sets: list[Rows], columns: Columns) -> list[Rows]:
    """Game numbers start again in each division. But a column such as "group" may be about a player, and no game."""
    parts = [_grouped(each, _groups) for each in sets]
    about_players = any(len(each) > 1 and min(map(len, each)) == 1 and sum(map(len, each)) <= 4 for each in parts)
    if not about_players or columns.answered >= {*columns.where("group")}:
        return [part for each in parts for part in each]
    called = listed(map(columns.called, columns.where("group")))
    for rows, each in zip(sets, parts, strict=True):
        if len(each) > 1:
            rows[0].groups = ()
            cause = (
                f"the rows of {rows[0]} differ in {called}. Say whether that tells games apart (group) or not (ignore)."
            )
            rows[0].doubt("columns", cause, f"group#{columns.where('group')[0]}")
    return sets


def _without_repeats(rows: Rows) -> Rows:
    """A game pasted twice is one game. A single repeated row may hide a mistyped name, so it stays an error."""
    figures = [[(each.key, each.score, each.rank, each.outcome) for each in row.entrants] for row in rows]
    size = len({tuple(each) for each in figures})
    return rows[:size] if rows[0].label and size > 1 and figures == figures[:size] * (len(rows) // size) else rows


def _joined(rows: Rows, numbered: bool) -> SheetGame:
    game = SheetGame(rows[0].line, rows[0].when, rows[0].label, rows[0].groups, numbered=numbered)
    for row in rows:
        game.entrants += row.entrants
        game.doubts += row.doubts
        game.claims += [claim for claim in row.claims if claim not in game.claims[:8]]
        game.spoilt |= row.spoilt
    players = {each.key for each in game.entrants}
    if stranger := next((claim for claim in game.claims if not claim.first <= players), None):
        game.doubt("columns", f"the winner of {game} is not one of its players.", stranger.column)
        game.claims = []
    said = {each.key: each.outcome for each in game.entrants if each.outcome}
    if said:
        column, counts = next(iter(said.values()))[0], Counter(outcome for _, outcome in said.values())
        first = frozenset(key for key, (_, outcome) in said.items() if outcome != "loss")
        scores = [each.score for each in game.entrants]
        if counts["win"] > 1 and (len(players) == 4 or None in scores):
            game.doubt("leave_out", f"{game} has more than one winner, as a game between teams has.")
        elif not first or (counts["win"] and counts["draw"]) or (counts["draw"] == 1 and len(said) > 1):
            game.doubt("columns", f"the results of the players of {game} do not fit together.", column)
        else:
            game.claims.append(Claim(column, first if counts["draw"] != 1 else frozenset()))
    return game


def _doubt_joins(games: list[SheetGame], sets: list[Rows], runs: dict[SheetGame, int], columns: Columns) -> None:
    """Four rows under one number may be two games of two."""

    def apart(key: Callable[[SheetGame], Hashable]) -> list[SheetGame]:
        """The games that the key cuts into whole games, unless it mostly cuts off single players."""
        sizes = {game: Counter(map(key, rows)).values() for game, rows in zip(games, sets, strict=True)}
        cut = [game for game, each in sizes.items() if len(each) > 1]
        whole = [game for game in cut if min(sizes[game]) > 1]
        return whole if 2 * len(whole) >= len(cut) else []

    for game in games:
        if not game.numbered and len(game.entrants) > (4 if game.when.clock else 3):
            cause = f"nothing says which of the {len(game.entrants)} players of {game.when.day} played each other."
            game.doubt("games_by", cause)
    if all(len(game.entrants) < 4 for game in games):
        return
    for at in columns.where(""):
        for game in apart(lambda row: cells.code(row.line.row.at(at))):  # noqa: B023 - it is called at once
            cause = f"the rows of {game} differ in {columns.called(at)}, as if they were of separate games."
            game.doubt(
                "columns", f"{cause} Say whether that column tells games apart (group) or not (ignore).", f"#{at}"
            )
    for game in apart(runs.get):
        if not game.doubts:
            game.doubt("games_by", f"the rows of {game} stand in separate blocks, as if the numbers started again.")


def pair_sides(rows: Rows, has_opponent: bool, answers: Answers, offers: list[str]) -> tuple[Rows, str | None]:
    """For a sheet with a row for each game, which it may give once from each side. Also returns what to ask."""
    pairs = [row for row in rows if len(row.entrants) == 2]
    by_number = bool(_answered(pairs, True))
    mirrors = _mirrors(pairs, by_number)
    all_mirrored = bool(mirrors) and 2 * len(mirrors) == len(pairs)
    if has_opponent or all_mirrored or answers.sides:
        offers.append("sides")
    plainly_both = has_opponent and all_mirrored and by_number
    if not answers.sides and not plainly_both:
        if unsure := next(iter(mirrors) if all_mirrored else iter(_answered(pairs, True) * has_opponent), None):
            return _numbered(rows), (
                f"has {listed(unsure.names)} against each other both ways round, as in row {unsure.line.number}. "
                "Say whether it lists each game from both sides, or each row is a game of its own."
            )
    elif answers.sides != "one":
        for second, first in mirrors.items():
            for own, other in zip(first.entrants, reversed(second.entrants), strict=True):
                own.score, own.rank = other.score if own.score is None else own.score, own.rank or other.rank
            first.doubts += second.doubts
            first.spoilt |= second.spoilt
        paired = {*mirrors, *mirrors.values()}
        for row in _answered([row for row in pairs if row not in paired], by_number):
            row.doubt("leave_out", f"the two sides, {listed(row.names)}, disagree about {row}.")
        rows = [row for row in rows if row not in mirrors]
    return _numbered(rows), None


def _meeting(row: SheetGame, by_number: bool, way: int = 1) -> Hashable:
    return row.when, by_number and folded(row.label), _groups(row), *(each.key for each in row.entrants[::way])


def _answered(pairs: Rows, by_number: bool) -> Rows:
    """Those for which another row has the same two players the other way round."""
    meetings = {_meeting(row, by_number) for row in pairs}
    return [row for row in pairs if _meeting(row, by_number, -1) in meetings]


def _mirrors(pairs: Rows, by_number: bool) -> dict[SheetGame, SheetGame]:
    """Each row that tells an earlier row's game from the other side, with that row."""
    waiting: dict[Hashable, Rows] = defaultdict(list)
    mirrors = {}
    for row in pairs:
        scores = {each.key: each.score for each in row.entrants}
        result = None not in scores.values() and frozenset(scores.items()), frozenset(each.first for each in row.claims)
        if earlier := waiting.get((_meeting(row, by_number, -1), result)):
            mirrors[row] = earlier.pop(0)
        else:
            waiting[_meeting(row, by_number), result].append(row)
    return mirrors


def _numbered(games: Rows) -> Rows:
    """A game column tells the games apart, unless it has one value for different games, such as the game's title."""
    kept, unique = [], True
    for same in _grouped(games, lambda game: (game.when.day, folded(game.label), _groups(game))):
        results = {(*((each.key, each.score, each.rank) for each in game.entrants), *game.claims) for game in same}
        pasted_twice = len(results) == 1 and any(map(str.isdigit, same[0].label))
        kept += same[:1] if pasted_twice else same
        unique &= pasted_twice or len(same) == 1 or not same[0].label
    for game in kept:
        game.numbered = unique and any(map(str.isdigit, game.label))
    return sorted(kept, key=lambda game: game.line.number)
