"""One scoring journey in Firefox and in WebKit: it starts through the server and goes on with the engine."""

from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.store.projector import reading
from games.venue import links
from replays.audit.verification import verify_game
from tests.games.scoring.scorekeeper import SETTLED, SPOT, UNHURRIED
from tests.replays.disputing import result

UNTIL = """async (condition) => {
  const [selector, words] = condition.split("|");
  for (const start = Date.now(); Date.now() - start < 110000; await new Promise((go) => setTimeout(go, 20))) {
    const found = document.querySelector(selector);
    if (!found?.textContent.includes(words ?? "")) continue;
    if (found.id !== "entry") found.scrollIntoView({ block: "nearest" });
    const box = found.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  }
  throw new Error(`Waited in vain for ${condition} at: ${document.body.innerText}`);
}"""
WATCH = """() => {
  window.faults = [];
  for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(kind, (event) => faults.push(`${kind}: ${event.message ?? event.reason ?? event.blockedURI}`));
}"""


def test_a_game_is_scored_corrected_and_finished(live_server, club, engine, other_browser):
    game, window = club.start(tube_size=12), other_browser

    def tap(*keys):
        for key in keys:
            window.evaluate(SETTLED)
            window.click(*window.evaluate(SPOT, key))

    def fill_a_stack(attack, defense):
        tap(*[f"digit:{attack}", f"digit:{defense}"] * 6, "primary", "all", "place:1")

    window.goto(live_server.url + links.issue(club.league, game, club.caller("organiser"))[1])
    window.evaluate(UNTIL, "#entry")
    window.evaluate(f"() => {{ {UNHURRIED}; ({WATCH})(); }}")
    fill_a_stack(2, 2)
    window.evaluate(UNTIL, "#entry[data-local]")
    fill_a_stack(1, 3)
    tap("attack:0:", "kap:k1", "kap:k7", "primary")
    window.evaluate(UNTIL, '[data-key="primary"]|A tie')
    tap("primary", "undo", "redo")
    window.evaluate(SETTLED)
    window.click(*window.evaluate(UNTIL, '#table [data-id="k1"]'))
    tap("digit:9", "digit:2")
    window.evaluate(UNTIL, "#dock|Now: Ada wins (10 to 3)")
    tap("primary")
    window.evaluate(UNTIL, "#news|Corrected")
    tap("more", "final-score", "digit:1", "digit:4", "primary", "digit:6", "primary")
    window.evaluate(UNTIL, "#dock h2|Ada is King of Kaps")  # the preview says so too, below the heading
    window.evaluate(UNTIL, "#saved|Saved")
    assert window.evaluate("() => faults") == []

    game.refresh_from_db()
    moves = reading.record_of(game).moves
    assert (moves[0].flipped[0], type(moves[-2])) == (Kap("k1", "", 9, 2), m.Confront)
    assert result(game) == [("Ada", 1, 14), ("Bo", 2, 6)] and not verify_game(game).faults
