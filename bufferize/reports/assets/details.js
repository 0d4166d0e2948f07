// The details of the chosen entry, and the values in the chosen buffer.

const SIBLINGS_AT_ONCE = 60;

/** A button that leads to `point`, and is highlighted while that is the target. */
function spotButton(className, point, ...children) {
  const node = button(className, () => jump(toSpot(point)), ...children);
  node.dataset.point = point;
  return node;
}

function noteCard({ role, text, spot }) {
  const card = spotButton(
    "note",
    spot.id,
    element("b", "", `line ${lineOf(spot.id)}`),
    element("code", "", [spot.op, spot.value].filter(Boolean).join(" ")),
    element("span", "", text),
    spot.origin && element("span", "faint", `from ${spot.origin}`),
  );
  card.dataset.role = role;
  return card;
}

function reasonNodes({ message, notes, chain, cure, remedy }, k) {
  const steps = chain.map(({ value, how, source: from, spot }) =>
    spotButton(
      "link step",
      spot.id,
      `${value} ${report.link_words[how]} ${from} (${spot.op}, line ${lineOf(spot.id)})`,
    ),
  );
  return [
    element("h3", "", k ? `Also: ${message}` : message),
    ...notes.map(noteCard),
    steps.length > 0 && element("p", "", element("span", "faint", "Alias chain"), ...steps),
    Boolean(cure) &&
      element("p", "cure", element("b", "", remedy ? "To remove it: " : "Help: "), cure),
  ];
}

function factsLine(entry) {
  const loops = entry.loops.map(
    ({ spot, trips }) =>
      `in ${spot.op} on line ${lineOf(spot.id)}` +
      (trips === null ? "" : ` (${counted(trips, "iteration")})`),
  );
  const facts = [
    entry.name ? `allocation of ${entry.name}` : entry.kind,
    entry.type,
    entrySize(entry),
    entry.name && `live on ${lifetimeText(entry)}`,
    entry.offset !== undefined && `at offset ${entry.offset.toLocaleString("en")} of its arena`,
    entry.function && `@${entry.function}`,
    ...loops,
  ];
  return element("div", "faint", facts.filter(Boolean).join(" \u00b7 "));
}

function siblingsLine(entry, limit = SIBLINGS_AT_ONCE) {
  const others = sameCause(entry).filter((other) => other !== entry);
  if (!others.length) return null;
  const line = element("p", "faint", "Same cause on lines ");
  for (const other of others.slice(0, limit))
    line.append(
      button("link sibling", () => jump(toEntry(other)), other.line),
      " ",
    );
  if (others.length <= limit) return line;
  line.append(
    button(
      "link",
      () => {
        const whole = siblingsLine(entry, Infinity);
        line.replaceWith(whole);
        whole.children[limit].focus();
      },
      `and ${others.length - limit} more`,
    ),
  );
  return line;
}

function entryNodes(entry) {
  const inside = state.buffer === null && entry.name ? valuesIn.get(entry.spot.id) : undefined;
  return [
    factsLine(entry),
    ...(entry.reasons?.flatMap(reasonNodes) ?? [
      element("h3", "", entry.text),
      ...entry.notes.map(noteCard),
    ]),
    inside !== undefined &&
      element(
        "p",
        "",
        button(
          "link",
          () => jump(toAllocation(entry)),
          `List the ${counted(inside.length, "value")} in this buffer`,
        ),
      ),
    siblingsLine(entry),
  ];
}

function bufferNodes(memory) {
  const inside = valuesIn.get(memory);
  if (!inside) return [];
  const allocation = allocationOf(memory);
  const owner = allocation ?? inside[0];
  const title = `${counted(inside.length, "value")} in the buffer of ${owner.name}`;
  const stepper = element(
    "div",
    "",
    element("h4", "", swatch(allocation), title),
    Object.assign(element("span", "faint"), { id: "position" }),
    Object.assign(
      button("tool", () => jump(toNeighbour(-1)), "Previous"),
      { id: "previous", title: "Key: p" },
    ),
    Object.assign(
      button("tool", () => jump(toNeighbour(1)), "Next"),
      { id: "next", title: "Key: n" },
    ),
  );
  const list = element("div");
  for (const { id, name, op, line } of inside) {
    list.append(
      spotButton(
        "value",
        id,
        element("span", "faint", `line ${line}`),
        element("code", "", name),
        element("code", "faint", op),
      ),
    );
  }
  roving(list, "ArrowUp", "ArrowDown");
  return [
    Object.assign(stepper, { id: "stepper" }),
    Object.assign(list, { id: "values" }),
    !allocation &&
      element(
        "p",
        "faint",
        `Nothing is allocated for these values: they lie in the memory of ${inside[0].name}.`,
      ),
  ];
}

class Details {
  constructor() {
    this.root = byId("detail");
  }

  draw(changed) {
    if (changed("entry", "buffer", "tab")) this.fill();
    if (changed("entry", "buffer", "tab", "spot")) this.markTarget();
  }

  fill() {
    const hadFocus = this.root.contains(document.activeElement);
    const nodes = [
      ...bufferNodes(state.buffer),
      ...(state.entry ? entryNodes(state.entry) : []),
    ].filter(Boolean);
    const hint =
      state.tab === "Live"
        ? "Choose a buffer to see why it exists, or click the chart to see another point."
        : "";
    this.root.replaceChildren(...(nodes.length ? nodes : [element("p", "faint hint", hint)]));
    this.root.scrollTop = 0;
    if (hadFocus) this.root.focus({ preventScroll: true });
  }

  markTarget() {
    const value = currentValue(state.buffer);
    for (const node of this.root.querySelectorAll("[data-point]")) {
      const point = node.classList.contains("value") ? value?.id : state.spot;
      node.setAttribute("aria-current", Number(node.dataset.point) === point);
    }
    const list = byId("values");
    if (!list) return;
    const rows = [...list.children];
    const position = valuesIn.get(state.buffer).indexOf(value);
    byId("position").textContent = value ? `${position + 1} of ${rows.length}` : "";
    tabStopAt(rows, rows[position]);
    if (value) scrollWithin(list, rows[position]);
  }
}
