/** An element with classes and children. Strings become text nodes, so users' words stay text; falsy children are left out. */
export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Runs `redraw`, then gives the focus back to the element with the same `data-key`, if there still is one. */
export function keepingFocus(root, redraw) {
  const key = root.contains(document.activeElement) && document.activeElement.dataset.key;
  redraw();
  if (key)
    [...root.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus({ preventScroll: true });
}

/** As `AbortSignal.timeout`, which Safari lacks before 16. */
export function timeout(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/**
 * Makes the container `old` look like `fresh`, keeping every descendant that is the same in both. Styling and laying
 * out new elements costs far more than making them.
 */
export function patch(old, fresh) {
  if (old.className !== fresh.className) old.className = fresh.className;
  const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  while (had.length && wanted.length && had[had.length - 1].isEqualNode(wanted[wanted.length - 1])) {
    had.pop();
    wanted.pop();
  }
  const end = old.childNodes[had.length] ?? null;
  for (const node of wanted) {
    const same = had.findIndex((each) => each.isEqualNode(node) || areSameContainer(each, node));
    if (same < 0) {
      old.insertBefore(node, had[0] ?? end);
      continue;
    }
    for (const skipped of had.splice(0, same)) skipped.remove();
    const kept = had.shift();
    if (!kept.isEqualNode(node)) patch(kept, node);
  }
  for (const node of had) node.remove();
  return old;
}

const isPlain = (node) => node.attributes?.length === 1 && node.className;
const areSameContainer = (one, other) => isPlain(one) && isPlain(one) === isPlain(other) && one.tagName === other.tagName;
