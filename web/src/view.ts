import type { Fields } from "./link";

export interface View {
  readonly element: HTMLElement;
  /** Is called once the element is in the page. */
  shown(): void;
  hidden?(): void;
  /** What a link to the view holds. */
  share(): Fields;
  /** Shows what a link holds, without running it or losing the reader's own work. */
  open(fields: Fields): void;
}
