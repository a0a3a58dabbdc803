import codecs
from datetime import UTC, datetime

import pytest

from games.bots.simulate import simulate
from games.log import store
from games.log.entries import Placed
from games.log.proof import keys
from games.log.proof.stored import export_log, read_log
from games.rules.moves import Penalty
from games.service import rulings, scoring, starting


@pytest.fixture
def game(club):
    return club.store(simulate(1, tube_size=20))


def test_an_export_holds_the_stored_bytes_an_entry_a_line(game):
    data = export_log(game)
    rows, seals, log = read_log(data)
    assert rows == store.rows(game)
    assert all(row.body in line for row, line in zip(rows, data.splitlines()[:-1], strict=True))
    assert {(seal.digest, seal.salt, seal.text) for seal in seals} == set(
        game.seals.values_list("digest", "salt", "text")
    )
    assert (log.game, log.signer, log.erased, log.has_rulings) == (game.uuid, keys.fingerprint(), [], False)


def test_a_byte_order_mark_and_windows_line_ends_do_no_harm(game):
    data = codecs.BOM_UTF8 + export_log(game).replace(b"\n", b"\r\n") + b"\r\n"
    assert read_log(data).rows == store.rows(game)


def test_undos_redos_and_rulings_verify(club, game):
    scoring.undo(game, club.request(game), 3)
    scoring.redo(game, club.request(game))
    winner = game.player_ids[game.seats.filter(rank=1).first().position]
    rulings.override(game, club.request(game, "referee"), Penalty(winner, 1), "Nudged the stack")
    log = read_log(export_log(game)).log
    assert log.has_rulings
    assert log.texts[log.entries[-1].correction.reason].text == "Nudged the stack"


def test_an_erased_name_is_reported_and_breaks_nothing(club):
    result = [Placed(1, 12), Placed(2, None)]
    game = starting.store_result(club.league, club.caller(), ["Ada", "Bo"], result, datetime.now(UTC))
    game.seals.filter(text="Bo").delete()
    log = read_log(export_log(game)).log
    assert (log.names, len(log.erased), log.line.result) == (["Ada", None], 1, result)


def test_a_replaced_key_stays_listed_and_its_logs_still_verify(game, settings, tmp_path):
    settings.KEYS_DIR = tmp_path
    old, before = keys.fingerprint(), export_log(game)
    new = keys.replace_key()
    assert [(key.fingerprint, key.replaced_at is None) for key in keys.listed_keys()] == [(new, True), (old, False)]
    assert (read_log(before).log.signer, read_log(export_log(game)).log.signer) == (old, new)
