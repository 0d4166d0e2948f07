// The table of copies, allocations and savings, and the details of the chosen entry.

const source = new SourcePane(chooseBuffer);
const timeline = new Timeline(source, chooseBuffer);

const items = report.groups.flatMap((group, cause) => group.items.map((item) => ({ ...item, cause })));
const TABS = {
  Copies: items.filter((item) => item.kind === "copy"),
  Allocations: items.filter((item) => item.kind === "allocation"),
  Savings: report.savings.map((saving) => ({ ...saving, cause: saving.kind, weight: saving.bytes, loops: [] })),
};
for (const entries of Object.values(TABS)) {
  for (const entry of entries) entry.line = source.lineOf(entry.spot.id);
}

const total = (entries, field) => entries.reduce((sum, entry) => sum + (entry[field] ?? 0), 0);
const bytesOf = (entries) => (entries.every((e) => e.bytes === null) ? null : total(entries, "bytes"));
const codeOf = (entry) => entry.reasons?.[0].code ?? entry.kind;
const messageOf = (entry) => entry.reasons?.[0].message ?? entry.text;

function runs({ loops }) {
  if (loops.some((loop) => loop.trips === null)) return "loop";
  return `${loops.reduce((n, loop) => n * loop.trips, 1)}\u00d7`;
}

// A row of the table is a list of entries: those with one cause, or a single one.
const COLUMNS = [
  { name: "Line", number: true, key: ([e]) => e.line },
  { name: "Count", number: true, key: (row) => row.length },
  { name: "Bytes", number: true, key: (row) => bytesOf(row) ?? -1, text: (row) => size(bytesOf(row)) },
  { name: "Runs", number: true, key: ([e]) => e.weight / (e.bytes || e.weight || 1), text: ([e]) => runs(e) },
  { name: "Cause", key: ([e]) => codeOf(e) },
  { name: "Why", key: ([e]) => messageOf(e) },
];
const COSTLIEST = { key: (row) => total(row, "weight") };
const ROWS_SHOWN = 2000;

const view = {
  tab: Object.keys(TABS).find((name) => TABS[name].length) ?? "Copies",
  column: COSTLIEST,
  descending: true,
  chosen: null,
};

function tableRows() {
  const wanted = byId("filter").value.toLowerCase();
  const rows = new Map();
  for (const entry of TABS[view.tab]) {
    const text = `${entry.line} ${codeOf(entry)} ${messageOf(entry)} ${entry.spot.origin ?? ""}`;
    if (!text.toLowerCase().includes(wanted)) continue;
    const key = byId("grouped").checked ? entry.cause : entry;
    if (!rows.has(key)) rows.set(key, []);
    rows.get(key).push(entry);
  }
  const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0) * (view.descending ? -1 : 1);
  return [...rows.values()].sort((a, b) => order(view.column.key(a), view.column.key(b)));
}

function drawTabs() {
  byId("tabs").replaceChildren(...Object.entries(TABS).map(([name, entries]) => {
    const tab = button("", () => {
      view.tab = name;
      choose(tableRows()[0]?.[0] ?? null);
    }, `${name} ${entries.length}`);
    tab.setAttribute("aria-pressed", name === view.tab);
    return tab;
  }));
}

function drawTable() {
  const heads = COLUMNS.map((column) => {
    const head = element("th", column.number && "number", button("", () => {
      view.descending = view.column === column ? !view.descending : column.number && column.name !== "Line";
      view.column = column;
      drawTable();
    }, column.name));
    if (view.column === column) head.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
    return head;
  });
  const rows = tableRows();
  const lines = rows.slice(0, ROWS_SHOWN).map((row) => {
    const cells = COLUMNS.map((c) => element("td", c.number && "number", (c.text ?? c.key)(row)));
    const line = element("tr", row.includes(view.chosen) && "chosen", ...cells);
    line.tabIndex = 0;
    line.addEventListener("click", () => choose(row[0]));
    line.addEventListener("keydown", (event) => event.key === "Enter" && choose(row[0]));
    return line;
  });
  if (!rows.length || rows.length > ROWS_SHOWN) {
    const text = rows.length ? `${rows.length - ROWS_SHOWN} more; filter or sort to see them` : "None";
    const cell = element("td", "faint", text);
    cell.colSpan = COLUMNS.length;
    lines.push(element("tr", "", cell));
  }
  byId("table").tHead.replaceChildren(element("tr", "", ...heads));
  byId("table").tBodies[0].replaceChildren(...lines);
}

