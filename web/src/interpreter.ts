// Unpacks the interpreter from the file.

import { embedded } from "./dom";
import { Machine } from "./machine";
import { unpacked } from "./packed";

export let module: WebAssembly.Module;
export let workerUrl: string;
/** On the page's own thread, so only for the lexer, which is always quick. */
export let lexer: Machine;

export async function loadInterpreter(): Promise<void> {
  const wasm = await unpacked("wasm").arrayBuffer();
  module = await WebAssembly.compile(wasm);
  // A page opened from a disk may not load a worker from a file.
  workerUrl = URL.createObjectURL(new Blob([embedded("worker")], { type: "text/javascript" }));
  lexer = new Machine(module);
}
