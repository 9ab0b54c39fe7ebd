/** As much of a Node `Worker` as is needed. */
export interface WorkerHandle<Order, Report> {
  on(event: "message", listener: (report: Report) => void): unknown;
  on(event: "error" | "exit", listener: (cause: unknown) => void): unknown;
  postMessage(order: Order): void;
  ref(): void;
  unref(): void;
  terminate(): unknown;
}
