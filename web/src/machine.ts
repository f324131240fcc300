// One instance of the interpreter. `wasm.rs` is the other side of these imports.

import type { Reply, Report, Request, Verb } from "./protocol";

const PAGE_BYTES = 65536;

interface Exports {
  memory: WebAssembly.Memory;
  serve(length: number): void;
}

/** Milliseconds since 1970 on the wall clock, which is what the library's dates count. */
export function localTime(): number {
  return Date.now() - new Date().getTimezoneOffset() * 60_000;
}

export class Machine {
  readonly #exports: Exports;
  #request = new Uint8Array();
  #reply = "";
  #report?: (report: Report) => void;
  #clockOrigin = 0;

  /** Between requests all of the interpreter's state is in its memory, so a copy restores it. */
  constructor(module: WebAssembly.Module, checkpoint?: ArrayBuffer) {
    const decoder = new TextDecoder();
    const page = {
      receive: (at: number) => {
        this.#bytes(at, this.#request.length).set(this.#request);
      },
      send: (at: number, length: number, isReply: number) => {
        const text = decoder.decode(this.#bytes(at, length));
        if (isReply) this.#reply = text;
        else this.#report?.(JSON.parse(text) as Report);
      },
      clock: () => this.#clockOrigin + performance.now(),
      offset: () =>
        -60 *
        new Date(
          this.#clockOrigin + performance.now() + Date.now() - localTime(),
        ).getTimezoneOffset(),
    };
    this.#exports = new WebAssembly.Instance(module, { page }).exports as unknown as Exports;
    if (checkpoint) {
      const { memory } = this.#exports;
      memory.grow((checkpoint.byteLength - memory.buffer.byteLength) / PAGE_BYTES);
      this.#bytes(0, checkpoint.byteLength).set(new Uint8Array(checkpoint));
    }
  }

  #bytes(at: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, at >>> 0, length);
  }

  checkpoint(): ArrayBuffer {
    return this.#exports.memory.buffer.slice(0);
  }

  ask<V extends Verb>(
    verb: V,
    request: Request<V>,
    report?: (report: Report) => void,
    time = localTime(),
  ): Reply<V> {
    // Half of a surrogate pair is no character, and Rust would refuse the whole request.
    const mend = (_: string, it: unknown) => (typeof it === "string" ? it.toWellFormed() : it);
    this.#request = new TextEncoder().encode(JSON.stringify({ do: verb, ...request }, mend));
    this.#report = report;
    this.#clockOrigin = time - performance.now();
    this.#exports.serve(this.#request.length);
    return JSON.parse(this.#reply) as Reply<V>;
  }
}
