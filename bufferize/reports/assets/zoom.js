// The chart's controls. A zoom is the two ends of a range of time, and perhaps those of offsets.

const NARROWEST = 8;
const DRAG_PIXELS = 5;
const WHEEL_PIXELS_TO_DOUBLE = 250;

/** Moves and limits `zoom` so that it lies within `plot`. Null stands for the whole plot. */
function fitted(zoom, { start, end, zoomsOffsets }) {
  if (!zoom) return null;
  const width = Math.min(Math.max(zoom[1] - zoom[0], NARROWEST), end - start);
  const from = clamp((zoom[0] + zoom[1] - width) / 2, start, end - width);
  const offsets = zoomsOffsets ? zoom.slice(2) : [];
  return width === end - start && !offsets.length ? null : [from, from + width, ...offsets];
}

class ZoomControls {
  constructor(chart) {
    this.chart = chart;
    this.pressed = null;
    const { canvas } = chart;
    byId("zoom-in").addEventListener("click", () => adjust(this.scaled(1 / 2)));
    byId("zoom-out").addEventListener("click", () => adjust(this.scaled(2)));
    byId("zoom-all").addEventListener("click", () => adjust({ zoom: null }));
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    canvas.addEventListener("pointerdown", (event) => this.onPress(event));
    canvas.addEventListener("pointermove", (event) => this.onMove(event));
    canvas.addEventListener("pointerup", (event) => this.onRelease(event));
    canvas.addEventListener("pointercancel", () => (this.pressed = null));
    canvas.addEventListener("pointerleave", () => chart.say(null));
  }

  /** Scales time around `centre`, or else a mark in view. Zooming out shows all offsets again. */
  scaled(factor, centre) {
    const {
      view: { from, to },
      plot,
    } = this.chart;
    const { cursor, peak } = plot.marks();
    const fixed = centre ?? [cursor, peak].find((x) => from <= x && x <= to) ?? (from + to) / 2;
    const offsets = factor < 1 ? (state.zoom?.slice(2) ?? []) : [];
    return {
      zoom: fitted(
        [fixed + (from - fixed) * factor, fixed + (to - fixed) * factor, ...offsets],
        plot,
      ),
    };
  }

  /** Moves the view by `share` of its width. */
  shifted(share) {
    const {
      view: { from, to },
      plot,
    } = this.chart;
    const step = (to - from) * share;
    return { zoom: fitted([from + step, to + step, ...(state.zoom?.slice(2) ?? [])], plot) };
  }

  onWheel(event) {
    const { deltaX, deltaY, shiftKey } = event;
    event.preventDefault();
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
      glide(this.shifted((deltaX || deltaY) / this.chart.width));
    else glide(this.scaled(2 ** (deltaY / WHEEL_PIXELS_TO_DOUBLE), this.chart.locate(event).x));
  }

  onKey(event) {
    const move = {
      "+": () => this.scaled(1 / 2),
      "=": () => this.scaled(1 / 2),
      "-": () => this.scaled(2),
      0: () => ({ zoom: null }),
      ArrowLeft: () => this.shifted(-1 / 4),
      ArrowRight: () => this.shifted(1 / 4),
    }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    (event.repeat ? glide : adjust)(move());
  }

  onPress({ button: which, pointerId, offsetX, offsetY }) {
    if (which !== 0) return;
    this.pressed = { offsetX, offsetY };
    this.chart.canvas.setPointerCapture(pointerId);
  }

  /** The zoom from the press to `event`, or null if that is a click. */
  selection(event) {
    const { pressed, chart } = this;
    if (!pressed || Math.abs(event.offsetX - pressed.offsetX) < DRAG_PIXELS) return null;
    const [a, b] = [chart.locate(pressed), chart.locate(event)];
    const range = (axis) => [Math.min(a[axis], b[axis]), Math.max(a[axis], b[axis])];
    const isBox =
      chart.plot.zoomsOffsets && Math.abs(chart.pixelY(a.y) - chart.pixelY(b.y)) >= DRAG_PIXELS;
    return [...range("x"), ...(isBox ? range("y") : [])];
  }

  onMove(event) {
    if (this.pressed) this.chart.paint(this.selection(event));
    this.chart.say(this.chart.pick(event)?.text ?? null);
  }

  onRelease(event) {
    if (!this.pressed) return;
    const [selection, picked] = [this.selection(event), this.chart.pick(event)];
    this.pressed = null;
    if (selection) go({ zoom: fitted(selection, this.chart.plot) });
    else if (picked) jump(picked.move());
  }
}
