export const MB = 1_000_000;

/** What keeps one repository from filling the edge's disk, its memory or the job's time. */
export const LIMITS = {
  /** A copy as git stores it, compressed. */
  cloneBytes: 250 * MB,
  /** The files that would be indexed. The index is built in memory. */
  sourceBytes: 150 * MB,
  files: 100_000,
  totalBytes: 2000 * MB,
  answerSeconds: 30,
  cloneSeconds: 180,
  /** No copy starts later in a run, so that the job ends by itself before systemd would end it. */
  runSeconds: 900,
};

export type Limits = typeof LIMITS;
