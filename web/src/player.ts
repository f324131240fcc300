// The controls of anything that goes in steps: back, play, forward, a speed and a timeline.

import { button, el, fill, select, svg } from "./dom";
import type { Say } from "./words";

const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 2.5 5 8l5.5 5.5 1.4-1.4L7.8 8l4.1-4.1z",
  play: "M4 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M5.5 2.5 11 8l-5.5 5.5-1.4-1.4L8.2 8 4.1 3.9z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const STEPS_A_SECOND = [0.5, 1, 2, 5, 15, 60];

function icon(name: keyof typeof ICONS): SVGElement {
  return svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

export class Player {
  readonly element: HTMLElement;
  readonly #timeline: HTMLInputElement;
  readonly #counter = el("span", "counter");
  readonly #speed: HTMLSelectElement;
  readonly #play = button(
    "",
    () => (this.#playing ? this.pause() : this.#playOn()),
    "primary play",
  );
  #playing?: object;
  #position = 0;
  #length = 0;
  /** Set where the length that is shown may be only as much as is known so far. */
  isOpenEnded = false;

  /** `seek` draws a position, and tells `show` where it has arrived. */
  constructor(
    readonly say: Say,
    readonly seek: (position: number) => unknown,
    speed = 1,
  ) {
    const go = (position: number) => {
      this.pause();
      if (position === Infinity && this.isOpenEnded) return void seek(Number.MAX_SAFE_INTEGER);
      this.#position = Math.max(0, Math.min(position, this.#length));
      seek(this.#position);
    };
    const control = (name: keyof typeof ICONS, label: string, where: () => number) =>
      button(icon(name), () => go(where()), { "aria-label": label, title: label });
    this.#timeline = el("input", {
      type: "range",
      min: 0,
      max: 0,
      "aria-label": say("Timeline", "时间轴"),
    });
    this.#timeline.oninput = () => go(this.#timeline.valueAsNumber);
    const speeds = STEPS_A_SECOND.map((it): [string, string] => [String(it), `${it}×`]);
    this.#speed = select(speeds, { "aria-label": say("Speed", "速度") });
    this.#speed.value = String(speed);
    this.element = el(
      "div",
      "player",
      el(
        "div",
        "cluster",
        control("start", say("To the start", "回到开头"), () => 0),
        control("back", say("One step back", "后退一步"), () => this.#position - 1),
        this.#play,
        control("forward", say("One step forward", "前进一步"), () => this.#position + 1),
        control("end", say("To the end", "跳到结尾"), () => Infinity),
      ),
      this.#speed,
      el("div", "timeline", this.#timeline, this.#counter),
    );
    // On a phone, what moves is under the controls.
    this.element.addEventListener("click", () => {
      if (matchMedia("(width < 600px)").matches) this.element.scrollIntoView({ block: "start" });
    });
    this.pause();
  }

  /** How many milliseconds a movement may take, so that it ends before the next step. */
  get beat(): number {
    return this.#playing ? Math.min(450, 800 / Number(this.#speed.value)) : 450;
  }

  show(position: number, length: number): void {
    [this.#position, this.#length] = [position, length];
    [this.#timeline.max, this.#timeline.value] = [String(length), String(position)];
    this.#counter.textContent = `${position.toLocaleString("en")} / ${length.toLocaleString("en")}`;
    // The counter keeps the width of its longest text, so that the timeline keeps its own.
    this.#counter.style.minWidth = `${Math.max(13, 2 * length.toLocaleString("en").length + 3)}ch`;
    if (position >= length) this.pause();
  }

  pause(): void {
    this.#playing = undefined;
    fill(this.#play, icon("play"), this.say("Play", "播放"));
  }

  async #playOn(): Promise<void> {
    if (this.#position >= this.#length) await this.seek(0);
    const playing = (this.#playing = {});
    fill(this.#play, icon("pause"), this.say("Pause", "暂停"));
    while (this.#playing === playing && this.element.isConnected) {
      const rest = new Promise((resume) => setTimeout(resume, 1000 / Number(this.#speed.value)));
      await Promise.all([this.seek(Math.min(this.#position + 1, this.#length)), rest]);
    }
    if (this.#playing === playing) this.pause();
  }
}
