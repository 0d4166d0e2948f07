// The tabs and the table. The rows are one stop for Tab, and the arrows move between them.

const ROWS_AT_ONCE = 500;
const ROW_STEPS = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};
const SIBLING_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

class Table {
  constructor() {
    this.head = byId("table").tHead;
    this.body = byId("table").tBodies[0];
    this.rows = [];
    this.nodes = [];
    this.chosen = -1;
    this.walking = false;
    roving(byId("tabs"), "ArrowLeft", "ArrowRight");
    roving(this.head, "ArrowLeft", "ArrowRight");
    byId("grouped").addEventListener("change", ({ target }) => adjust({ grouped: target.checked }));
    this.body.addEventListener("keydown", (event) => this.onKey(event));
  }

  draw(changed) {
    const hadFocus = this.body.contains(document.activeElement);
    const isNew = changed("tab", "filter", "sort", "grouped", "at", "extent");
    if (isNew) {
      this.drawTabs();
      this.drawHead();
      [this.rows, this.nodes, this.chosen] = [tableRows(state), [], -1];
      this.body.replaceChildren();
      byId("table-frame").scrollTop = 0;
      this.extendTo(ROWS_AT_ONCE);
    }
    if (isNew || changed("entry")) {
      this.walking = false;
      this.markChosen(isNew && changed("sort") && !changed("entry"));
      if (hadFocus) this.focus();
    }
    if (isNew || changed("spot", "line")) this.drawCaption();
  }

  drawTabs() {
    const matches = matcher(state.filter);
    const tabs = TABS.map((name) => {
      const tab = button(
        "",
        () => jump(toTab(name)),
        `${name} ${entriesOf(name).filter(matches).length}`,
      );
      tab.setAttribute("aria-pressed", name === state.tab);
      return tab;
    });
    tabStopAt(tabs, tabs[TABS.indexOf(state.tab)]);
    refill(byId("tabs"), tabs);
    Object.assign(byId("grouped"), { checked: state.grouped, disabled: state.tab === "Live" });
  }

  drawCaption() {
    const parts = [searchCaption()];
    if (state.tab === "Live" && allocations.length) {
      const place = button("link", () => jump(toSpot(moment())), `line ${lineOf(moment())}`);
      const amount = `${liveSize(moment())}, in ${counted(liveAt(moment()).length, "buffer")}. `;
      const isWhole = allocations.every((allocation) => drawnBytes(allocation) !== null);
      const peak = isWhole ? "The peak is on " : "The peak of the static sizes is on ";
      parts.unshift(state.at === null ? peak : "Live on ", place, `: ${amount}`);
    }
    refill(byId("caption"), parts.filter(Boolean));
  }

  drawHead() {
    const { column: sorted, descending } = ordering(state);
    const heads = columnsOf(state.tab).map((column) => {
      const falls = column === sorted ? !descending : column.falls;
      const sort = () => adjust({ sort: (falls ? "-" : "") + column.name });
      const head = element("th", column.number && "number", button("", sort, column.name));
      if (column === sorted)
        head.setAttribute("aria-sort", descending ? "descending" : "ascending");
      return head;
    });
    tabStopAt(heads.map((head) => head.firstChild));
    refill(this.head, [element("tr", "", ...heads)]);
  }

  /** Shows at least the first `count` rows, and then a way to the others. */
  extendTo(count) {
    this.footer?.remove();
    for (const row of this.rows.slice(this.nodes.length, count)) {
      const node = Object.assign(element("tr", "", ...this.cells(row)), { tabIndex: -1 });
      node.addEventListener("click", () => jump(toEntry(this.leadOf(row))));
      this.nodes.push(this.body.appendChild(node));
    }
    const shown = this.nodes.length;
    if (shown && shown === this.rows.length) return;
    const more = button(
      "link",
      () => {
        this.extendTo(shown + ROWS_AT_ONCE);
        this.nodes[shown].focus();
      },
      `Show more of the other ${counted(this.rows.length - shown, "row")}`,
    );
    const cell = Object.assign(element("td", "faint", shown ? more : this.emptyText()), {
      colSpan: columnsOf(state.tab).length,
    });
    this.footer = this.body.appendChild(element("tr", "", cell));
  }

  emptyText() {
    return entriesOf(state.tab).length ? "No entry here matches the filter" : "None";
  }

  /** A row speaks of the chosen entry if it has it, so that it agrees with the details. */
  leadOf(row) {
    return row.includes(state.entry) ? state.entry : row[0];
  }

  cells(row) {
    const lead = this.leadOf(row);
    return columnsOf(state.tab).map((column) => {
      const cell = element("td", column.number && "number", column.text(row, lead));
      return Object.assign(cell, { title: column.title?.(row) ?? cell.textContent });
    });
  }

  /** After sorting, the reader wants the first rows, wherever the chosen one has gone. */
  markChosen(stayAtTop) {
    const previous = this.chosen;
    this.chosen = this.rows.findIndex((row) => row.includes(state.entry));
    if (this.chosen >= this.nodes.length) this.extendTo(this.chosen + ROWS_AT_ONCE);
    for (const k of [previous, this.chosen].filter((each) => each >= 0)) {
      const node = this.nodes[k];
      this.cells(this.rows[k]).forEach((cell, i) => {
        node.cells[i].title = cell.title;
        node.cells[i].replaceChildren(...cell.childNodes);
      });
      node.classList.toggle("chosen", k === this.chosen);
      node.setAttribute("aria-selected", k === this.chosen);
    }
    tabStopAt(this.nodes, this.nodes[this.chosen]);
    if (!stayAtTop)
      this.nodes[this.chosen]?.scrollIntoView({ block: "nearest", container: "nearest" });
  }

  focus() {
    (this.nodes[Math.max(this.chosen, 0)] ?? byId("table-frame")).focus();
  }

  onKey(event) {
    const here = this.nodes.indexOf(event.target);
    const entry =
      here < 0 || event.altKey || event.ctrlKey || event.metaKey
        ? null
        : this.entryFor(event.key, here);
    if (!entry) return;
    event.preventDefault();
    // A walk with the keys is one step in the history.
    jump(toEntry(entry), !this.walking ? go : event.repeat ? glide : adjust);
    this.walking = event.key !== "Enter";
  }

  entryFor(key, here) {
    const lead = this.leadOf(this.rows[here]);
    if (key === "Enter" || key === " ") return lead;
    if (key in SIBLING_STEPS) {
      const siblings = this.rows[here].toSorted((a, b) => a.line - b.line);
      return siblings[siblings.indexOf(lead) + SIBLING_STEPS[key]] ?? lead;
    }
    if (!(key in ROW_STEPS)) return null;
    const step = key === "ArrowDown" && this.chosen < 0 ? 0 : ROW_STEPS[key];
    return this.leadOf(this.rows[clamp(here + step, 0, this.rows.length - 1)]);
  }
}
