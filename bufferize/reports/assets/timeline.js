// The plot of live memory in program order: the allocations needed at each point, stacked.
//
// A plot has a `name`, a `hint`, and a range from `start` to `end`. `layout` gives the blocks of a
// part of that range, from `left` to `right` in its units and from `low` to `high` in bytes.

const timeline = {
  name: "Live memory",
  start: allocations.reduce(
    (start, { first }) => Math.min(start, first),
    allocations[0]?.first ?? 0,
  ),
  end: most(allocations, ({ last }) => last + 1) || 1,
  stack: allocations.toSorted((a, b) => a.first - b.first || b.last - a.last),
  lineAt: lineOf,

  get hint() {
    const left = allocations.filter((allocation) => drawnBytes(allocation) === null).length;
    if (left)
      return `${counted(left, "buffer")} of dynamic size ${left === 1 ? "is" : "are"} not drawn.`;
    return allocations.length
      ? "Each allocation, from its first use to its last. Drag or scroll to zoom."
      : "No allocation.";
  },

  /** Of the steps in one of the `columns`, the highest is drawn, so that no peak is lost. */
  layout(from, to, columns) {
    const { steps } = profile();
    const width = (to - from) / columns;
    const snap = (x) => from + Math.round((clamp(x, from, to) - from) / width) * width;
    const spans = [];
    steps.slice(0, -1).forEach(({ point, bytes }, k) => {
      if (steps[k + 1].point <= from || point >= to) return;
      const left = Math.min(snap(point), to - width);
      const span = {
        left,
        right: Math.max(snap(steps[k + 1].point), left + width),
        point,
        until: steps[k + 1].point - 1,
        bytes,
      };
      const last = spans.at(-1);
      if (last && last.right > left + width / 2) {
        if (last.bytes >= bytes) span.left = last.right;
        else last.right = left;
        if (last.right - last.left < width / 2) spans.pop();
      }
      if (span.right - span.left > width / 2) spans.push(span);
    });
    const inView = this.stack.filter(
      (each) => each.first < to && each.last + 1 > from && drawnBytes(each),
    );
    return { spans, blocks: spans.flatMap((span) => this.stacked(span, inView)), buffers: inView };
  },

  stacked({ left, right, point }, candidates) {
    let high = 0;
    return candidates
      .filter((allocation) => isLive(allocation, point))
      .map((allocation) => {
        const low = high;
        high += drawnBytes(allocation);
        return { left, right, low, high, allocation };
      });
  },

  /** The places that get a mark: the peak, and the target in the source. */
  marks() {
    if (!allocations.length) return {};
    const target = state.spot ?? tokensOn.get(state.line)?.[0].ids[0];
    return { peak: profile().peak.point, cursor: state.tab === "Live" ? moment() : target };
  },

  /** What is at `x` and `y`. Above the stack, that is the highest spike within `reach`. */
  pick({ spans, blocks }, x, y, reach) {
    const near = spans.filter(({ left, right }) => left - reach <= x && x < right + reach);
    const under = near.find(({ left, right }) => left <= x && x < right);
    const highest = near.reduce(
      (best, each) => (each.bytes > best.bytes ? each : best),
      under ?? near[0],
    );
    const span = under && y <= under.bytes ? under : highest;
    if (!span) return null;
    const block = blocks.find(({ left, low, high }) => left === span.left && low <= y && y < high);
    const [point, allocation] = [
      clamp(Math.floor(x), span.point, span.until),
      block?.allocation ?? null,
    ];
    const here = allocation
      ? `; here ${allocation.name}, ${entrySize(allocation)}, ${lifetimeText(allocation)}`
      : "";
    return {
      text: `Line ${lineOf(point)}: ${liveSize(point)} live${here}`,
      move: () => toMoment(point, allocation),
    };
  },

  /** A zoom around `point`, in which the lives of its shorter buffers can be seen whole. */
  around(point) {
    const lengths = liveAt(point)
      .map(({ first, last }) => last + 1 - first)
      .sort((a, b) => a - b);
    const reach = Math.max(2 * lengths[(lengths.length - 1) >> 2], 200);
    return fitted([point - reach, point + reach], this);
  },
};
