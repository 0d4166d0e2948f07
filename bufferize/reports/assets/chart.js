// The canvas. It paints the part of a plot that the zoom selects, with its axes and marks.

const MARGIN = { left: 76, top: 14, right: 10, bottom: 20 };
const COLUMN_PIXELS = 2;
const TICK_PIXELS = 130;
const REACH_PIXELS = 4;

class Chart {
  constructor() {
    this.canvas = byId("timeline");
    this.pen = this.canvas.getContext("2d");
    const menu = byId("chart");
    menu.append(...plots.map(({ name }, k) => new Option(name, k)));
    menu.addEventListener("change", () => go({ chart: Number(menu.value), zoom: null }));
    (plots.length > 1 ? byId("chart-title") : menu).hidden = true;
    byId("extent").addEventListener("input", ({ target }) =>
      adjust(toExtent(FIELDS.extent.read(target.value))),
    );
    new ResizeObserver(() => this.draw(() => true)).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
  }

  get plot() {
    return plots[state.chart];
  }

  draw(changed) {
    if (changed("chart", "zoom", "extent")) {
      this.measure();
      this.say(null);
      this.canvas.setAttribute("aria-label", `${this.plot.name}. ${this.plot.hint}`);
      byId("chart").value = state.chart;
      byId("assumption").hidden =
        this.plot !== timeline || allocations.every(({ bytes }) => bytes !== null);
      if (FIELDS.extent.read(byId("extent").value) !== state.extent)
        byId("extent").value = state.extent ?? "";
    }
    this.paint();
  }

  /** Shows `text` above the chart, or the plot's hint if it is null. */
  say(text) {
    const readout = byId("readout");
    readout.textContent = readout.title = text ?? this.plot.hint;
  }

  /** The height fits what is in view, unless the zoom gives one. */
  measure() {
    const { plot, canvas } = this;
    this.width = Math.max(canvas.clientWidth - MARGIN.left - MARGIN.right, COLUMN_PIXELS);
    this.height = Math.max(canvas.clientHeight - MARGIN.top - MARGIN.bottom, 1);
    const [from, to, low = 0, high] = fitted(state.zoom, plot) ?? [plot.start, plot.end];
    this.layout = plot.layout(from, to, Math.floor(this.width / COLUMN_PIXELS));
    this.view = {
      from,
      to,
      low,
      high: high ?? (most(this.layout.blocks, (block) => block.high) || 1),
    };
  }

  pixelX(x) {
    const { from, to } = this.view;
    return MARGIN.left + ((clamp(x, from, to) - from) / (to - from)) * this.width;
  }

  pixelY(y) {
    const { low, high } = this.view;
    return MARGIN.top + ((high - clamp(y, low, high)) / (high - low)) * this.height;
  }

  /** The place of a pointer's event, in the plot's units. */
  locate({ offsetX, offsetY }) {
    const { from, to, low, high } = this.view;
    return {
      x: from + clamp((offsetX - MARGIN.left) / this.width, 0, 1) * (to - from),
      y: high - clamp((offsetY - MARGIN.top) / this.height, 0, 1) * (high - low),
    };
  }

  pick(event) {
    const [{ x, y }, { from, to, low, high }] = [this.locate(event), this.view];
    const reach = (range, pixels) => (range / pixels) * REACH_PIXELS;
    return this.plot.pick(
      this.layout,
      x,
      y,
      reach(to - from, this.width),
      reach(high - low, this.height),
    );
  }

  /** `selection` is a zoom that is being dragged. */
  paint(selection = null) {
    const { canvas, pen } = this;
    const ratio = window.devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
    pen.scale(ratio, ratio);
    pen.font = "11px system-ui, sans-serif";
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    this.paintBlocks(colour);
    pen.fillStyle = colour("faint");
    pen.fillRect(MARGIN.left, MARGIN.top + this.height, this.width, 1);
    if (this.layout.blocks.length) this.paintAxes();
    pen.fillStyle = colour("ink");
    this.paintMarks();
    if (!selection) return;
    const [left, right, low = this.view.low, high = this.view.high] = selection;
    [pen.fillStyle, pen.globalAlpha] = [colour("accent"), 0.25];
    pen.fillRect(...this.rectangle({ left, right, low, high }));
  }

  /** However small a block is, it gets some pixels. */
  rectangle({ left, right, low, high }) {
    const [x, y] = [Math.round(this.pixelX(left)), Math.round(this.pixelY(low))];
    const height = Math.max(y - Math.round(this.pixelY(high)), 1);
    return [x, y - height, Math.max(Math.round(this.pixelX(right)) - x, COLUMN_PIXELS), height];
  }

  paintBlocks(colour) {
    const {
      pen,
      layout: { blocks },
    } = this;
    const chosen = blocks.filter(({ allocation }) => allocation && allocation === state.entry);
    const fill = (block) => {
      const [x, y, width, height] = this.rectangle(block);
      pen.fillStyle = colour(block.allocation ? `colour-${block.allocation.colour}` : "faint");
      // A gap sets a block off from those that it touches.
      pen.fillRect(x, y, width - (this.plot !== timeline && width > 3), height - (height > 3));
    };
    pen.globalAlpha = chosen.length ? 0.45 : 0.9;
    blocks.forEach(fill);
    pen.globalAlpha = 1;
    chosen.forEach(fill);
  }

  paintAxes() {
    const {
      pen,
      view: { low, high },
    } = this;
    const floor = MARGIN.top + this.height;
    pen.textAlign = "right";
    for (const y of [low, (low + high) / 2, high])
      pen.fillText(size(Math.round(y)), MARGIN.left - 6, this.pixelY(y) + 3);
    pen.textAlign = "left";
    let previous = null;
    for (let x = MARGIN.left; x < MARGIN.left + this.width - TICK_PIXELS / 2; x += TICK_PIXELS) {
      const line = this.plot.lineAt(this.locate({ offsetX: x, offsetY: 0 }).x);
      if (!line || line === previous) continue;
      previous = line;
      pen.fillRect(x, floor, 1, 5);
      pen.fillText(`line ${line}`, x + 3, floor + 14);
    }
  }

  paintMarks() {
    const {
      pen,
      view: { from, to },
    } = this;
    const { peak, cursor } = this.plot.marks();
    const inView = (point) => Number.isFinite(point) && from < point + 1 && point < to;
    if (inView(cursor)) {
      const x = Math.round(this.pixelX(cursor + 0.5));
      for (let y = MARGIN.top; y < MARGIN.top + this.height; y += 6) pen.fillRect(x, y, 1, 3);
    }
    if (!inView(peak)) return;
    const x = this.pixelX(peak + 0.5);
    pen.fill(new Path2D(`M${x} ${MARGIN.top - 1} l-5 -9 h10 z`));
    pen.textAlign = x > this.width ? "right" : "left";
    pen.fillText("peak", x > this.width ? x - 8 : x + 8, MARGIN.top - 3);
  }
}
