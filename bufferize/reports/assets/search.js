// The filter. It narrows the table, and a line number or a name also leads to that place.

const IN_NAME = /[\w$.-]/;

/** Says whether `text` has `name` with no more of a name after it, as "%1" has in "%12". */
function hasName(text, name) {
  return text
    .split(name)
    .slice(1)
    .some((rest) => !IN_NAME.test(rest[0] ?? ""));
}

/** Returns `{line}`, `{name}` or `{text}`. A value's name needs no "%". */
function parseQuery(filter) {
  const text = filter.trim();
  const line = /^(?:line\s*|:)?(\d+)$/i.exec(text);
  if (line) return { line: Number(line[1]) };
  if (/^[%@^][\w$.#-]+$/.test(text)) return { name: text };
  const isValue = /_\d+$|^arg\d+$/.test(text) && values.some(({ name }) => name === `%${text}`);
  return isValue ? { name: `%${text}` } : { text: text.toLowerCase() };
}

function matcher(filter) {
  const { line, name, text } = parseQuery(filter);
  if (line !== undefined) return (entry) => entry.line === line;
  if (text === "") return () => true;
  const wordsOf = ({ code, message, spot, name: buffer, type, function: within }) =>
    [code, message, spot.op, spot.value, spot.origin, buffer, type, within && `@${within}`].join(
      " ",
    );
  if (!name) return (entry) => wordsOf(entry).toLowerCase().includes(text);
  const defined = new Set(values.filter((value) => value.name === name).map((value) => value.line));
  return (entry) => defined.has(entry.line) || hasName(wordsOf(entry), name);
}

/** The lines that the filter leads to, in order. */
function linesFound(filter) {
  const { line, name, text } = parseQuery(filter);
  if (line !== undefined) return report.lines[line - 1] ? [line] : [];
  const defined = new Set(values.filter((value) => value.name === name).map((value) => value.line));
  const has = (each) =>
    name ? hasName(each, name) : text !== "" && each.toLowerCase().includes(text);
  return lineTexts.flatMap((each, row) => (defined.has(row + 1) || has(each) ? [row + 1] : []));
}

const targetLine = () => state.line ?? (state.spot === null ? null : lineOf(state.spot));

/** Marks `line`, and the name on it that the filter gives. */
function toFound(filter, line) {
  const { name } = parseQuery(filter);
  const value = values.find((each) => each.name === name && each.line === line);
  const spot = value?.id ?? tokensOn.get(line)?.find((token) => token.text === name)?.ids[0];
  return spot === undefined ? { spot: null, line } : toSpot(spot);
}

/** If a place has no entry in this tab, another tab that has one is opened. */
function toFilter(filter) {
  const query = parseQuery(filter);
  const matches = matcher(filter);
  if (query.text !== undefined) {
    if (state.entry ? matches(state.entry) : !query.text) return { filter };
    return toFirstRow({ filter });
  }
  const value = values.find(({ name }) => name === query.name);
  const line = value?.line ?? linesFound(filter)[0];
  const tab =
    [state.tab, ...Object.keys(LISTS)].find((each) => entriesOf(each).some(matches)) ?? state.tab;
  const first = toFirstRow({ tab, filter });
  if (line === undefined) return first;
  const entry = entriesOf(tab).find((each) => matches(each) && each.line === line) ?? first.entry;
  return {
    ...first,
    entry,
    buffer: entry ? null : (value?.memory ?? null),
    ...toFound(filter, line),
  };
}

/** What the filter has found in the source, in words. */
function searchCaption() {
  const { line, name, text } = parseQuery(state.filter);
  if (text === "") return "";
  const lines = linesFound(state.filter);
  if (line !== undefined) {
    return lines.length
      ? `Line ${line} of the source.`
      : `The source has ${counted(report.lines.length, "line")}.`;
  }
  if (!lines.length) return name ? `The source has no ${name}.` : "";
  const position = lines.indexOf(targetLine()) + 1;
  const found = `${name ?? "This text"} is on ${counted(lines.length, "line")} of the source`;
  return `${found}${position ? `, and this is number ${position}` : ""}. Enter goes to the next.`;
}

class FilterBox {
  constructor() {
    this.box = byId("filter");
    this.typing = false;
    this.box.addEventListener("focus", () => (this.typing = false));
    this.box.addEventListener("input", () => {
      (this.typing ? adjust : go)(toFilter(this.box.value));
      this.typing = true;
    });
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.findNext(event.shiftKey);
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      table.focus();
    });
  }

  findNext(backwards) {
    const [lines, here] = [linesFound(state.filter), targetLine()];
    const next = backwards
      ? (lines.findLast((line) => line < here) ?? lines.at(-1))
      : (lines.find((line) => line > here) ?? lines[0]);
    if (next === undefined) return;
    adjust(toFound(state.filter, next));
    source.reveal();
  }

  draw() {
    if (this.box.value !== state.filter) this.box.value = state.filter;
  }
}
