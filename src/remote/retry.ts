import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { TransientError } from './errors.ts';
import type { Network, UpstreamRequest } from './network.ts';

/** For this long after a host has used up a request's tries, or until it answers, its requests fail fast. */
const OUTAGE_MS = 30_000;
const ATTEMPTS_IN_OUTAGE = 2;
const BACKOFF_DOUBLINGS = 4;
const REMEMBERED_HOSTS = 1000;

interface HostState {
  running: number;
  waiting: (() => void)[];
  pausedUntil: number;
  downUntil: number;
}

/** Runs requests with a bound on each host's concurrency, and tries again after a transient fault. */
export class Retrier {
  readonly #states = new LRUCache<string, HostState>({ max: REMEMBERED_HOSTS });

  constructor(
    private readonly network: Network,
    private readonly protocol: UpstreamRequest['protocol'],
    private readonly concurrency: number,
  ) {}

  /** A caller that has another way, or retries by itself, gives its own small number of `attempts`. */
  async run<T>(host: string, request: () => Promise<T>, attempts?: number): Promise<T> {
    const { limits, signal } = this.network;
    const state = this.#states.get(host) ?? { running: 0, waiting: [], pausedUntil: 0, downUntil: 0 };
    this.#states.set(host, state);
    const deadline = Date.now() + limits.retryWindowMs;

    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#inTurn(state, () => this.#observe(host, state, request));
      } catch (error) {
        if (!(error instanceof TransientError)) throw error;
        const backoff = limits.backoffMs * 2 ** Math.min(attempt - 1, BACKOFF_DOUBLINGS) * (1 - Math.random() / 2);
        const resumeAt = Date.now() + Math.max(backoff, error.retryAfterMs ?? 0);
        const allowed = attempts ?? (Date.now() < state.downUntil ? ATTEMPTS_IN_OUTAGE : limits.attempts);
        if (attempt >= allowed || resumeAt > deadline) {
          if (attempts === undefined) state.downUntil = Date.now() + OUTAGE_MS;
          throw error;
        }
        if (error.retryAfterMs) state.pausedUntil = Math.max(state.pausedUntil, resumeAt);
        await sleep(resumeAt - Date.now(), undefined, { signal });
      }
    }
  }

  async #inTurn<T>(state: HostState, request: () => Promise<T>): Promise<T> {
    const { signal } = this.network;
    if (state.running < this.concurrency) state.running++;
    else await new Promise<void>((resolve) => state.waiting.push(resolve));
    try {
      while (Date.now() < state.pausedUntil) await sleep(state.pausedUntil - Date.now(), undefined, { signal });
      signal.throwIfAborted();
      return await request();
    } finally {
      const next = state.waiting.shift();
      if (next) next();
      else state.running--;
    }
  }

  async #observe<T>(host: string, state: HostState, request: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const report = (error?: string) =>
      this.network.onRequest({ host, protocol: this.protocol, milliseconds: performance.now() - start, error });
    try {
      const result = await request();
      state.downUntil = 0;
      report();
      return result;
    } catch (error) {
      if (!this.network.signal.aborted) report((error as Error).message);
      throw error;
    }
  }
}
