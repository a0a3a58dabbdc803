import re
from datetime import date
from io import BytesIO
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops

from slamopolis.recaps import picture, typesetting
from slamopolis.recaps.plain import plain_name
from slamopolis.recaps.shapes import Recap, RecapCrown, RecapHighlight, RecapPlace, RecapResult, RecapSeat, RecapTable
from slamopolis.recaps.text import text_of

ID = uuid4()


def recap_with(name, games=1):
    seats = [RecapSeat(ID, name, 0, 1, 12), RecapSeat(uuid4(), "Bo", 1, 2, 8)]
    upset = RecapHighlight("upset", ID, name, f"beat {name}, who was rated 90 points higher", 90, ID, None)
    best = RecapHighlight("best_score", ID, name, "finished with 12 Kaps, their most yet", 12, ID, None)
    table = RecapTable(ID, name, [RecapPlace(ID, name, 1, 3, 7, 3)])
    results = [RecapResult(ID, name, seats, False, False, False)] * games
    return Recap(
        date(2025, 3, 4), name, False, results, [RecapCrown(ID, name, [name])], [table], [upset], [best], False, False
    )


def test_the_text_tells_the_night():
    assert text_of(recap_with("Ada L."), "https://club.example/x").splitlines() == [
        *("Recap of Tuesday 4 March 2025: Ada L.", "1 game, 2 players", ""),
        *("👑 King of Kaps in Ada L.: Ada L.", ""),
        *("⚡ The upset: Ada L. beat Ada L., who was rated 90 points higher", ""),
        *("Results", "• Ada L. 12, Bo 8", ""),
        *("Table: Ada L.", "• 1st Ada L., 7 points (up 2)", ""),
        *("Personal bests", "• Ada L. finished with 12 Kaps, their most yet", ""),
        "The whole night: https://club.example/x",
    ]
    assert "• and 180 more" in text_of(recap_with("Ada", games=200))


MARKUP = ["@everyone", "<!channel>", "**", "_", "`", "~", "||", "[a](b)", "https://", "a.example", "&lt;", ":smile:"]


@given(st.lists(st.sampled_from([*MARKUP, "\n", "# ", "/start", "\u202e", "\\", " ", "x"]), min_size=1).map("".join))
def test_no_name_becomes_markup_a_mention_a_link_or_a_line(name):
    text = text_of(recap_with(name))
    assert not re.search(r"[@<>*_`~|\[\]#/\\\u202e]|&\w|:\w|\w\.\w", text)
    assert text.count("\n") == text_of(recap_with("Ada")).count("\n")


def test_ordinary_names_are_left_as_they_are():
    for name in ("Ada L.", "D'Arcy-Smith", "Zoë (2)", "Tom & Jo", "王小明"):
        assert plain_name(name) == name
    assert plain_name("נועה") == "\u2068נועה\u2069"


@pytest.mark.parametrize(
    "name", ["Zoë Nguyễn", "Ọlá Łukasz", "Γιώργος", "Дмитрий", "ნინო", "נועה", "محمد", "प्रिया", "สมชาย"]
)
def test_the_packaged_fonts_draw_these_scripts(name):
    runs = typesetting.runs(name)
    assert "".join(text for _, text in runs) == name
    assert {family for family, _ in runs} <= set(typesetting.PACKAGED)


def test_a_letter_that_no_font_has_is_never_a_box(monkeypatch):
    monkeypatch.setattr(typesetting, "SYSTEM", [])
    assert "".join(text for _, text in typesetting.runs("A\U00020000\U0010fff0")) == "A?"


@pytest.mark.parametrize("name", ["W" * 200, "\u0301" * 200, "…" * 200, "a\nb", "محمد " * 40])
def test_any_name_stays_inside_the_picture(name):
    image = Image.open(BytesIO(picture.png(picture.recap_picture(recap_with(name, games=12)))))
    assert image.size == (1200, 630)
    margin = image.crop((picture.RIGHT + 2, 10, 1200, 630))
    assert not ImageChops.difference(margin, Image.new("RGB", margin.size, picture.NIGHT)).getbbox()


@given(st.text(), st.integers(40, 400))
def test_any_text_is_cut_to_its_room(text, room):
    assert typesetting.width_of(typesetting.fitted(text, 26, typesetting.REGULAR, room), 26) <= room
