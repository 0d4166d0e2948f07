// The ways from one place to another. Each returns changes to the state, in which the table,
// the details and the source agree.

const NOTHING_CHOSEN = { entry: null, buffer: null, spot: null, line: null };

/** Stays among the live buffers, and keeps the filter, as long as they include the entry. */
function toEntry(entry) {
  const stays = state.tab === "Live" && entry.tab === "Allocations" && isLive(entry, moment());
  const filter = matcher(state.filter)(entry) ? state.filter : "";
  return { ...NOTHING_CHOSEN, tab: stays ? "Live" : entry.tab, entry, filter, spot: entry.spot.id };
}

const toSpot = (spot) => ({ spot, line: null });

/** Lists the values in `memory`, and marks the one at `spot`. */
function toBuffer(memory, spot) {
  const allocation = allocationOf(memory);
  const buffer = mentionsOf.has(memory) ? memory : null;
  return { ...(allocation ? toEntry(allocation) : NOTHING_CHOSEN), buffer, spot };
}

function toAllocation(allocation) {
  const { id } = allocation.spot;
  return { ...toEntry(allocation), buffer: mentionsOf.has(id) ? id : null };
}

/** Lists what is live at `point`. */
function toMoment(point, allocation = null) {
  const at = point === profile().peak.point ? null : point;
  const buffer = allocation && toAllocation(allocation).buffer;
  return { ...NOTHING_CHOSEN, tab: "Live", filter: "", at, spot: point, entry: allocation, buffer };
}

function toPeak() {
  if (!allocations.length) return toTab("Live");
  const { point } = profile().peak;
  return { ...toMoment(point), sort: "", chart: 0, zoom: timeline.around(point) };
}

/** Chooses the first row that the table would have with the fields of `view`. */
function toFirstRow(view) {
  const entry = tableRows({ ...state, ...view })[0]?.[0] ?? null;
  return { ...NOTHING_CHOSEN, ...view, entry, spot: entry?.spot.id ?? null };
}

function toTab(tab) {
  if (tab !== "Live") return toFirstRow({ tab });
  return { ...NOTHING_CHOSEN, tab, spot: allocations.length ? moment() : null };
}

/** The memory of the chosen buffer or allocation. */
function chosenMemory() {
  return state.buffer ?? (state.entry?.tab === "Allocations" ? state.entry.spot.id : null);
}

/** The value in `memory` that the source's target is, or takes. */
function currentValue(memory) {
  const inside = valuesIn.get(memory) ?? [];
  const taken = state.spot === null ? null : tokenAt(state.spot)?.value;
  return inside.find(({ id }) => id === state.spot) ?? inside.find(({ id }) => id === taken);
}

/** Goes to the next value in the chosen buffer if `step` is 1, or to the previous if it is -1. */
function toNeighbour(step) {
  const buffer = chosenMemory();
  const inside = valuesIn.get(buffer);
  if (!inside) return {};
  const current = currentValue(buffer);
  const earlier = inside.filter(({ line }) => line < targetLine()).length;
  const next = current ? inside.indexOf(current) + step : earlier + Math.min(step, 0);
  return { buffer, ...toSpot(inside.at(next % inside.length).id) };
}

/** Another assumed extent can move the peak, and with it the list of what is live there. */
function toExtent(extent) {
  if (state.tab !== "Live" || state.at !== null) return { extent };
  return { ...NOTHING_CHOSEN, extent, spot: liveProfile(extent).peak.point };
}
