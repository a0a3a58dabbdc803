"""The questions about one sheet, as a form. Only what the organiser changed or was asked becomes an answer."""

from typing import Any

from django import forms
from django.http import QueryDict
from msgspec import ValidationError, convert

from slamopolis.transfer.answers import ENCODINGS, MEANING_GROUPS, MEANINGS, ORDERS, Answers
from slamopolis.transfer.report import SheetPreview

MOST_FIELDS = 70  # of each sort, which keeps a page of sheets within what Django takes in one request

_OUTCOMES = {
    "": "Choose…",
    "win": "Win for the (first) player",
    "loss": "Loss: the second player won",
    "draw": "Draw",
    "player3": "Player 3 won",
    "player4": "Player 4 won",
    "skip": "Not played: leave it out",
    "score": "A score, in a player’s own column",
}
_CHOICES: dict[str, tuple[str, dict[str, str]]] = {
    "dates": ("Which comes first in these dates?", {order: words.capitalize() for order, words in ORDERS.items()}),
    "games_by": (
        "Which rows make one game?",
        {"number": "All with the same date and numbers", "block": "Each block of rows"}
        | {size: f"Every {size} rows" for size in "234"},
    ),
    "sides": (
        "How often is each game listed?",
        {"both": "Twice, once from each side", "one": "Once: each row is a game"},
    ),
    "trust": (
        "When the scores and the placings disagree, which is right?",
        {"scores": "The scores decide who won", "ranks": "The placings: someone conceded, or won a tie-break"},
    ),
    "rank_by": (
        "What are the scores?",
        {"kaps": "Kaps in the Winner’s Circle"}
        | {each: f"Other points, and the {each} wins (only the placings are kept)" for each in ("highest", "lowest")},
    ),
}
_TICKS = {
    "leave_out": "Leave out the rows that cannot be a game",
    "rematches": "These are further games, not corrections",
    "newest_first": "Each day’s latest game is at the top",
    "skip": "Leave this whole sheet out",
}
_TITLES = {
    "columns": "Check the columns",
    "headings": "Are these headings players?",
    "date": "When were these games played?",
    "codes": "What do these results mean?",
    "encoding": "Which spelling is right?",
    "leave_out": "Some rows cannot be a game here",
    "rematches": "Are these new games?",
} | {name: title for name, (title, _) in _CHOICES.items()}


class SheetForm(forms.Form):
    def __init__(self, sheet: SheetPreview, data: QueryDict | None = None) -> None:
        super().__init__(data, prefix=sheet.id, use_required_attribute=False)
        self.sheet, answers = sheet, sheet.answers
        for at, column in enumerate(sheet.columns[:MOST_FIELDS]):
            choices = [
                *MEANING_GROUPS[""].items(),
                *((name, [*each.items()]) for name, each in MEANING_GROUPS.items() if name),
            ]
            if not any(column.meaning in group for group in MEANING_GROUPS.values()):
                choices.append((column.meaning, MEANINGS[column.meaning]))
            self._add(
                f"column{at}",
                forms.ChoiceField(choices=choices),
                f"Column {column.letter} {column.heading}",
                column.meaning,
            )
        for at, code in enumerate(sheet.codes):
            self._add(f"code{at}", forms.ChoiceField(choices=_OUTCOMES), f"“{code}” means", answers.codes.get(code, ""))
        for at, (written, others) in enumerate(self._names.items()):
            choices = [(written, f"Nobody else: keep {written}"), *((other, other) for other in others)]
            self._add(
                f"name{at}", forms.ChoiceField(choices=choices), f"“{written}” is", answers.names.get(written, written)
            )
        bearing = {*sheet.offers, *sheet.questions, *answers.stated, "skip"}
        if "results" in bearing:
            bearing |= {"rank_by", "newest_first"}
        if sheet.readings:
            spellings = {name: f"{text} ({ENCODINGS.get(name, name)})" for name, text in sheet.readings.items()}
            self._add_choice("encoding", _TITLES["encoding"], spellings)
        if "date" in bearing:
            self._add(
                "date",
                forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")),
                "Date of these games",
                answers.date,
            )
        for name in filter(bearing.__contains__, _CHOICES):
            self._add_choice(name, *_CHOICES[name])
        for name in filter(bearing.__contains__, _TICKS):
            self._add(
                name,
                forms.BooleanField(),
                _TICKS[name],
                bool(getattr(answers, name)) or (name == "skip" and "aside" in bearing),
            )
        header_row = forms.IntegerField(min_value=0, max_value=2**20, help_text="0 if the sheet has no headings.")
        self._add("header_row", header_row, "The headings are in row", sheet.header_row)

    def _add(self, name: str, field: forms.Field, label: str, initial: object) -> None:
        field.required, field.label, field.initial = False, label, initial
        self.fields[name] = field

    def _add_choice(self, name: str, label: str, choices: dict[str, str]) -> None:
        if name in self.sheet.questions:
            field = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
        else:
            field = forms.ChoiceField(choices={"": "As it was read"} | choices)
        self._add(name, field, label, getattr(self.sheet.answers, name))

    @property
    def _names(self) -> dict[str, list[str]]:
        """Each near-miss name, with whom it may be. Of two new names, either may be the misspelt one."""
        names = {written: [name] for written, name in self.sheet.answers.names.items() if name != written}
        for pair in self.sheet.alike:
            names.setdefault(pair.new, []).append(pair.other)
        return dict(sorted(names.items())[:MOST_FIELDS])

    def _starting(self, start: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(start) and name[-1].isdigit()]

    @property
    def columns(self) -> list[tuple[Any, forms.BoundField | None]]:
        fields = self._starting("column")
        return [(column, fields[at] if at < len(fields) else None) for at, column in enumerate(self.sheet.columns)]

    @property
    def names(self) -> list[forms.BoundField]:
        return self._starting("name")

    def _settling(self, option: str) -> list[forms.BoundField]:
        return self._starting("code") if option == "codes" else [self[option]] if option in self.fields else []

    @property
    def questions(self) -> list[tuple[str, str, list[str], list[forms.BoundField]]]:
        return [(each, _TITLES[each], causes, self._settling(each)) for each, causes in self.sheet.questions.items()]

    @property
    def other_choices(self) -> list[forms.BoundField]:
        options = ("date", "codes", "encoding", *_CHOICES, "header_row", *_TICKS)
        return [field for each in options if each not in self.sheet.questions for field in self._settling(each)]

    def clean(self) -> None:
        said, sheet = self.cleaned_data, self.sheet
        changed = {name: said[name] for name in self.changed_data if name in said and said[name] not in ("", None)}
        answers = {name: value for name, value in changed.items() if name in Answers.__struct_fields__}
        # Another header row has other columns, so what was said of these ones is no answer.
        if not {"header_row", "skip"} & changed.keys() or changed.get("skip") is False:
            confirmed = [at for at, column in enumerate(sheet.columns) if f"column{at}" in changed or column.unsure]
            answers["columns"] = {f"#{at + 1}": meaning for at in confirmed if (meaning := said.get(f"column{at}"))}
        answers["codes"] = {code: changed[f"code{at}"] for at, code in enumerate(sheet.codes) if f"code{at}" in changed}
        answers["names"] = {name: changed[f"name{at}"] for at, name in enumerate(self._names) if f"name{at}" in changed}
        try:
            self.answers = convert(answers, Answers)
        except ValidationError as error:
            raise forms.ValidationError(str(error)) from None
