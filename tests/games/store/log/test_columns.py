from hypothesis import given
from hypothesis import strategies as st

from games.engine.log.entries import hash_of
from games.store.log import columns, repository, sql
from games.store.log.files import export_log, read_log
from tests.analytics.support import result

# As it is stored. Every later release must unpack it.
STORED = (
    "01dd935b4a05300c0557544993340f77d33cbaff25582ee24550443f5dc11c92993f7b301f70fef0e00167fd5687242e4bc4e17172f05a3c"
    "c26a0ff5c85da74b959eca482127f59980d088ae11cddb15b788124eca005e04298e2d6abd2b188edc092bf1b6f349b9cee209e203282fbb"
    "dc4710dc01db9cb44c9bedc95ebe4d3dc996504c48ab06e45349bb0b004f5ab299dc41b13a6213f25698f308f79ee7df0b5e6c504669ed6e"
    "6b2694b324126c6ee4c0398bf204cd86dea8fb1e2f3261eaefcbf8390d01deb8688d75ff31b86b8de8ce81296ba9888be7d7f9e8bbc1305f"
    "095f27bcf80221f9553e6f"
)


def test_a_packed_entry_still_opens():
    assert hash_of(columns.unpack(bytes.fromhex(STORED))) == (
        "9ec51cc5cba869b1920cd67a037a78e8820a1b1d13ba2a84dd6319ae75676ca3"
    )


@given(st.binary())
def test_any_body_comes_back_and_no_damage_raises(body):
    assert columns.unpack(columns.pack(body)) == body
    assert isinstance(columns.unpack(columns.PACKED + body), bytes)


def test_a_result_is_stored_small_and_read_as_it_was_hashed(club):
    game = result(club.league, {"Ada": 1, "Bo": 2})
    [(stored,)], [row] = sql.fetch("SELECT body FROM log_entry", []), repository.rows(game)
    assert len(stored) < len(row.body) / 2 and hash_of(row.body) == row.hash
    assert game.entries.get().body == row.body == read_log(export_log(game)).rows[0].body
