// The source pane: the text, coloured by buffer, with marks on what is chosen.

class SourcePane {
  constructor() {
    this.root = byId("source");
    this.nodes = new Map();
    this.undo = [];
    this.lines = report.lines.map((pieces, row) => {
      const line = element("div", "line", ...pieces.map((piece) => this.piece(piece)));
      line.dataset.number = row + 1;
      return line;
    });
    for (const entry of [...LISTS.Copies, ...LISTS.Allocations]) this.addBadge(entry);
    for (const line of this.lines) this.root.append(line);
    this.root.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.memory) go(toBuffer(Number(dataset.memory), Number(dataset.point)));
    });
    if (!report.is_source)
      byId("source-title").textContent = "Outline (the input has no source lines)";
  }

  piece(piece) {
    if (typeof piece === "string") return piece;
    return piece.ids ? this.token(piece) : this.fold(piece);
  }

  token(token) {
    const node = element("span", "token", token.text);
    this.nodes.set(token, node);
    if (token.memory === undefined) return node;
    Object.assign(node.dataset, { memory: token.memory, point: token.ids[0] });
    const allocation = allocationOf(token.memory);
    if (allocation) node.classList.add("allocated", `colour-${allocation.colour}`);
    return node;
  }

  fold({ length, folded }) {
    const amount = counted(length, "more character");
    if (folded === undefined)
      return element("i", "fold", `\u2026 ${amount}, which only the input has \u2026`);
    const node = button(
      "tool fold",
      () => {
        this.root.focus({ preventScroll: true });
        node.replaceWith(folded);
      },
      `Show ${amount}`,
    );
    return node;
  }

  /** Puts a dot in the margin, unless the line has one. The table is the keyboard's way there. */
  addBadge(entry) {
    const line = this.lines[entry.line - 1];
    if (!line || line.querySelector(".badge")) return;
    const dot = button(`badge ${entry.kind}`, () => go(toEntry(entry)));
    line.prepend(Object.assign(dot, { title: `${entry.kind}: ${entry.message}`, tabIndex: -1 }));
  }

  draw(changed) {
    if (!changed("entry", "buffer", "spot", "line")) return;
    for (const undo of this.undo.splice(0)) undo();
    if (state.buffer === null) state.entry?.notes.forEach((note) => this.markNote(note));
    else for (const token of mentionsOf.get(state.buffer)) this.mark(this.nodes.get(token), "same");
    this.root.classList.toggle("outlining", state.buffer !== null);
    this.mark(this.targetToken(), "target");
    this.mark(this.lines[targetLine() - 1], "target");
    const status = byId("buffer");
    status.textContent = status.title = this.describeBuffer();
    this.reveal();
  }

  mark(node, className) {
    node?.classList.add(className);
    this.undo.push(() => node?.classList.remove(className));
  }

  markNote({ role, spot }) {
    const node = this.nodes.get(tokenAt(spot.id));
    if (!node) return;
    node.dataset.role = role;
    this.undo.push(() => delete node.dataset.role);
    this.mark(node.parentNode, "marked");
  }

  targetToken() {
    return state.spot === null ? undefined : this.nodes.get(tokenAt(state.spot));
  }

  describeBuffer() {
    if (state.buffer === null)
      return "Values in one allocation have one colour. Click a value, or a dot.";
    const allocation = allocationOf(state.buffer);
    const owner = allocation
      ? `${entrySize(allocation)} allocated on line ${allocation.line}`
      : `${tokenAt(state.buffer).text} of line ${lineOf(state.buffer)}, which allocates nothing`;
    return `${counted(mentionsOf.get(state.buffer).length, "mention")} of ${owner}`;
  }

  reveal() {
    const target = this.targetToken() ?? this.lines[targetLine() - 1];
    if (target) scrollWithin(this.root, target);
  }
}

/** Like `go`, but also brings the target back into view if it is the same as before. */
function jump(changes, step = go) {
  step(changes);
  source.reveal();
}
