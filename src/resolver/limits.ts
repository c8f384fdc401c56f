/** Bounds on one analysis, far above real use. docs/configuration.md lists them. */
export const LIMITS = {
  /** Files in one input. */
  files: 50_000,
  /** Calls in a tree, counting a module each time that it is called. */
  modules: 50_000,
  /** Calls within calls. */
  depth: 200,
  /** Distinct directories read, the candidate releases of a plan included. */
  directories: 200_000,
  /** Requirements, or links of blockers' chains, in one reply. */
  replyItems: 500_000,
  /** Declarations in the user's own files. */
  facts: 500_000,
} as const;

/** How a pure analysis shares a thread and keeps to a deadline, without a clock of its own. */
export interface Pace {
  /** Lets other work run if this analysis has held the thread for long. Throws once its time is up. */
  pause(): Promise<void> | undefined;
  /** Starts the clock for one search, and returns a test for whether its time is up. */
  startSearch(): () => boolean;
}
