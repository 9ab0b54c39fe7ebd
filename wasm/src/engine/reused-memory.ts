/**
 * The buffers of one batch, kept for the next. Fresh memory costs a page fault for every 4 kB,
 * which for large values is more than decoding them.
 */
export class ReusedMemory {
  private readonly buffers: ArrayBuffer[] = [];
  private used = 0;

  /** What was handed out may now be overwritten. */
  beginBatch(): void {
    this.used = 0;
  }

  /** Of at least this size. */
  allocate(size: number): ArrayBuffer {
    const index = this.used++;
    // One that the user has transferred elsewhere has a length of 0.
    if ((this.buffers[index]?.byteLength ?? 0) <= size)
      this.buffers[index] = new ArrayBuffer(size + Math.min(size >>> 2, 2 ** 22) + 8);
    return this.buffers[index]!;
  }
}
