// Keeps the screen on while a game is scored. Browsers allow that only over HTTPS, and let go when the tab is hidden.

/** It gives a function that says whether the screen should stay on. */
export function wakeLock() {
  let wanted = false;
  let held = null;

  function update() {
    if (wanted && !document.hidden) {
      // A phone that is saving its battery refuses, and is asked again at the next move.
      held ??= navigator.wakeLock?.request("screen").catch(() => (held = null));
    } else {
      held?.then((lock) => lock?.release());
      held = null;
    }
  }

  document.addEventListener("visibilitychange", update);
  return (awake) => {
    wanted = awake;
    update();
  };
}
