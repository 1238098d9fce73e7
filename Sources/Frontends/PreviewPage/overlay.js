// Outlines over the frame, in the frame's pixels.

import { byId } from "./dom.js";

/** Draws a shape of the overlay through lists of points, each closed. With none, it is gone. */
export function outline(id, shapes) {
  const path = shapes.map(points => `M${points.join("L")}Z`).join("");
  if (byId(id).getAttribute("d") !== path) byId(id).setAttribute("d", path);
}
