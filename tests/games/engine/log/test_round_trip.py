import codecs
import random
from datetime import UTC, datetime

import pytest
from msgspec import structs

from games.engine.bots.simulate import simulate
from games.engine.log.entries import Placed
from games.store.log import keys, repository
from games.store.log.files import export_log, read_log
from games.store.service import scoring, starting


def test_an_export_holds_the_stored_bytes_an_entry_a_line(game):
    data = export_log(game)
    rows, seals, log = read_log(data)
    assert rows == repository.rows(game)
    assert all(row.body in line for row, line in zip(rows, data.splitlines()[:-1], strict=True))
    assert {(seal.digest, seal.salt, seal.text) for seal in seals} == set(
        game.seals.values_list("digest", "salt", "text")
    )
    assert (log.game, log.signer, log.erased) == (game.uuid, keys.fingerprint(), [])


def test_a_byte_order_mark_and_windows_line_ends_do_no_harm(game):
    data = codecs.BOM_UTF8 + export_log(game).replace(b"\n", b"\r\n") + b"\r\n"
    assert read_log(data).rows == read_log(export_log(game)).rows


def test_undos_redos_and_rulings_verify(corrected):
    log = read_log(corrected).log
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


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_play_undo_and_redo_verifies(club, seed):
    rng, record = random.Random(seed), simulate(seed, tube_size=40, players=3)
    game = club.store(structs.replace(record, moves=record.moves[:100]))
    for _ in range(40):
        if game.undone and rng.random() < 0.5:
            scoring.redo(game, club.request(game))
        elif game.moves and rng.random() < 0.4:
            scoring.undo(game, club.request(game), rng.randrange(max(game.moves - 70, 0), game.moves))
        elif more := record.moves[game.moves :][: rng.randint(1, 40)]:
            scoring.record_moves(game, club.request(game), more)
    assert read_log(export_log(game)).log.line.moves() == record.moves[: game.moves]
