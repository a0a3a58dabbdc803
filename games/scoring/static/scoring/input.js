// Taps and keys, before they reach a control.

const DOUBLE_TAP_MS = 350;
const DOUBLE_PRESS_MS = 200;
const DOUBLE_TAP_PX = 30;
const CLICK_MS = 30;

/**
 * The server often answers between the two halves of a double tap, and the second half would then land on the next
 * move's button. So after `settle()`, a tap on the same spot is dropped for a moment; after `hold(ms)`, any tap is.
 */
export function guardTaps(root, isBusy) {
  let last = { x: 0, y: 0, key: null, at: -Infinity };
  let settling = null;
  let heldUntil = -Infinity;
  root.addEventListener(
    "click",
    (event) => {
      const pressed = event.target.closest("a, button, .kap");
      if (!pressed) return;
      const tap = {
        x: event.clientX,
        y: event.clientY,
        key: event.detail ? null : pressed.dataset.key,
        at: performance.now(),
      };
      const twice =
        settling &&
        tap.at - settling.at < (tap.key ? DOUBLE_PRESS_MS : DOUBLE_TAP_MS) &&
        tap.key === settling.key &&
        Math.hypot(tap.x - settling.x, tap.y - settling.y) < DOUBLE_TAP_PX;
      const waits = pressed.dataset.key && (tap.at < heldUntil || isBusy());
      if (!twice && !waits) return void (last = tap);
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  return { settle: () => (settling = last), hold: (ms) => (heldUntil = performance.now() + ms) };
}

/** Gives a function that calls `redraw`, but not between a press and its click, which a redraw would lose. */
export function betweenPresses(redraw) {
  let pressed = false;
  let owed = false;
  const release = () =>
    setTimeout(() => {
      pressed = false;
      if (owed) redraw();
      owed = false;
    }, CLICK_MS);
  // A menu's own list takes the release, and the page never hears of it.
  addEventListener("pointerdown", (event) => (pressed = !event.button && !event.target.matches("select")), true);
  for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, release, true);
  // Space clicks as it is let go, and the window may lose the keyboard before then.
  addEventListener("keydown", (event) => (pressed ||= event.key === " "), true);
  addEventListener("keyup", (event) => event.key === " " && release(), true);
  addEventListener("blur", release);
  return () => (pressed ? (owed = true) : redraw());
}

/** A key presses the control that names it in `aria-keyshortcuts`. Space presses the focused one, as everywhere. */
export function listenForKeys(root) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey) return;
    const { target } = event;
    const typing =
      target.matches("input, select") &&
      !(target.type === "search" && !target.value && ["Backspace", "+"].includes(event.key));
    const chord = event.ctrlKey || event.metaKey;
    let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (chord && key !== "z") return;
    if (chord && event.shiftKey) key = "x";
    if (key === "Escape" && target.type === "search") return target.blur();
    if (typing && key !== "Enter" && key !== "Escape") return;
    // Enter confirms, unless the focus is on something else that acts. On a Kap or a key of the pad it still confirms.
    if (
      key === "Enter" &&
      target.matches("a, summary, button:not([aria-pressed], .pad *)") &&
      target.dataset.key !== "primary"
    )
      return;
    const pressed = [...root.querySelectorAll("[aria-keyshortcuts]")].find(
      (each) => each.getAttribute("aria-keyshortcuts") === key,
    );
    const search = root.querySelector("input[type=search]");
    if (pressed) {
      event.preventDefault();
      if (!event.repeat) pressed.click();
    } else if (search && !chord && /^[\d/]$/.test(key)) {
      search.focus();
      if (key === "/") event.preventDefault();
    }
  });
}
