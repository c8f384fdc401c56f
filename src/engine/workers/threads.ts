import { createRequire } from 'node:module';
import type { MessagePort, ResourceLimits } from 'node:worker_threads';
import pLimit, { type LimitFunction } from 'p-limit';
import { Piscina } from 'piscina';

/** An idle thread gives its memory back after this long. */
const IDLE_MS = 60_000;

/** Threads that start when there is work. Each runs one task at a time, so ending it harms no other. */
export class Threads<Task, Result> {
  readonly #pool: Piscina<Task, Result>;
  /** Tasks wait here. Piscina replaces an ended thread only for a new task, and would leave its own queue waiting. */
  readonly #inTurn: LimitFunction;

  /** `entry` is one of the files that the build puts in `dist/workers/`. */
  constructor(entry: string, count: number, resourceLimits: ResourceLimits = {}) {
    this.#inTurn = pLimit(count);
    this.#pool = new Piscina({
      filename: createRequire(import.meta.url).resolve(`#workers/${entry}.js`),
      minThreads: 0,
      maxThreads: count,
      idleTimeout: IDLE_MS,
      resourceLimits,
      atomics: 'disabled',
      recordTiming: false,
      execArgv: [],
    });
    // A thread that dies fails its task, which reports it.
    this.#pool.on('error', () => {});
  }

  /** `signal` gives up the task's place, or ends its thread. The result is then a rejection with the signal's reason. */
  run(task: Task, signal: AbortSignal, transferList: MessagePort[] = []): Promise<Result> {
    // An abandoned task may be large, and must not stay in memory until its turn.
    let start = this.#pool.run.bind(this.#pool, task, { signal, transferList }) as (() => Promise<Result>) | undefined;
    return new Promise((resolve, reject) => {
      const leave = () => {
        start = undefined;
        reject(signal.reason);
      };
      if (signal.aborted) return leave();
      signal.addEventListener('abort', leave);
      void this.#inTurn(async () => {
        await start?.().then(resolve, reject);
        signal.removeEventListener('abort', leave);
      });
    });
  }

  close(): Promise<void> {
    this.#inTurn.clearQueue();
    return this.#pool.destroy();
  }
}
