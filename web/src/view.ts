import type { Fields } from "./link";

/** What a link to a view holds, and the words for those parts that the sender may not expect. */
export interface Shared {
  fields: Fields;
  extras: string[];
}

export interface View {
  readonly element: HTMLElement;
  /** Is called once the element is in the page. */
  shown(): void;
  hidden?(): void;
  share(): Shared;
  /** Shows what a link holds, without running it or losing the reader's own work. */
  open(fields: Fields): void;
}
