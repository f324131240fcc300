// Runs the interpreter away from the page's own thread. `remote.ts` talks to it.

import { Machine } from "./machine";
import type { Reply, Report, Request, Verb } from "./protocol";

export interface Start {
  module: WebAssembly.Module;
  checkpoint?: ArrayBuffer;
}

export interface Order {
  verb: Verb;
  request: Request<Verb>;
  time?: number;
  /** What to do with the state that the request leaves: send a copy back, or undo it. */
  state?: "copy" | "undo";
}

export type Answer =
  { report: Report } | { reply: Reply<Verb>; checkpoint?: ArrayBuffer } | { trap: string };

let start: Start;
let machine: Machine | undefined;

function answer(message: Answer, ...transfer: ArrayBuffer[]): void {
  postMessage(message, { transfer });
}

onmessage = ({ data }: MessageEvent<Start | Order>) => {
  if ("module" in data) {
    [start, machine] = [data, undefined];
    return;
  }
  try {
    machine ??= new Machine(start.module, start.checkpoint);
    const tell = (report: Report) => answer({ report });
    const reply = machine.ask(data.verb, data.request, tell, data.time);
    if (data.state === "copy") {
      const checkpoint = machine.checkpoint();
      answer({ reply, checkpoint }, checkpoint);
    } else answer({ reply });
    if (data.state === "undo") machine = undefined;
  } catch (error) {
    answer({ trap: String(error) });
  }
};
