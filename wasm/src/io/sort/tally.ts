/** Some records, added in any order: how many there are, and the first `listed` of them. */
export class Tally<Place> {
  count = 0;
  private places: Place[] = [];

  constructor(
    private readonly listed: number,
    private readonly compare: (a: Place, b: Place) => number,
  ) {}

  /** One place may stand for several records. */
  add(place: Place, count = 1): void {
    this.count += count;
    if (this.places.push(place) > 2 * this.listed + 1000) this.places = this.first();
  }

  first(): Place[] {
    return this.places.sort(this.compare).slice(0, this.listed);
  }
}
