export interface Figure {
  what: string;
  measured: string;
  /** Left out where the machine decides. */
  target?: string;
  met?: boolean;
}

export type Benchmark = () => Promise<Figure[]>;

export const median = (samples: number[]): number => samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
export const ms = (time: number): string => `${time.toFixed(time < 1 ? 2 : time < 100 ? 1 : 0)} ms`;
export const times = (value: number, baseline: number): string => `${(value / baseline).toFixed(2)} times`;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** One after another. */
export async function repeat<T>(count: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}
