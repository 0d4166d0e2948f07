// Live memory in program order: the allocations that are needed at each point, stacked.

class Timeline {
  constructor(source, onBuffer) {
    this.canvas = byId("timeline");
    this.source = source;
    this.lives = report.lifetimes.filter((life) => life.bytes);
    this.lives.sort((a, b) => a.first - b.first || b.last - a.last);
    this.start = this.lives[0]?.first ?? 0;
    this.end = this.lives.reduce((end, life) => Math.max(end, life.last + 1), this.start + 1);
    this.chosen = null;
    this.cursor = null;
    this.rest();
    new ResizeObserver(() => this.measure()).observe(this.canvas);
    this.canvas.addEventListener("mousemove", (event) => this.describe(event));
    this.canvas.addEventListener("mouseleave", () => this.rest());
    this.canvas.addEventListener("click", (event) => {
      const { point, life } = this.at(event);
      if (life) onBuffer(life.spot.id);
      source.reveal(point);
    });
  }

  rest() {
    const dynamic = report.lifetimes.filter((life) => life.bytes === null).length;
    byId("readout").textContent =
      (this.lives.length ? "Each allocation, from its first use to its last." : "No static allocation.") +
      (dynamic ? ` ${dynamic} of dynamic size are left out.` : "");
  }

  /** Finds, for each column of pixels, the point at which most is live, so that no peak is lost. */
  measure() {
    const [left, top, bottom] = [76, 10, 20];
    const { clientWidth, clientHeight } = this.canvas;
    this.plot = { left, top, width: Math.max(clientWidth - left - 14, 1), height: clientHeight - top - bottom };
    const live = new Float64Array(this.end - this.start + 1);
    for (const { first, last, bytes } of this.lives) {
      live[first - this.start] += bytes;
      live[last + 1 - this.start] -= bytes;
    }
    for (let k = 1; k < live.length; k++) live[k] += live[k - 1];
    const step = (this.end - this.start) / this.plot.width;
    this.columns = Array.from({ length: this.plot.width }, (_, x) => {
      let best = Math.floor(x * step);
      for (let k = best + 1; k < Math.floor((x + 1) * step); k++) if (live[k] > live[best]) best = k;
      return this.start + best;
    });
    this.draw();
  }

  liveAt(point) {
    return this.lives.filter((life) => life.first <= point && point <= life.last);
  }

  draw() {
    if (!this.plot) return;
    const { canvas, plot } = this;
    const ratio = window.devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
    const pen = canvas.getContext("2d");
    pen.scale(ratio, ratio);
    const [floor, scale] = [plot.top + plot.height, plot.height / (report.summary.peak_bytes || 1)];
    const fades = this.lives.some((life) => life.spot.id === this.chosen);
    this.columns.forEach((point, x) => {
      let y = floor;
      for (const { spot, bytes } of this.liveAt(point)) {
        const alpha = fades && spot.id !== this.chosen ? 0.25 : 1;
        pen.fillStyle = `hsl(${hues.get(spot.id)} 62% 62% / ${alpha})`;
        y -= bytes * scale;
        pen.fillRect(plot.left + x, y, 1, bytes * scale);
      }
    });
    pen.fillStyle = getComputedStyle(canvas).color;
    pen.font = "11px system-ui, sans-serif";
    pen.fillRect(plot.left, floor, plot.width, 1);
    if (this.lives.length) this.label(pen, floor);
  }

  label(pen, floor) {
    const { left, top, width, height } = this.plot;
    pen.textAlign = "right";
    pen.fillText(size(report.summary.peak_bytes), left - 6, top + 8);
    pen.fillText("0", left - 6, floor);
    pen.textAlign = "left";
    let previous = 0;
    for (let x = 0; x < width - 60; x += 140) {
      const line = this.source.lineOf(this.columns[x]);
      if (line === previous) continue;
      previous = line;
      pen.fillRect(left + x, floor, 1, 5);
      pen.fillText(`line ${line}`, left + x + 3, floor + 14);
    }
    if (this.cursor >= this.start && this.cursor < this.end) {
      const x = ((this.cursor - this.start) / (this.end - this.start)) * width;
      pen.fillRect(left + x, top - 4, 2, height + 4);
    }
  }

  at({ offsetX, offsetY }) {
    const { left, top, width, height } = this.plot;
    const point = this.columns[Math.min(Math.max(Math.floor(offsetX - left), 0), width - 1)];
    const level = ((top + height - offsetY) / height) * report.summary.peak_bytes;
    let [total, life] = [0, null];
    for (const each of this.liveAt(point)) {
      if (total <= level && level < total + each.bytes) life = each;
      total += each.bytes;
    }
    return { point, life, total };
  }

  describe(event) {
    if (!this.lives.length) return;
    const { point, life, total } = this.at(event);
    const under = life ? `; here ${size(life.bytes)} from line ${this.source.lineOf(life.spot.id)}` : "";
    byId("readout").textContent = `Line ${this.source.lineOf(point)}: ${size(total)} live${under}`;
  }

  show(memory, cursor) {
    [this.chosen, this.cursor] = [memory, cursor];
    this.draw();
  }
}
