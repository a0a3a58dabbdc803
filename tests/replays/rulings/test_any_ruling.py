"""Whatever is ruled, the preview told the truth, the record checks, the log verifies and the projections hold."""

import random

import pytest
from msgspec import structs

from games.engine.bots.cast import CAST
from games.engine.bots.players import choose
from games.engine.bots.simulate import simulate
from games.engine.corrections.kinds import kaps_brought_in, with_kap
from games.engine.log.logfile import verify_log
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.record import play_through, read_record, write_record
from games.store.log.files import export_log
from games.store.projector import reading, rebuild, table_cache
from replays.rulings import edits as e
from replays.rulings.history import rulings_of
from replays.rulings.preview import preview
from replays.rulings.proposal import Proposal
from replays.rulings.repairs import rejoining
from replays.rulings.revision import revision_of
from replays.rulings.views.comparing import aligned
from tests.replays.disputing import result, rule


def some_edit(game, rng):
    revision = revision_of(game)
    in_force = [each.entry for each in rulings_of(game).values() if not each.overturned_by]
    player = rng.choice(revision.ids)
    names = rng.sample([*revision.names, f"Guest {game.version}"], len(revision.names))
    ids = rng.choice([revision.ids, revision.ids, revision.ids[::-1]])
    tube_size = game.tube_size + rng.choice([0, 0, 1])
    edits = [
        e.InsertMove(m.Penalty(player, rng.randint(1, 3))),
        e.InsertMove(m.Forfeit(player)),
        e.CorrectSetup([e.SeatedPlayer(*each) for each in zip(ids, names, strict=True)], tube_size),
        *([] if revision.void else [e.VoidGame()]),
        *([e.Overturn(rng.choice(in_force))] * 4 if in_force else []),
    ]
    if revision.items:
        index = rng.randrange(len(revision.items))
        key, table = revision.items[index].key, revision.table_before(index)
        edits += [e.RemoveMoves([key]), e.DropFrom(key)]
        if not table.finished:
            other = choose(table, CAST[: len(ids)], rng)
            edits += [e.ChangeMove(key, other), e.InsertMove(other, key)] * 2
    if kaps := [(item, kap) for item in revision.items for kap in kaps_brought_in(item.move)]:
        item, kap = rng.choice(kaps)
        edits += [e.ChangeMove(item.key, with_kap(item.move, structs.replace(kap, attack=rng.randrange(20))))] * 2
    return rng.choice(edits)


def dealt_with(game, edits, rng):
    """Deals with illegal moves in the ways that the preview offers, until there are none."""
    for attempt in range(10):
        proposal = Proposal(game, game.version, edits)
        if not (shown := preview(proposal)).illegal:
            return edits, shown
        first = shown.illegal[0]
        if attempt < 2 and (rejoined := rejoining(proposal, first.number - 1)):
            edits = [*edits, e.InsertMove(rejoined.move, first.step), e.RemoveMoves(rejoined.replaced)]
        else:
            edits = [*edits, rng.choice([e.RemoveMoves([each.step for each in shown.illegal]), e.DropFrom(first.step)])]
    raise AssertionError("removing every illegal move must leave none")


@pytest.mark.parametrize("seed", range(12))
def test_after_any_ruling(club, seed):
    rng = random.Random(seed)
    game = club.store(simulate(seed, players=2 + seed % 3, tube_size=20))
    for _ in range(8):
        before = revision_of(game)
        edits, shown = dealt_with(game, [some_edit(game, rng)], rng)
        rule(club, game, *edits)
        after = revision_of(game)

        gone = {each.step for each in shown.edited if each.how == "removed"}
        assert set(before.positions) - set(after.positions) == gone, "no move goes unannounced"
        assert len(after.positions) == len(after.items)
        assert all(
            pair.recorded.key == pair.ruled.key for pair in aligned(before, after) if pair.recorded and pair.ruled
        )

        checked = play_through(read_record(write_record(reading.record_of(game))))
        assert [len(seat.circle) for seat in checked.seats] == [place.circle for place in shown.after.places]
        assert game.status == shown.after.status
        if game.status == "finished":
            assert result(game) == [(place.name, place.rank, place.circle) for place in shown.after.places]
            assert checked.ranks == [rank for _, rank, _ in result(game)]
        assert len(verify_log(export_log(game)).entries) == game.version
        assert rebuild.differences(game.pk) == []

        for _ in range(rng.randrange(6)):
            if game.status == "playing":
                club.play(game, choose(table_cache.peek(game).copy(), CAST[: len(after.ids)], rng))


@pytest.mark.parametrize("seed", range(6))
def test_one_rejoining_ends_the_cascade_from_any_missing_move(club, seed):
    game = club.store(simulate(seed, players=2 + seed % 3, tube_size=30))
    cascades = 0
    for item in random.Random(seed).sample(revision_of(game).items, 15):
        edits = [e.RemoveMoves([item.key])]
        proposal = Proposal(game, game.version, edits)
        illegal = preview(proposal).illegal
        if illegal and (rejoined := rejoining(proposal, illegal[0].number - 1)):
            edits += [e.InsertMove(rejoined.move, illegal[0].step), e.RemoveMoves(rejoined.replaced)]
            assert not preview(Proposal(game, game.version, edits)).illegal
            cascades += 1
    assert cascades


@pytest.mark.parametrize("seed", range(12))
def test_overturning_any_ruling_at_once_gives_back_the_game(club, seed):
    rng = random.Random(f"back {seed}")
    game = club.store(simulate(seed, tube_size=20))
    line = revision_of(game).line
    for _ in range(3):
        rule(club, game, *dealt_with(game, [some_edit(game, rng)], rng)[0])
        rule(club, game, e.Overturn(game.version))
        assert revision_of(game).line == line


@pytest.mark.parametrize("seed", range(8))
def test_overturning_corrections_of_one_slam_in_any_order_leaves_just_the_others_in_force(club, seed):
    rng, game = random.Random(seed), club.start()
    kaps = [Kap(f"k{n}", f"Kap {n}", 1, 1) for n in range(2)]
    club.play(game, m.Slam("p1", kaps))
    in_force = {}

    def expected():
        now = list(kaps)
        for index, value in in_force.values():
            now[index] = structs.replace(now[index], **value)
        return m.Slam("p1", now)

    for points in range(2, 7):
        in_force[game.version + 1] = rng.randrange(2), {rng.choice(["attack", "defense"]): points}
        rule(club, game, e.ChangeMove("2", expected()))
    for entry in rng.sample(list(in_force), len(in_force)):
        rule(club, game, e.Overturn(entry))
        del in_force[entry]
        assert reading.record_of(game).moves == [expected()]
