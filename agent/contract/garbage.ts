const LOOK_EVERY_MS = 10_000;
const TOLERATED_BYTES = 1_000_000;

/** After a rush, V8 would let up to 10 MB of garbage lie for as long as an agent is idle. Needs `--expose-gc`. */
export function collectGarbageRegularly(): void {
  let kept = 0;
  setInterval(() => {
    if (process.memoryUsage().heapUsed < kept + TOLERATED_BYTES) return;
    globalThis.gc?.();
    kept = process.memoryUsage().heapUsed;
  }, LOOK_EVERY_MS).unref();
}
