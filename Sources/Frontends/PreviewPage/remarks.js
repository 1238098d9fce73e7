// Mistakes, which lie over the frame, and warnings, which stand under the bars.

import { byId, element } from "./dom.js";

/** A list on the page, to which several of its parts add. */
class Remarks {
  constructor(id) {
    this.list = byId(id);
    this.bySource = new Map();
  }

  /** Replaces those of one source. Each is `{place, detail, excerpt}`. */
  set(source, remarks) {
    // A screen reader would read the list out again.
    if (JSON.stringify(remarks) === JSON.stringify(this.bySource.get(source) || [])) return;
    this.bySource.set(source, remarks);
    const all = [...this.bySource.values()].flat();
    this.list.replaceChildren(...all.map(item));
    this.list.hidden = all.length === 0;
  }
}

const item = ({ place, detail, excerpt }) =>
  element("li", {}, element("strong", {}, place), " ", detail, excerpt && element("pre", {}, excerpt));

export const mistakes = new Remarks("mistakes");
export const warnings = new Remarks("warnings");

/** The remarks for one of flipd's problems. `subject` says what has failed. */
export function remarksOf(problem, subject) {
  return (problem.errors || [problem]).map(({ line, pointer, detail }) => ({
    place: [subject, line && `line ${line}`, pointer].filter(Boolean).join(", "),
    detail,
  }));
}
