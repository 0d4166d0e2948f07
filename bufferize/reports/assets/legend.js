// The chart's legend: the largest buffers in view, each of which can be chosen.

const LEGEND_ROWS = 7;

class Legend {
  constructor(chart) {
    this.chart = chart;
    this.root = byId("legend");
    roving(this.root, "ArrowUp", "ArrowDown");
  }

  draw(changed) {
    if (!changed("chart", "zoom", "extent", "entry")) return;
    const { buffers } = this.chart.layout;
    const largest = buffers.toSorted((a, b) => drawnBytes(b) - drawnBytes(a)).slice(0, LEGEND_ROWS);
    const rows = largest.map((allocation) => this.row(allocation));
    const title =
      buffers.length > rows.length
        ? `Largest of ${buffers.length} in view`
        : `${counted(rows.length, "buffer")} in view`;
    tabStopAt(rows);
    refill(this.root, [element("div", "faint", title), ...rows]);
  }

  row(allocation) {
    const [name, amount] = [allocation.name, entrySize(allocation)];
    const row = button(
      "",
      () => jump(toAllocation(allocation)),
      swatch(allocation),
      element("code", "", name),
      element("span", "faint", `line ${allocation.line}`),
      amount,
    );
    row.title = `${name}, ${amount}, ${lifetimeText(allocation)}`;
    row.setAttribute("aria-current", allocation === state.entry);
    return row;
  }
}
