// Buttons, keys, swipes and the play timer. They only ask `replay` to go somewhere.

const MOVE_MS = 1200;
const SWIPE_PX = 45;
const JUMP_KEYS = { t: "turn", b: "battle", c: "confrontation", k: "kap" };
const GO_KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "start", End: "end" };

/** `replay` has `move`, `moves`, `loaded`, `go(move)`, `landmarks(kind)` and `toMistake(way)`. Returns a `go` that also pauses. */
export function wireControls(root, replay) {
  const [play, speed, slider, table, words] = ["play", "speed", "slider", "table", "words"].map((id) => document.getElementById(id));
  let timer = null;

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(tick, MOVE_MS / speed.value) : null;
    play.setAttribute("aria-pressed", playing);
    // A screen reader cannot keep up with play.
    words.setAttribute("aria-live", playing ? "off" : "polite");
  }

  function tick() {
    if (replay.loaded) replay.go(replay.move + 1);
    if (replay.move === replay.moves) setPlaying(false);
  }

  function togglePlaying() {
    if (!timer) replay.go(replay.move === replay.moves ? 0 : replay.move + 1);
    setPlaying(!timer && replay.move < replay.moves);
  }

  function go(move) {
    if (timer) setPlaying(false);
    if (move !== undefined) replay.go(move);
  }

  const goTo = (where) => go({ start: 0, back: replay.move - 1, forward: replay.move + 1, end: replay.moves }[where]);

  function jump(kind, way) {
    const marks = replay.landmarks(kind);
    go(way > 0 ? marks.find((move) => move > replay.move) : marks.filter((move) => move < replay.move).pop());
  }

  function changeSpeed(by) {
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
    if (timer) setPlaying(true);
  }

  function actionOf({ key, shiftKey, target }) {
    if (key in GO_KEYS) return () => goTo(GO_KEYS[key]);
    if (key.toLowerCase() in JUMP_KEYS) return () => jump(JUMP_KEYS[key.toLowerCase()], shiftKey ? -1 : 1);
    if (key.toLowerCase() === "m") return () => replay.toMistake(shiftKey ? -1 : 1);
    if (["+", "=", "-"].includes(key)) return () => changeSpeed(key === "-" ? -1 : 1);
    return key === " " && !target.closest("button, summary") && togglePlaying;
  }

  play.addEventListener("click", togglePlaying);
  speed.addEventListener("change", () => changeSpeed(0));
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  root.addEventListener("click", ({ target }) => {
    const { go: where, jump: kind, way } = target.closest("[data-go], [data-jump]")?.dataset ?? {};
    if (where) goTo(where);
    if (kind) jump(kind, Number(way));
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("select")) return;
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  onSwipe(table, (way) => goTo(way < 0 ? "forward" : "back"));
  return go;
}

function onSwipe(element, swiped) {
  let start = null;
  element.addEventListener("pointerdown", (event) => (start = event.pointerType === "mouse" ? null : event));
  element.addEventListener("pointerup", (event) => {
    const [across, down] = start ? [event.clientX - start.clientX, event.clientY - start.clientY] : [0, 0];
    if (Math.abs(across) > Math.max(SWIPE_PX, 2 * Math.abs(down))) swiped(across);
  });
}
