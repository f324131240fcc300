// An interpreter in a worker. Ending the worker is the only way to stop it, so it is replaceable.

import { module, workerUrl } from "./interpreter";
import type { Reply, Report, Request, Verb } from "./protocol";
import type { Answer, Order, Start } from "./worker";

/** Why a request has no reply. With no message, a newer request has made it pointless. */
export class Halt {
  constructor(readonly message = "") {}
}

interface Options extends Pick<Order, "time" | "state"> {
  report?: (report: Report) => void;
  /** How many seconds the request may take. */
  patience?: number;
}

interface Job {
  order: Order;
  options: Options;
  settle(outcome: Reply<Verb> | Halt): void;
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
}

export class Remote {
  /** The copy of the state that the last request asked for. */
  copy?: ArrayBuffer;
  #checkpoint?: ArrayBuffer;
  #worker?: Worker;
  #running?: Job;
  #waiting: Job[] = [];
  #timer = 0;

  /** Requests are answered in order. One that is still waiting gives way to another of its verb. */
  ask<V extends Verb>(
    verb: V,
    request: Request<V>,
    options: Options = {},
  ): Promise<Reply<V> | Halt> {
    for (const job of this.#waiting) if (job.order.verb === verb) job.settle(new Halt());
    this.#waiting = this.#waiting.filter((job) => job.order.verb !== verb);
    return new Promise((settle) => {
      const order = { verb, request, time: options.time, state: options.state };
      this.#waiting.push({ order, options, settle });
      this.#proceed();
    });
  }

  /** Goes to a checkpoint, or to a fresh state. A worker that replaces this one starts there too. */
  restore(checkpoint?: ArrayBuffer): void {
    this.#checkpoint = checkpoint;
    this.#worker?.postMessage({ module, checkpoint } satisfies Start);
  }

  /** Makes the last copy the state to fall back on. */
  keepCopy(): void {
    this.#checkpoint = this.copy;
  }

  stop(message?: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(new Halt(message));
  }

  /** Stops for good, and drops the requests that wait. */
  close(): void {
    for (const job of this.#waiting.splice(0)) job.settle(new Halt());
    this.stop();
  }

  /** Stops only if there is something to stop. */
  interrupt(): void {
    if (this.#running) this.stop();
  }

  #finish(outcome: Reply<Verb> | Halt): void {
    clearTimeout(this.#timer);
    this.#running?.settle(outcome);
    this.#running = undefined;
    this.#proceed();
  }

  #proceed(): void {
    if (this.#running) return;
    this.#running = this.#waiting.shift();
    if (!this.#running) return;
    (this.#worker ?? this.#startWorker()).postMessage(this.#running.order);
    const { patience } = this.#running.options;
    if (patience === undefined) return;
    const giveUp = () => this.stop(`This took more than ${patience} seconds, so it was stopped.`);
    this.#timer = window.setTimeout(giveUp, patience * 1000);
  }

  #startWorker(): Worker {
    const worker = (this.#worker = new Worker(workerUrl));
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if (worker !== this.#worker) return;
      if ("report" in data) this.#running?.options.report?.(data.report);
      else if ("trap" in data) this.stop(`The browser could not go on (${data.trap}).`);
      else {
        this.copy = data.checkpoint;
        this.#finish(data.reply);
      }
    };
    worker.onerror = () => this.stop("The browser would not start the interpreter's worker.");
    this.restore(this.#checkpoint);
    return worker;
  }
}
