"""A scorekeeper who enters a record through the page by taps alone, and counts them against the budget."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from games.catalogue import tubes
from games.catalogue.models import CatalogueKap, Tube
from games.engine.display.prompts import is_spent
from games.engine.rules import moves as m
from games.engine.rules.decide import play
from games.engine.rules.record import play_through, read_record
from games.leagues.names import folded, name_key
from games.store.projector import reading

# The page drops a second tap that comes too soon after the first. This one takes a second over each.
UNHURRIED = """
{ const now = performance.now.bind(performance); let slow = 0;
  performance.now = () => now() + slow;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (slow += 1000), true); }
"""

# Playwright's own waits go by animation frames, which would double the time that a whole game takes.
_WAIT = """async (key) => {
  for (const start = Date.now(); Date.now() - start < 30000; await new Promise((go) => setTimeout(go, 4))) { %s }
  throw new Error(`Waited in vain for ${key} at: ${document.querySelector(".entry-side").innerText}`);
}"""
SETTLED = (
    _WAIT
    % """
  const moves = document.querySelector('#entry[aria-busy="false"]')?.dataset.moves;
  if (moves) return +moves;"""
)
SPOT = (
    _WAIT
    % """
  const control = [...document.querySelectorAll("#dock :enabled")].find((each) => each.dataset.key === key);
  if (!control || document.querySelector('#dock [aria-busy="true"]')) continue;
  control.scrollIntoView({ block: "nearest" });
  const box = control.getBoundingClientRect(), spot = [box.x + box.width / 2, box.y + box.height / 2];
  if (control.contains(document.elementFromPoint(...spot))) return spot;"""
)


def script(name):
    return read_record(Path(__file__).with_name("games").joinpath(f"{name}.json").read_bytes())


def register_tubes(game, kaps_by_seat):
    for player, kaps in zip(reading.players(game), kaps_by_seat, strict=False):
        counts = Counter(
            CatalogueKap.objects.get_or_create(
                league=game.league,
                name=kap.name,
                defaults={"key": name_key(kap.name), "folded": folded(kap.name), "attack": kap.attack}
                | {"defense": kap.defense, "kind": kap.kind or "character", "statement": kap.statement or ""},
            )[0]
            for kap in kaps
        )
        tubes.bring(game, player, tubes.save(Tube(player=player), str(game.uuid), counts))


def flipped_by_seat(record):
    slams = [move for move in record.moves if isinstance(move, m.Slam)]
    return [[kap for slam in slams if slam.player == player for kap in slam.flipped] for player in record.ids]


class Count(NamedTuple):
    action: str
    taps: int
    budget: int | None


class Scorekeeper:
    def __init__(self, page, unhurried=True):
        self.page, self.taps, self.counts = page, 0, []
        if unhurried:
            page.add_init_script(UNHURRIED)
            page.evaluate(UNHURRIED)
        self.settled()

    def control(self, key):
        return self.page.locator(f'#dock [data-key="{key}"]')

    def tap(self, *keys):
        for key in keys:
            self.taps += 1
            self.page.touchscreen.tap(*self.spot(key))

    def touch(self, selector):
        """Something outside the dock, scrolled to if need be."""
        self.taps += 1
        self.page.locator(selector).tap()

    def spot(self, key):
        return self.page.evaluate(SPOT, key)

    def amount(self, key, points):
        """By its button if it has one. A menu takes one tap to open and one to choose."""
        if self.control(f"{key}:{points}").count():
            self.tap(f"{key}:{points}")
        else:
            self.taps += 2
            self.control(key).select_option(label=f"{points:+}".replace("-", "−"))

    def settled(self):
        """Waits until nothing is being sent, and gives the number of moves that the page shows."""
        return self.page.evaluate(SETTLED)

    def on_the_phone(self):
        """Waits until the engine has taken over."""
        self.page.wait_for_selector("#entry[data-local]", state="attached", timeout=120_000)
        return self

    def enter(self, record, after=lambda: None, start=0, stop=None):
        """Enters every move that the page does not make by itself. `after` is called after each."""
        table, done = play_through(replace(record, moves=record.moves[:start])), start
        while done < (stop or len(record.moves)):
            before = self.taps
            action, budget = self._enter(table, *record.moves[done : done + 2])
            self.counts.append(Count(action, self.taps - before, budget))
            shown = self.settled()
            assert shown > done, (done, record.moves[done], self.page.locator(".entry-side").inner_text())
            for move in record.moves[done:shown]:
                play(table, move)
            done = shown
            after()

    def _enter(self, table, move, following=None):
        match move:
            case m.Slam():
                return self._slam(table, move, following)
            case m.ToLine() | m.ToArmory():
                return self._place(table, move)
            case m.Attack():
                return self._attack(table, move)
            case m.BattleSlam():
                self.tap(*(f"kap:{kap}" for kap in move.flipped), "primary")
                return "Battlestack slam", len(move.flipped) + 1
            case m.Confront():
                return self._confront(table, move)
            case m.BuyBoard():
                self.tap("buy", f"points:{move.points}", "primary")
            case m.Mercenary():
                self.tap(f"mercenary:{table.ids.index(move.defender)}", "primary")
            case m.Concede():
                self.tap("more", f"concede:{move.player}", "primary")
            case m.CallTime():
                self.tap("more", "time")
            case m.EndTurn() | m.EndAttacks():
                self.tap("primary")
                return "ending the game" if is_spent(table) else "ending a turn or series", 1
        return type(move).__name__, None

    def _slam(self, table, move, following):
        if move.flipped:
            self.tap(*(f"offer:{kap.attack}/{kap.defense}:{kap.name}" for kap in move.flipped), "primary")
            return "naming flipped Kaps", len(move.flipped) + 1
        passes = isinstance(following, m.EndTurn)
        self.tap("primary" if passes else "stay")
        return "a miss, with the turn passing" if passes else "a miss", 1

    def _place(self, table, move):
        [kap], unplaced = move.kaps, table.seats[table.turn.seat].unplaced
        if kap not in unplaced:
            self.tap(f"kap:{kap}")
        self.tap(f"place:{getattr(move, 'stack', 'line')}")
        return ("placing a flipped Kap", 1) if kap in unplaced else ("from the Line", None)

    def _attack(self, table, move):
        attacker, defender = table.ids.index(move.attacker), table.ids.index(move.defender)
        self.tap(f"attack:{attacker}:{move.board or ''}")
        for seat, stack in (attacker, move.attacker_stack), (defender, move.defender_stack):
            self.settled()
            if self.control(f"stack:{seat}:{stack}").and_(self.page.locator('[aria-pressed="false"]')).count():
                self.tap(f"stack:{seat}:{stack}")
        return "attack", 3

    def _confront(self, table, move):
        plays = {"attacker": move.attacker, "defender": move.defender}
        for side, (role, sent) in zip(table.battle.sides, plays.items(), strict=True):
            if len(side.waiting) > 1:
                everyone = sent.kaps == side.waiting
                self.tap(*[f"all:{role}"] if everyone else (f"kap:{kap}" for kap in sent.kaps))
        before_extras = self.taps
        self._extras(move, plays)
        bare = self.taps == before_extras
        self.tap("primary")
        if bare and all(len(side.waiting) == 1 for side in table.battle.sides):
            return "confrontation with no choice", 1
        kind = (
            "confrontation with a statement"
            if move.statements
            else "confrontation"
            if bare
            else "confrontation with extras"
        )
        return kind, len(move.attacker.kaps + move.defender.kaps) + 1

    def _extras(self, move, plays):
        self.tap(*["board"] * bool(move.attacker.board), *["point"] * bool(move.defender.point))
        for role, sent in plays.items():
            if sent.action is not UNSET:
                self.tap(f"action:{sent.action}")
            if sent.slammer:
                self.amount(f"slammer:{role}", sent.slammer.bonus)
        for statement in move.statements or ():
            self.tap(f"statement:{statement.kap}")
            for role in plays:
                if points := getattr(statement, role):
                    self.amount(f"{role}:{statement.kap}", points)
            if statement.winner:
                self.tap(f"winner:{statement.kap}:{statement.winner}")
