// The report, and helpers that build elements. Text only ever goes into text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const clamp = (n, low, high) => Math.min(Math.max(n, low), high);

/** Children that are null or false are left out. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null && child !== false));
  return node;
}

function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", action);
  return node;
}

function swatch(allocation) {
  return element("span", `swatch colour-${allocation?.colour ?? "none"}`);
}

function grouped(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(thing);
  }
  return groups;
}

/** The last of the `sorted` things whose key is at most `limit`, or else the first. */
function lastUpTo(sorted, limit, keyOf) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    [low, high] = keyOf(sorted[middle]) <= limit ? [middle, high] : [low, middle - 1];
  }
  return sorted[low];
}

/** Scrolls only `frame`, and only if `node` is not in full view. */
function scrollWithin(frame, node) {
  const [outer, inner] = [frame.getBoundingClientRect(), node.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  frame.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2;
}

/** Makes the buttons in `group` one stop for Tab, with the keys `back` and `forth` between them. */
function roving(group, back, forth) {
  group.addEventListener("keydown", (event) => {
    if (event.altKey || (event.key !== back && event.key !== forth)) return;
    const buttons = [...group.querySelectorAll("button")];
    const next = buttons[buttons.indexOf(event.target) + (event.key === forth ? 1 : -1)];
    event.preventDefault();
    next?.focus();
  });
}

function tabStopAt(buttons, stop) {
  for (const each of buttons) each.tabIndex = each === (stop ?? buttons[0]) ? 0 : -1;
}

/** Replaces the children of `parent`. A button that had the focus hands it to its successor. */
function refill(parent, children) {
  const focused = [...parent.querySelectorAll("button")].indexOf(document.activeElement);
  parent.replaceChildren(...children);
  const buttons = parent.querySelectorAll("button");
  if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)]?.focus();
}
