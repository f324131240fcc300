// The large parts of the page, which `pack.rs` has compressed.

import { XzReadableStream } from "xz-decompress";
import { fromBase64 } from "./bytes";
import { embedded } from "./dom";

export function unpacked(id: string): Response {
  return new Response(new XzReadableStream(new Blob([fromBase64(embedded(id))]).stream()));
}
