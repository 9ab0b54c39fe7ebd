const abandoned = new FinalizationRegistry<Resources>((resources) => resources.release());

/** Handles and open files, released together: when asked, or else when their owner is collected. */
export class Resources {
  private readonly releases = new Set<() => void>();

  /** Nothing that is added may refer to `owner`, or it would never be collected. */
  belongTo<T extends object>(owner: T): T {
    abandoned.register(owner, this, this);
    return owner;
  }

  /** Returns a function that releases this one early. */
  add(release: () => void): () => void {
    this.releases.add(release);
    return () => {
      if (this.releases.delete(release)) release();
    };
  }

  hold<H extends { delete(): void }>(handle: H): H {
    this.add(() => handle.delete());
    return handle;
  }

  release(): void {
    abandoned.unregister(this);
    const releases = [...this.releases].reverse();
    this.releases.clear();
    for (const release of releases) release();
  }
}
