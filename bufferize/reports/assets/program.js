// The program's text, and where its points are. A point is the id of an op, a use or a value.

const tokens = report.lines.flatMap((pieces, row) =>
  pieces.filter((piece) => piece.ids).map((token) => Object.assign(token, { line: row + 1 })),
);
const tokensOn = grouped(tokens, (token) => token.line);
const mentionsOf = grouped(tokens, (token) => token.memory);
const points = tokens
  .flatMap((token) => token.ids.map((id) => ({ id, token })))
  .sort((a, b) => a.id - b.id);

/** The token of `point`, or of the last point before it. */
const tokenAt = (point) => lastUpTo(points, point, (each) => each.id)?.token;
const lineOf = (point) => tokenAt(point)?.line ?? 0;

const lineTexts = report.lines.map((pieces) =>
  pieces.map((piece) => (typeof piece === "string" ? piece : (piece.text ?? " "))).join(""),
);

/** The tensor values, in the order of the text. `memory` is the point whose buffer one lies in. */
const values = report.values
  .map(([id, name, op, memory]) => ({ id, name, op, memory, line: lineOf(id) }))
  .sort((a, b) => a.line - b.line || a.id - b.id);
const valuesIn = grouped(values, (value) => value.memory);
