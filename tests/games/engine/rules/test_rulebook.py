import re
from pathlib import Path
from typing import get_args

import msgspec

from games.engine.rules.moves import Move
from games.engine.rules.options import Options
from games.engine.rules.record import Record, play_through, read_record
from games.engine.rules.refusals import REFUSALS
from games.engine.rules.rulebook import OPTIONS, RULES, SECTIONS, markdown

DOCS = Path(__file__).parents[4] / "docs"
FORMAT_PAGE = (DOCS / "record-format.md").read_text("utf-8")


def test_the_rules_page_is_current():
    assert (DOCS / "rules.md").read_text("utf-8") == markdown(), "python -m games.engine.rules.rulebook > docs/rules.md"


def test_rules_keep_the_numbers_that_refusals_and_old_rulings_cite():
    assert [len(section.rules) for section in SECTIONS] == [3, 3, 4, 5, 3, 5, 2, 3, 6, 4]


def test_a_reading_is_told_apart_from_the_leaflet():
    assert [point.reading for point in RULES["1.1"].points] == [False, False, True]
    assert not any("†" in point.text for rule in RULES.values() for point in rule.points)


def test_every_option_is_described_with_its_default_first():
    assert {option.name: option.default for option in OPTIONS} == msgspec.structs.asdict(Options())
    for option in OPTIONS:
        assert option.rule in RULES
        for value in option.values:
            assert option.chosen(msgspec.convert({option.name: value.value}, Options)) == value


def test_the_format_page_lists_every_field_move_and_refusal():
    for name in [*Record.__struct_fields__, *(move.__struct_config__.tag for move in get_args(Move))]:
        assert f"| `{name}`" in FORMAT_PAGE
    rows = re.findall(r"^\| ([\d.]+) \| (.+) \|$", FORMAT_PAGE, re.MULTILINE)
    listed = {code: rule for rule, codes in rows for code in re.findall(r"`(\w+)`", codes)}
    assert listed == {code: rule for code, (rule, _) in REFUSALS.items()}


def test_the_format_pages_example_is_a_legal_game():
    example = re.search(r"```json\n(.+?)```", FORMAT_PAGE, re.DOTALL)[1]
    assert play_through(read_record(example.encode())).ranks == [1, 2]
