import { messageOf } from "../shared/format.js";

/** Items by position. It keeps one request under way, always for what is in view now, so fast scrolling leaves no queue. */
export class PagedStore<T> {
  readonly items = new Map<number, T>();
  error: string | undefined;
  private visible = { begin: 0, end: 0 };
  private busy = false;
  private generation = 0;

  constructor(
    public load: (begin: number, end: number) => Promise<T[]>,
    private readonly sizes: { page: number; kept: number },
    private readonly onChange: (added: T[]) => void,
  ) {}

  show(begin: number, end: number): void {
    this.visible = { begin, end };
    this.error = undefined;
    void this.fill();
  }

  refresh(): void {
    this.generation++;
    this.items.clear();
    this.show(this.visible.begin, this.visible.end);
  }

  private async fill(): Promise<void> {
    const { items, visible, generation } = this;
    let { begin } = visible;
    while (begin < visible.end && items.has(begin)) begin++;
    if (this.busy || begin >= visible.end) return;
    this.busy = true;
    const added = await this.load(begin, Math.min(begin + this.sizes.page, visible.end)).catch(
      (error) => {
        this.error = messageOf(error);
        return [];
      },
    );
    this.busy = false;
    if (generation !== this.generation) return this.fill();
    added.forEach((item, i) => items.set(begin + i, item));
    for (const position of items.keys()) {
      if (items.size <= this.sizes.kept) break;
      if (position < this.visible.begin || position >= this.visible.end) items.delete(position);
    }
    this.onChange(added);
    if (added.length > 0 || visible !== this.visible) await this.fill();
  }
}
