import type { Cache } from './cache.ts';
import type { Upstream } from './upstream.ts';

/** What the lookups of one analysis work with. */
export interface Context {
  cache: Cache;
  /** With `refresh`, when the analysis began. Otherwise 0. */
  notBefore: number;
  /** Reports `what` as progress, if given. */
  upstream(what?: string): Promise<Upstream>;
}
