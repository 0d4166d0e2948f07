// The file's name and the totals. Each total leads to what it counts.

class Header {
  constructor() {
    document.title = `${report.file} \u2013 bufferize explain`;
    byId("file").textContent = report.file;
  }

  draw(changed) {
    if (!changed("extent")) return;
    const tally = (sized) => (sized.length ? `${sized.length} \u00b7 ${totalSize(sized)}` : "none");
    const toList = (tab) => toFirstRow({ tab, filter: "" });
    const figures = [
      ["copies", "Copies", tally(LISTS.Copies), () => toList("Copies")],
      ["allocations", "Allocations", tally(LISTS.Allocations), () => toList("Allocations")],
      ["peak", "Most live", liveSize(profile().peak.point), toPeak],
    ];
    if (report.maps.length)
      figures.push(["arenas", "Arenas", tally(report.maps), () => ({ chart: 1, zoom: null })]);
    byId("summary").replaceChildren(
      ...figures.map(([id, name, text, move]) => {
        const figure = button(
          "",
          () => jump(move()),
          element("span", "faint", name),
          " ",
          element("b", "", text),
        );
        return Object.assign(figure, { id });
      }),
    );
  }
}
