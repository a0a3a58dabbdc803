from msgspec import to_builtins

from games.engine.bots.simulate import simulate
from games.engine.display.scene import changed_kaps, scene
from games.engine.rules.decide import play

# Gives the moves at which the table, changed in place, differs from one drawn from nothing.
WRONGLY_PATCHED = """async (frames) => {
  const { drawTable } = await import("/static/scoring/table.js");
  const patched = document.createElement("div");
  return frames.filter(({ scene, changed }) => {
    const fresh = document.createElement("div");
    for (const table of [patched, fresh]) drawTable(table, scene, { changed, selectable: changed.slice(1) });
    return !patched.isEqualNode(fresh);
  }).map(({ move }) => move);
}"""


def test_a_table_changed_in_place_is_the_table_drawn_afresh(visit):
    record = simulate(3, tube_size=30, players=3)
    table, frames = record.new_table(), []
    for number, move in enumerate(record.moves):
        changed = changed_kaps(play(table, move))
        frames.append({"move": number, "scene": to_builtins(scene(table, ["Ada", "Bo", "Al"])), "changed": changed})
    assert any(frame["scene"]["battle"] for frame in frames)

    assert visit("visitor", "/rules/").evaluate(WRONGLY_PATCHED, frames + frames[::-17]) == []
