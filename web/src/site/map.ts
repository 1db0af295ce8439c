import { part } from "../element/dom";
import type { Island, Overview } from "../types";
import { find } from "./page";

/** Up to this many dots are drawn round. Past it they are too small to tell, and squares are quicker. */
const MOST_ROUND = 12_000;
const MARGIN_PX = 14;
/** How near the pointer must come to a dot. */
const REACH_PX = 24;

/** Hues a golden angle apart, so that no two topics are alike. */
export function topicHue(topic: number): number {
  return (268 + 137.5 * topic) % 360;
}

/** The reports as dots on a canvas: all of them, or one topic's from near by. */
export class TopicMap {
  readonly #overview: Overview;
  readonly #frame = find(".map");
  readonly #canvas = find<HTMLCanvasElement>("canvas");
  /** The offsets into the points, by topic. */
  readonly #members: number[][];
  #chosen?: number;
  #view = { scale: 1, left: 0, top: 0 };

  constructor(overview: Overview) {
    this.#overview = overview;
    this.#members = overview.islands.map(() => []);
    for (let at = 0; at < overview.points.length; at += 3) {
      this.#members[overview.points[at + 2] ?? -1]?.push(at);
    }
    new ResizeObserver(() => this.#draw()).observe(this.#frame);
  }

  choose(topic?: number): void {
    this.#chosen = topic;
    this.#draw();
  }

  topicAt({ offsetX, offsetY }: MouseEvent): number | undefined {
    const topic = this.#overview.islands.findIndex(({ x, y, radius }) => {
      const [left, top] = this.#onScreen(x, y);
      return Math.hypot(left - offsetX, top - offsetY) <= radius * this.#view.scale + 2;
    });
    return topic < 0 ? undefined : topic;
  }

  /** The number of the dot under the pointer. */
  pointAt(event: MouseEvent): number | undefined {
    let [nearest, reach]: [number | undefined, number] = [undefined, REACH_PX];
    for (const at of this.#members[this.topicAt(event) ?? -1] ?? []) {
      const [left, top] = this.#dot(at);
      const distance = Math.hypot(left - event.offsetX, top - event.offsetY);
      if (distance < reach) [nearest, reach] = [at / 3, distance];
    }
    return nearest;
  }

  #draw(): void {
    const { clientWidth: width, clientHeight: height } = this.#frame;
    const { islands, points } = this.#overview;
    const context = this.#canvas.getContext("2d");
    if (!context) return;
    this.#fit(
      islands.filter((_, topic) => (this.#chosen ?? topic) === topic),
      width,
      height,
    );
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);

    // Together the dots cover a third of the islands, however many there are.
    const count = points.length / 3;
    const size = Math.max(0.45, Math.min(3.5, this.#view.scale * Math.sqrt(0.33 / count)));
    for (const [topic, { x, y, radius }] of islands.entries()) {
      const strength = (this.#chosen ?? topic) === topic ? 1 : 0.3;
      context.fillStyle = `oklch(0.67 0.16 ${topicHue(topic)})`;
      context.globalAlpha = 0.09 * strength;
      disc(context, ...this.#onScreen(x, y), radius * this.#view.scale + size / 2);
      context.globalAlpha = 0.8 * strength;
      for (const at of this.#members[topic] ?? []) {
        const [left, top] = this.#dot(at);
        if (left < 0 || top < 0 || left > width || top > height) continue;
        if (count <= MOST_ROUND) disc(context, left, top, size);
        else context.fillRect(left - size, top - size, 1.8 * size, 1.8 * size);
      }
    }
    this.#name();
  }

  #fit(islands: Island[], width: number, height: number): void {
    const extent = (axis: "x" | "y") => {
      const start = Math.min(...islands.map((island) => island[axis] - island.radius));
      const end = Math.max(...islands.map((island) => island[axis] + island.radius));
      return { middle: (start + end) / 2, length: end - start };
    };
    const [across, down] = [extent("x"), extent("y")];
    const scale = Math.min(
      (width - 2 * MARGIN_PX) / across.length,
      (height - 2 * MARGIN_PX) / down.length,
    );
    this.#view = {
      scale,
      left: width / 2 - scale * across.middle,
      top: height / 2 - scale * down.middle,
    };
  }

  #name(): void {
    const names = this.#overview.islands.map(({ x, y }, topic) => {
      const name = part("bdi", "", this.#overview.topics[topic]?.words[0] ?? "");
      const [left, top] = this.#onScreen(x, y);
      Object.assign(name.style, { left: `${left}px`, top: `${top}px` });
      return name;
    });
    find("#names").replaceChildren(...names.filter((_, topic) => topic !== this.#chosen));

    // Where two names collide, that of the larger topic, which comes first, stays.
    const placed: DOMRect[] = [];
    for (const [name, box] of names.map((name) => [name, name.getBoundingClientRect()] as const)) {
      name.hidden = placed.some((other) => overlap(box, other));
      if (!name.hidden) placed.push(box);
    }
  }

  #dot(at: number): [number, number] {
    return this.#onScreen(this.#overview.points[at] ?? 0, this.#overview.points[at + 1] ?? 0);
  }

  #onScreen(x: number, y: number): [number, number] {
    const { scale, left, top } = this.#view;
    return [left + scale * x, top + scale * y];
  }
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function disc(context: CanvasRenderingContext2D, left: number, top: number, radius: number): void {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.fill();
}
