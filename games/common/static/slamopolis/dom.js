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

const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown"];
const ENTERED = { INPUT: ["value", "checked"], SELECT: ["selectedIndex"] };

const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const nameOf = (element) => element.getAttribute("data-key") ?? element.getAttribute("data-id") ?? element.getAttribute("class")?.split(" ", 1);
const identity = (node) => (isElement(node) ? `${node.nodeName} ${nameOf(node)}` : node.nodeName);

/**
 * Makes `old` like `fresh`, keeping each descendant that has the same tag and `data-key`, `data-id` or first class.
 * Styling and laying out new elements costs far more than making them. Handlers must be set as `onclick` and its like.
 */
export function patch(old, fresh) {
  if (!isElement(old)) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  const entered = ENTERED[old.nodeName]?.map((name) => [name, fresh[name]]) ?? [];
  if (old.hasAttribute("data-key")) for (const name of HANDLERS) old[name] = fresh[name];
  patchAttributes(old, fresh);
  patchChildren(old, [...fresh.childNodes]);
  for (const [name, value] of entered) if (old[name] !== value) old[name] = value;
  return old;
}

function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value; // the content security policy forbids the attribute
    else old.setAttribute(name, value);
  }
}

export function patchChildren(parent, wanted) {
  const had = [...parent.childNodes];
  const identities = had.map(identity);
  let next = 0;
  for (const node of wanted) {
    const same = identities.indexOf(identity(node), next);
    if (same < 0) {
      parent.insertBefore(node, had[next] ?? null);
      continue;
    }
    while (next < same) had[next++].remove();
    patch(had[next++], node);
  }
  while (next < had.length) had[next++].remove();
}

export const afterPaint = (run) => requestAnimationFrame(() => setTimeout(run));
