// Sizes and repetitions: how they are written, and how they sort.

const TIMES = "\u00d7";
const sum = (things, amountOf) =>
  things.reduce((total, thing) => total + (amountOf(thing) ?? 0), 0);
const most = (things, amountOf) => things.reduce((top, thing) => Math.max(top, amountOf(thing)), 0);

function counted(n, noun) {
  const plural = noun.endsWith("y") ? `${noun.slice(0, -1)}ies` : `${noun}s`;
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

function size(bytes) {
  if (bytes === null) return "dynamic size";
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let power = 0;
  while (bytes >= 1024 ** (power + 1) && power < units.length - 1) power++;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** As in the terminal: "240 B and 212 of dynamic size". */
function totalSize(sized, bytesOf = (each) => each.bytes) {
  const dynamic = sized.filter((each) => bytesOf(each) === null).length;
  if (dynamic && dynamic === sized.length) return size(null);
  return size(sum(sized, bytesOf)) + (dynamic ? ` and ${dynamic} of dynamic size` : "");
}

/** The size as `factor` bytes times each of `unknowns` extents, or null if that is not known. */
function formulaOf({ bytes, type }) {
  return bytes === null ? (report.formulas[type] ?? null) : { factor: bytes, unknowns: 0 };
}

/** "3 KiB × ? × ?", for two dynamic dimensions. */
function entrySize(entry) {
  const formula = formulaOf(entry);
  return formula ? size(formula.factor) + ` ${TIMES} ?`.repeat(formula.unknowns) : size(null);
}

/** The bytes of an entry if each dynamic extent is `extent`, which may be null. */
function assumedBytes(entry, extent) {
  const formula = extent === null ? null : formulaOf(entry);
  return formula ? formula.factor * extent ** formula.unknowns : entry.bytes;
}

/** Short enough for a column. `totalSize` says it in full. */
function rowSize(entries) {
  if (entries.length === 1) return entrySize(entries[0]);
  const known = entries.filter((entry) => entry.bytes !== null);
  if (!known.length) return "dynamic";
  return totalSize(known) + (known.length < entries.length ? " + dynamic" : "");
}

/** Sizes sort as polynomials do: by the number of dynamic extents, and then by the factor. */
function sizeRank(entries, extent) {
  if (extent) return [0, sum(entries, (entry) => assumedBytes(entry, extent))];
  const formulas = entries.map((entry) => formulaOf(entry) ?? { factor: 0, unknowns: 1 });
  const unknowns = most(formulas, (formula) => formula.unknowns);
  return [
    unknowns,
    sum(formulas, (formula) => (formula.unknowns === unknowns ? formula.factor : 0)),
  ];
}

/** How often an entry runs. A loop without constant bounds ranks above all others. */
function runsOf({ loops }) {
  if (loops.some((loop) => loop.trips === null)) return Infinity;
  return loops.reduce((runs, loop) => runs * loop.trips, 1);
}

function rowRuns(entries) {
  const top = most(entries, runsOf);
  const same = entries.every((entry) => runsOf(entry) === top);
  if (top === Infinity) return same ? "loop" : "some in a loop";
  return `${same ? "" : "up to "}${top}${TIMES}`;
}
