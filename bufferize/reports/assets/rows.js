// The table's rows and columns. A row is a list of entries: those with one cause, or a single one.

// `rank` is what a column sorts by. `text` is given the row, and the entry that stands for it.
const LINE = {
  name: "Line",
  number: true,
  rank: ([entry]) => [entry.line],
  text: (_, lead) => lead.line,
};
const COUNT = {
  name: "Count",
  number: true,
  falls: true,
  rank: (row) => [row.length],
  text: (row) => row.length,
};
const BYTES = {
  name: "Bytes",
  number: true,
  falls: true,
  rank: (row) => sizeRank(row, state.extent),
  text: rowSize,
  title: totalSize,
};
const RUNS = {
  name: "Runs",
  number: true,
  falls: true,
  rank: (row) => [most(row, runsOf)],
  text: (row, lead) => (lead.tab === "Savings" ? "" : rowRuns(row)),
  title: (row) => `${row.filter((entry) => entry.loops.length).length} of ${row.length} in a loop`,
};
const CAUSE = { name: "Cause", rank: ([entry]) => [entry.code], text: (_, lead) => lead.code };
const WHY = { name: "Why", rank: ([entry]) => [entry.message], text: (_, lead) => lead.message };

const LIVE_COLUMNS = [
  {
    name: "Buffer",
    rank: ([a]) => [a.name],
    text: ([a]) => element("code", "", swatch(a), a.name),
  },
  BYTES,
  { name: "From line", number: true, rank: ([a]) => [a.first], text: ([a]) => lineOf(a.first) },
  {
    name: "To line",
    number: true,
    rank: ([a]) => [a.last],
    text: ([a]) => Math.max(lineOf(a.first), lineOf(a.last)),
  },
  { name: "Made by", rank: ([a]) => [a.spot.op], text: ([a]) => `${a.spot.op}, ${a.type}` },
];

const columnsOf = (tab) => (tab === "Live" ? LIVE_COLUMNS : [LINE, COUNT, BYTES, RUNS, CAUSE, WHY]);
const collator = new Intl.Collator("en", { numeric: true });

function compareRanks(a, b) {
  const k = a.findIndex((part, i) => part !== b[i]);
  if (k < 0) return 0;
  return typeof a[k] === "string" ? collator.compare(a[k], b[k]) : Math.sign(a[k] - b[k]);
}

/** The column that `sort` names, if this tab has it. Otherwise the costliest rows come first. */
function ordering({ tab, sort }) {
  const column = columnsOf(tab).find(({ name }) => name === sort.replace(/^-/, ""));
  if (column) return { column, descending: sort.startsWith("-") };
  const costliest = { rank: (row) => [sum(row, (entry) => entry.weight)] };
  return { column: tab === "Live" ? BYTES : costliest, descending: true };
}

/** `view` has the fields of the state. */
function tableRows(view) {
  const entries = entriesOf(view.tab).filter(matcher(view.filter));
  const byCause = view.grouped && view.tab !== "Live";
  const { column, descending } = ordering(view);
  return [...grouped(entries, (entry) => (byCause ? entry.group : entry)).values()]
    .map((row) => ({ row, rank: column.rank(row) }))
    .sort((a, b) => compareRanks(a.rank, b.rank) * (descending ? -1 : 1))
    .map(({ row }) => row);
}

/** The entries with the cause of `entry`, in the order of the source. */
function sameCause(entry) {
  return LISTS[entry.tab]
    .filter(({ group }) => group === entry.group)
    .sort((a, b) => a.line - b.line);
}
