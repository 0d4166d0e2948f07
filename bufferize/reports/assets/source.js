// The source pane, and the helpers that all panes use. Text only ever goes into text nodes.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function button(className, action, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", action);
  return node;
}

function size(bytes) {
  if (bytes === null) return "dynamic";
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let power = 0;
  while (bytes >= 1024 ** (power + 1) && power < units.length - 1) power++;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** The hue of each allocation, by the id of its site. The golden angle keeps neighbours apart. */
const hues = new Map(report.lifetimes.map((life, k) => [life.spot.id, (210 + k * 137.508) % 360]));

class SourcePane {
  constructor(onBuffer) {
    this.root = byId("source");
    this.tokens = new Map();
    this.members = new Map();
    this.marked = [];
    this.outlined = [];
    const lines = document.createDocumentFragment();
    report.lines.forEach((pieces, row) => {
      const line = element("div", "line", ...pieces.map((p) => (p.ids ? this.token(p) : p)));
      line.dataset.number = row + 1;
      lines.append(line);
    });
    this.root.append(lines);
    this.points = [...this.tokens.keys()].sort((a, b) => a - b);
    this.root.addEventListener("click", ({ target }) => {
      if (target.dataset.memory) onBuffer(Number(target.dataset.memory));
    });
  }

  token({ text, ids, memory }) {
    const node = element("span", "token", text);
    for (const id of ids) this.tokens.set(id, node);
    if (memory === null) return node;
    node.dataset.memory = memory;
    if (!this.members.has(memory)) this.members.set(memory, []);
    this.members.get(memory).push(node);
    if (hues.has(memory)) {
      node.classList.add("allocated");
      node.style.setProperty("--hue", hues.get(memory));
    }
    return node;
  }

  /** The token of the id `point`, or of the last one before it. */
  near(point) {
    let [low, high] = [0, this.points.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      [low, high] = this.points[middle] <= point ? [middle, high] : [low, middle - 1];
    }
    return this.tokens.get(this.points[low]);
  }

  lineOf(point) {
    return Number(this.near(point)?.parentNode.dataset.number ?? 0);
  }

  reveal(point) {
    this.near(point)?.scrollIntoView({ block: "center" });
  }

  /** Puts a dot in the margin, unless the line has one. */
  badge(point, kind, label, action) {
    const line = this.near(point)?.parentNode;
    if (!line || line.querySelector(".badge")) return;
    const dot = button(`badge ${kind}`, action);
    dot.title = label;
    line.prepend(dot);
  }

  mark(notes) {
    for (const token of this.marked) {
      delete token.dataset.role;
      token.parentNode.classList.remove("marked");
    }
    this.marked = [];
    for (const { role, spot } of notes) {
      const token = this.near(spot.id);
      if (!token) continue;
      token.dataset.role = role;
      token.parentNode.classList.add("marked");
      this.marked.push(token);
    }
  }

  /** Outlines the values in one piece of memory, and returns how many tokens that is. */
  outline(memory) {
    for (const token of this.outlined) token.classList.remove("same");
    this.outlined = this.members.get(memory) ?? [];
    for (const token of this.outlined) token.classList.add("same");
    return this.outlined.length;
  }
}
