// The plot of an arena: each buffer at its offset, for as long as it is in use. See timeline.js.

class ArenaMap {
  constructor(arena) {
    const space = arena.memory_space === null ? "" : ` in memory space ${arena.memory_space}`;
    this.name = `Arena of @${arena.function}${space}`;
    this.arena = arena;
    this.zoomsOffsets = true;
    const placed = arena.buffers.filter(
      ({ offset, bytes }) => Number.isFinite(offset) && Number.isFinite(bytes),
    );
    this.blocks = placed.map((buffer) => this.block(buffer)).sort((a, b) => a.left - b.left);
    this.undrawn = arena.buffers.length - placed.length;
    this.start = this.blocks[0]?.left ?? 0;
    this.end = most(this.blocks, ({ right }) => right) || 1;
  }

  /** The plan counts time in the emitted program, so a block's `line` comes from its allocation. */
  block({ first, last, offset, bytes, type, place, lifetime }) {
    const allocation = allocations[lifetime] ?? null;
    if (allocation) allocation.offset = offset;
    const isHere = report.is_source && place.file === report.file && report.lines[place.line - 1];
    const line = allocation ? lineOf(allocation.first) : isHere ? place.line : null;
    return {
      left: first,
      right: last + 1,
      low: offset,
      high: offset + bytes,
      type,
      line,
      allocation,
    };
  }

  get hint() {
    const { bytes, lower_bound: bound, buffers } = this.arena;
    const whole =
      Number.isFinite(bytes) && Number.isFinite(bound)
        ? ` in ${size(bytes)}, of which ${size(bound)} are needed at once`
        : "";
    const left = this.undrawn
      ? ` ${this.undrawn} of dynamic size ${this.undrawn === 1 ? "is" : "are"} not drawn.`
      : "";
    return `Offset against time: ${counted(buffers.length, "buffer")}${whole}.${left}`;
  }

  /** The line on which the last buffer before `position` came into use. */
  lineAt(position) {
    return lastUpTo(this.blocks, position, ({ left }) => left)?.line;
  }

  layout(from, to) {
    const [bottom, top] = state.zoom?.length === 4 ? state.zoom.slice(2) : [0, Infinity];
    const blocks = this.blocks.filter(
      ({ left, right, low, high }) => left < to && right > from && low < top && high > bottom,
    );
    return { blocks, buffers: blocks.map(({ allocation }) => allocation).filter(Boolean) };
  }

  marks() {
    return {
      cursor: this.blocks.find(({ allocation }) => allocation && allocation === state.entry)?.left,
    };
  }

  /** The block at `x` and `y`, or else one that is within reach, since blocks can be very thin. */
  pick({ blocks }, x, y, reachX, reachY) {
    const within = (dx, dy) =>
      blocks.find(
        ({ left, right, low, high }) =>
          left - dx <= x && x < right + dx && low - dy <= y && y < high + dy,
      );
    const block = within(0, 0) ?? within(reachX, 0) ?? within(reachX, reachY);
    if (!block) return null;
    const { allocation, line, low, high, type } = block;
    const where = `${size(high - low)} at offset ${low.toLocaleString("en")}`;
    const when = allocation ? `, ${lifetimeText(allocation)}` : line ? `, from line ${line}` : "";
    return {
      text: `${allocation?.name ?? type}: ${where}${when}`,
      move: () => (allocation ? toAllocation(allocation) : { ...NOTHING_CHOSEN, line }),
    };
  }
}

const plots = [timeline, ...report.maps.map((arena) => new ArenaMap(arena))];
