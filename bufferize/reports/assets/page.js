// Puts the panes together, handles the keys that work everywhere, and follows the address.

const source = new SourcePane();
const table = new Table();
const chart = new Chart();
new ZoomControls(chart);
panes.push(new Header(), new FilterBox(), new Details(), table, source, chart, new Legend(chart));

const SHORTCUTS = {
  t: () => table.focus(),
  d: () => byId("detail").focus(),
  s: () => byId("source").focus(),
  c: () => byId("timeline").focus(),
  "/": () => byId("filter").select(),
  m: () => jump(toPeak()),
  n: () => jump(toNeighbour(1)),
  p: () => jump(toNeighbour(-1)),
  "?": () => byId("help").togglePopover(),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("select, input:not([type=checkbox])");
  const isStray = event.target === document.body && ["ArrowUp", "ArrowDown"].includes(event.key);
  const action = SHORTCUTS[isStray ? "t" : event.key];
  if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
byId("skip").addEventListener("click", () => table.focus());

/** An address that names no tab opens its entry or its line, or else the costliest entry. */
function followAddress() {
  dropPendingWrite();
  const wanted = readAddress();
  if (wanted.tab === null) {
    const tab =
      wanted.entry?.tab ?? Object.keys(LISTS).find((name) => LISTS[name].length) ?? "Copies";
    const entry =
      wanted.entry ?? (wanted.line === null ? tableRows({ ...wanted, tab })[0]?.[0] : null) ?? null;
    Object.assign(wanted, {
      tab,
      entry,
      spot: wanted.spot ?? (wanted.line === null ? entry?.spot.id : null) ?? null,
    });
  }
  jump(wanted, show);
}

window.addEventListener("popstate", followAddress);
followAddress();