function noteButton({ role, text, spot }) {
  const code = element("code", "", [spot.op, spot.value].filter(Boolean).join(" "));
  const node = button("note", () => source.reveal(spot.id),
    element("b", "", `line ${source.lineOf(spot.id)}`), code, element("span", "", text));
  if (spot.origin) node.append(element("span", "faint", `from ${spot.origin}`));
  node.dataset.role = role;
  return node;
}

function reasonNodes({ message, notes, chain, cure }, k) {
  const steps = chain.map(({ value, how, source: from, spot }) =>
    button("link step", () => source.reveal(spot.id),
      `${value} ${report.link_words[how]} ${from} (${spot.op}, line ${source.lineOf(spot.id)})`));
  return [
    element("h3", "", k ? `Also: ${message}` : message),
    ...notes.map(noteButton),
    ...(steps.length ? [element("p", "", element("span", "faint", "Alias chain"), ...steps)] : []),
    element("p", "cure", element("b", "", "To remove it: "), cure),
  ];
}

function notesOf(entry) {
  if (entry.reasons) return entry.reasons[0].notes;
  return [
    { role: "write", text: report.saving_kinds[entry.kind], spot: entry.spot },
    { role: "related", text: "it relies on this", spot: entry.other },
  ];
}

function drawDetail(entry) {
  if (!entry) return byId("detail").replaceChildren();
  const loops = entry.loops.map(({ spot, trips }) =>
    `in ${spot.op} on line ${source.lineOf(spot.id)}${trips === null ? "" : ` (${trips} iterations)`}`);
  const facts = [entry.kind, entry.type, size(entry.bytes), entry.function && `@${entry.function}`, ...loops];
  const body = entry.reasons?.flatMap(reasonNodes) ?? [element("h3", "", entry.text), ...notesOf(entry).map(noteButton)];
  const others = TABS[view.tab].filter((other) => other.cause === entry.cause && other !== entry);
  others.sort((a, b) => a.line - b.line);
  const links = others.slice(0, 200).flatMap((other) => [button("link", () => choose(other), other.line), " "]);
  if (others.length > 200) links.push(`and ${others.length - 200} more`);
  byId("detail").replaceChildren(
    element("div", "faint", facts.filter(Boolean).join(" \u00b7 ")),
    ...body,
    ...(others.length ? [element("p", "faint", "Same cause on lines ", ...links)] : []),
  );
}

function choose(entry, scroll = true) {
  view.chosen = entry;
  view.tab = Object.keys(TABS).find((name) => TABS[name].includes(entry)) ?? view.tab;
  drawTabs();
  drawTable();
  drawDetail(entry);
  document.querySelector("tr.chosen")?.scrollIntoView({ block: "nearest" });
  source.mark(entry ? notesOf(entry) : []);
  source.outline(null);
  byId("buffer").textContent = "One colour for each allocation; grey has none. Click a value, or a dot.";
  timeline.show(null, entry?.spot.id);
  if (entry && scroll) source.reveal(entry.spot.id);
}

function chooseBuffer(memory) {
  const allocation = TABS.Allocations.find((item) => item.spot.id === memory);
  if (allocation) choose(allocation, false);
  const count = source.outline(memory);
  const owner = allocation
    ? `${size(allocation.bytes)} allocated on line ${allocation.line}`
    : `${source.near(memory).textContent} of line ${source.lineOf(memory)}, which allocates nothing`;
  byId("buffer").textContent = `${count} mentions of ${owner}`;
  timeline.show(memory, null);
}

function drawHeader() {
  const { copies, allocations, peak_bytes } = report.summary;
  const tally = (n, entries) => (n ? `${n} \u00b7 ${size(bytesOf(entries))}` : "none");
  const figures = [
    ["Copies", tally(copies, TABS.Copies)],
    ["Allocations", tally(allocations, TABS.Allocations)],
    ["Most live", size(peak_bytes)],
    ...(report.arenas.length ? [["Arenas", tally(report.arenas.length, report.arenas)]] : []),
  ];
  document.title = `${report.file} \u2013 bufferize explain`;
  byId("file").textContent = report.file;
  byId("summary").append(...figures.map(([name, text]) => element("div", "", element("dt", "", name), element("dd", "", text))));
  if (!report.is_source) byId("source-title").textContent = "Outline (the input has no source lines)";
}

drawHeader();
for (const item of [...TABS.Copies, ...TABS.Allocations]) {
  source.badge(item.spot.id, item.kind, `${item.kind}: ${messageOf(item)}`, () => choose(item, false));
}
byId("filter").addEventListener("input", drawTable);
byId("grouped").addEventListener("change", drawTable);
choose(tableRows()[0]?.[0] ?? null);
