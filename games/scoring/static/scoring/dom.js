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

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
