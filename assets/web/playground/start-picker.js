// The starts on offer, as rings on the landscape. The handle goes from ring to ring, and is never between them.

import { ARROWS, html } from "../draw/elements.js";
import { places } from "./runs.js";

function cheapest(costs) {
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : -1;
}

export class StartPicker {
  /** `onPick(index)` is told which start the viewer wants. */
  constructor(landscape, onPick) {
    Object.assign(this, { landscape, onPick, rings: places.map(() => html("span", { class: "ring" })) });
    const { inside, handle, moving, room } = landscape;
    moving.before(...this.rings);
    landscape.offerStart();
    new ResizeObserver(() => this.layOut()).observe(room);

    // A finger drags the handle, and taps elsewhere, so that it can still scroll the page from the map.
    inside.addEventListener("pointerdown", event => {
      if (event.button || (event.pointerType === "touch" && event.target !== handle)) return;
      inside.setPointerCapture(event.pointerId);
      this.pickNear(event);
    });
    inside.addEventListener("pointermove", event => inside.hasPointerCapture(event.pointerId) && this.pickNear(event));
    inside.addEventListener("click", event => event.detail && this.pickNear(event));
    handle.addEventListener("keydown", event => this.walk(event));
  }

  get pixels() {
    return places.map(place => this.landscape.pixel(place));
  }

  layOut() {
    if (!this.landscape.laidOut) return;
    this.pixels.forEach(([x, y], index) => (this.rings[index].style.translate = `${x}px ${y}px`));
  }

  pickNear({ clientX, clientY }) {
    const { left, top } = this.landscape.inside.getBoundingClientRect();
    const isCurve = this.landscape.ground.kind === "curve";
    this.onPick(cheapest(this.pixels.map(([x, y]) => Math.hypot(clientX - left - x, isCurve ? 0 : clientY - top - y))));
  }

  /** To the nearest start that lies that way. */
  walk(event) {
    const way = ARROWS[event.key];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [fromX, fromY] = this.landscape.pixel(this.landscape.run.points[0]);
    const isCurve = this.landscape.ground.kind === "curve";
    const next = cheapest(
      this.pixels.map(([x, y]) => {
        const [across, down] = [x - fromX, isCurve ? 0 : y - fromY];
        const [ahead, aside] = [across * way[0] + down * way[1], Math.abs(across * way[1] + down * way[0])];
        return ahead > 1 ? ahead + 1.5 * aside : Infinity;
      }),
    );
    if (next >= 0) this.onPick(next);
  }
}
