// All that the reader has chosen. The panes are drawn from it alone, and the address holds it.

const wholeNumber = (text) => (/^\d{1,15}$/.test(text) ? Number(text) : null);

function zoomFrom(text) {
  const edges = text.split("_").map(Number);
  const isRange = (k) => edges[k] < edges[k + 1] && Number.isFinite(edges[k + 1] - edges[k]);
  return isRange(0) && (edges.length === 2 || (edges.length === 4 && isRange(2))) ? edges : null;
}

/** A field is `blank` if the address lacks it, or if `read` makes nothing of its text. */
const FIELDS = {
  tab: { blank: null, read: (text) => (TABS.includes(text) ? text : null) },
  entry: { blank: null, read: (text) => entryByKey.get(text), write: (entry) => entry.key },
  // The memory whose values are listed, and the point of the tab "Live" if it is not the peak.
  buffer: {
    blank: null,
    read: (text) => (mentionsOf.has(wholeNumber(text)) ? Number(text) : null),
  },
  at: { blank: null, read: wholeNumber },
  // The target in the source: a point, or else a whole line.
  spot: { blank: null, read: wholeNumber },
  line: {
    blank: null,
    read: (text) => (report.lines[wholeNumber(text) - 1] ? Number(text) : null),
  },
  filter: { blank: "", read: String },
  // A column's name, after "-" if it descends.
  sort: { blank: "", read: String },
  grouped: { blank: true, read: (text) => text !== "false" },
  // 0 for the timeline, and then the arenas.
  chart: {
    blank: 0,
    read: (text) => (wholeNumber(text) <= report.maps.length ? wholeNumber(text) : null),
  },
  zoom: {
    blank: null,
    read: zoomFrom,
    write: (edges) => edges.map((edge) => +edge.toFixed(1)).join("_"),
  },
  extent: { blank: null, read: (text) => wholeNumber(text) || null },
};

const state = {};
const panes = [];
const SETTLE_MS = 150;
let pendingWrite = null;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const fields = Object.entries(FIELDS).map(([name, { blank, read }]) => [
    name,
    (given.has(name) ? read(given.get(name)) : null) ?? blank,
  ]);
  return Object.fromEntries(fields);
}

function writeAddress(method) {
  dropPendingWrite();
  const fields = Object.entries(FIELDS)
    .filter(([name, { blank }]) => state[name] !== blank)
    .map(([name, { write = String }]) => [name, write(state[name])]);
  const hash = `#${new URLSearchParams(fields)}`;
  try {
    if (hash !== location.hash) history[method](null, "", hash);
  } catch {
    // A sandboxed frame may have no address to change. The page works without one.
  }
}

/** Changes the state and draws it. Each pane is told whether some of the fields differ. */
function show(changes) {
  const before = { ...state };
  Object.assign(state, changes);
  const changed = (...names) => names.some((name) => state[name] !== before[name]);
  for (const pane of panes) pane.draw(changed);
}

/** A step that Back undoes. */
function go(changes) {
  if (pendingWrite !== null) writeAddress("replaceState");
  show(changes);
  writeAddress("pushState");
}

/** A change within the current step. */
function adjust(changes) {
  show(changes);
  writeAddress("replaceState");
}

/** The same for a stream of changes, since browsers limit how often an address may change. */
function glide(changes) {
  show(changes);
  dropPendingWrite();
  pendingWrite = setTimeout(() => writeAddress("replaceState"), SETTLE_MS);
}

function dropPendingWrite() {
  clearTimeout(pendingWrite);
  pendingWrite = null;
}
