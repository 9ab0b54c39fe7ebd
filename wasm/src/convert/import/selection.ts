// Which columns of a table are imported. One that nothing needs is left out at once, since it may be
// of a type that no feature can hold. The name of a struct stands for all its fields.

import { CHOICES, type CoreEdits, type TextSettings } from "#internal";

export class Selection {
  /** Every name that the input has had, wanted or not. */
  readonly offered = new Set<string>();
  /** The edits, with the fields of the structs that they name. It grows as columns are offered. */
  readonly edits;
  private readonly needed;
  private readonly kept;
  private readonly dropped;

  /** `tested` are the names that steps look at before the edits; "all" if they look at whole records. */
  constructor(
    edits: Pick<CoreEdits, "keep" | "drop">,
    private readonly tested: readonly string[] | "all",
  ) {
    this.edits = { keep: edits.keep && [...edits.keep], drop: [...edits.drop] };
    this.needed = new Set(tested === "all" ? [] : tested);
    this.kept = edits.keep && new Set(edits.keep);
    this.dropped = new Set(edits.drop);
  }

  /** `within` are the names of the structs around it. */
  wants(name: string, within: readonly string[] = []): boolean {
    const names = [...within, name];
    const isDropped = names.some((one) => this.dropped.has(one));
    const isKept = names.some((one) => this.kept?.has(one) ?? true);
    if (within.length > 0 && !this.offered.has(name)) {
      if (isDropped && !this.dropped.has(name)) this.edits.drop.push(name);
      if (isKept && !isDropped && this.kept?.has(name) === false) this.edits.keep!.push(name);
    }
    for (const one of names) this.offered.add(one);
    return this.tested === "all" || this.needed.has(name) || (isKept && !isDropped);
  }

  /** What is dropped, and that no step looks at first. */
  droppedUnseen(): string[] {
    return this.tested === "all" ? [] : [...this.dropped].filter((name) => !this.needed.has(name));
  }

  /** For JSON, whose names are not known beforehand: at least what `wants` will choose. */
  jsonChoices(): Pick<NonNullable<TextSettings["json"]>, "choice" | "choices"> {
    const [none, some, all] = CHOICES.keys();
    if (this.tested === "all") return { choice: all!, choices: [] };
    const choices = new Map([...this.dropped].map((name) => [name, none!]));
    const named = [
      ...this.needed,
      ...[...(this.kept ?? [])].filter((name) => !this.dropped.has(name)),
    ];
    for (const name of named)
      for (const { index } of name.matchAll(/\//g)) choices.set(name.slice(0, index), some!);
    for (const name of named) choices.set(name, all!);
    return {
      choice: this.kept ? none! : all!,
      choices: [...choices].map(([name, choice]) => ({ name, choice })),
    };
  }
}
