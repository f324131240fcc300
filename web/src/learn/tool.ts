// What Learn's tools share: a form whose fields are saved, and go into a link.

import { type Child, el, fill, select } from "../dom";
import { asFields, type Fields } from "../link";
import type { Language, Reply, Request, Verb } from "../protocol";
import { Halt, Remote } from "../remote";
import { haltView } from "../reports";
import type { Store } from "../storage";
import { type Say, speaker } from "../words";

type Control = HTMLInputElement | HTMLSelectElement;

const remote = new Remote();

export abstract class Tool {
  readonly element = el("div", "tool");
  readonly form = el("form", "panel tools settings");
  readonly say: Say;
  /** How far a tool that goes in steps has gone. */
  position = 0;
  readonly #trouble = el("div");
  readonly #controls = new Map<string, Control>();

  constructor(
    readonly name: string,
    readonly language: Language,
    readonly store: Store,
  ) {
    this.say = speaker(language);
    this.element.append(this.form, this.#trouble);
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.oninput = () => this.changed();
  }

  /** Draws what the fields ask for. */
  abstract refresh(): Promise<void>;

  changed(): void {
    this.position = 0;
    this.save();
    void this.refresh();
  }

  protected save(): void {
    this.store.set(`learn:${this.name}`, this.fields());
  }

  protected stored(): Fields {
    return asFields(this.store.get(`learn:${this.name}`));
  }

  /** Takes on what another tab has saved, so that a change here does not undo it. */
  catchUp(): void {
    const [stored, fields] = [this.stored(), Object.entries(this.fields())];
    if (fields.some(([name, value]) => (stored[name] ?? value) !== value)) this.open();
  }

  fields(): Fields {
    return Object.fromEntries([...this.#controls].map(([name, it]) => [name, it.value]));
  }

  open(fields = this.stored()): void {
    for (const [name, control] of this.#controls) {
      const usual = control.value;
      control.value = fields[name] ?? usual;
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = usual;
    }
    void this.refresh();
  }

  /** Adds a field to the form. One with no label is hidden. */
  protected field<C extends Control>(name: string, label: string, control: C, value: string): C {
    control.value = value;
    this.#controls.set(name, control);
    if (label) this.form.append(el("label", name, el("span", {}, label), control));
    return control;
  }

  protected text(name: string, label: string, value: string): HTMLInputElement {
    const attributes = {
      type: "text",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    };
    return this.field(name, label, el("input", attributes), value);
  }

  protected choice(
    name: string,
    label: string,
    choices: [string, string][],
    value = choices[0]?.[0] ?? "",
  ): HTMLSelectElement {
    return this.field(name, label, select(choices, {}), value);
  }

  /** Gives nothing if the request is overtaken, or fails, which is then shown. */
  protected async ask<V extends Verb>(verb: V, request: Request<V>): Promise<Reply<V> | undefined> {
    const reply = await remote.ask(verb, request, { patience: 5 });
    this.complain(reply instanceof Halt && reply.message && haltView(reply.message));
    return reply instanceof Halt ? undefined : reply;
  }

  protected complain(...problems: Child[]): void {
    fill(this.#trouble, problems);
  }
}
