// What the table can list: copies, allocations and savings, and the allocations live at a point.

const items = report.groups.flatMap((group, k) =>
  group.items.map((item) => ({
    ...item,
    group: k,
    code: item.reasons[0].code,
    message: item.reasons[0].message,
    notes: item.reasons[0].notes,
  })),
);

const savings = report.savings.map((saving) => ({
  ...saving,
  group: saving.kind,
  code: saving.kind,
  message: saving.text,
  weight: saving.bytes,
  loops: [],
  notes: [
    { role: "write", text: report.saving_kinds[saving.kind], spot: saving.spot },
    { role: "related", text: "it relies on this", spot: saving.other },
  ],
}));

const LISTS = {
  Copies: items.filter((item) => item.kind === "copy"),
  Allocations: items.filter((item) => item.kind === "allocation"),
  Savings: savings,
};
const TABS = [...Object.keys(LISTS), "Live"];

/** Each entry by the key that stands for it in the page's address. */
const entryByKey = new Map();
for (const [tab, list] of Object.entries(LISTS)) {
  list.forEach((entry, k) => {
    Object.assign(entry, {
      tab,
      key: `${tab[0].toLowerCase()}${k + 1}`,
      line: lineOf(entry.spot.id),
    });
    entryByKey.set(entry.key, entry);
  });
}

/** The allocations in the order of `report.lifetimes`, each with its name, colour and lifetime. */
const allocations = (() => {
  const keyOf = ({ spot, bytes }) => `${spot.id} ${bytes}`;
  const waiting = grouped(LISTS.Allocations, keyOf);
  return report.lifetimes.map((life, k) => {
    const entry = waiting.get(keyOf(life)).shift();
    return Object.assign(entry, {
      first: life.first,
      last: life.last,
      colour: report.colours[k],
      name: report.names[k],
    });
  });
})();

const allocationsAt = grouped(allocations, (allocation) => allocation.spot.id);
const allocationOf = (memory) => allocationsAt.get(memory)?.[0] ?? null;
const isLive = (allocation, point) => allocation.first <= point && point <= allocation.last;
const liveAt = (point) => allocations.filter((allocation) => isLive(allocation, point));

function lifetimeText({ first, last }) {
  const [from, to] = [lineOf(first), lineOf(last)];
  return from >= to ? `line ${from}` : `lines ${from} to ${to}`;
}

/**
 * The live bytes as steps in program order, and the first step with the most. Among equals, that
 * is the one with the most buffers of unknown size. `extent` is as in `assumedBytes`.
 */
function liveProfile(extent) {
  const changes = allocations.flatMap((allocation) => {
    const bytes = assumedBytes(allocation, extent);
    const change = (point, sign) => ({
      point,
      bytes: sign * (bytes ?? 0),
      unknown: bytes === null ? sign : 0,
    });
    return [change(allocation.first, 1), change(allocation.last + 1, -1)];
  });
  const steps = [];
  let live = { point: 0, bytes: 0, unknown: 0 };
  let peak = live;
  for (const [point, here] of grouped(
    changes.sort((a, b) => a.point - b.point),
    (change) => change.point,
  )) {
    live = {
      point,
      bytes: live.bytes + sum(here, (c) => c.bytes),
      unknown: live.unknown + sum(here, (c) => c.unknown),
    };
    steps.push(live);
    if ((live.bytes - peak.bytes || live.unknown - peak.unknown) > 0) peak = live;
  }
  return { extent, steps, peak };
}

let cachedProfile = liveProfile(null);

function profile() {
  if (cachedProfile.extent !== state.extent) cachedProfile = liveProfile(state.extent);
  return cachedProfile;
}

/** The point that the tab "Live" is about. */
const moment = () => state.at ?? profile().peak.point;
const drawnBytes = (allocation) => assumedBytes(allocation, state.extent);
const entriesOf = (tab) => LISTS[tab] ?? liveAt(moment());

function liveSize(point) {
  const live = liveAt(point);
  const assumed = live.some((allocation) => allocation.bytes !== drawnBytes(allocation));
  return totalSize(live, drawnBytes) + (assumed ? ` if each ? is ${state.extent}` : "");
}
