import type { Settings } from '../contract/input.ts';

/** What any job may say about the tool, and about how new its facts must be. */
export interface JobSettings extends Settings {
  /** Gives the result as JSON. A worker then writes it, which for a large one would hold up the main thread. */
  readonly asJson?: true;
  /** As `refresh`, but content with whatever was fetched since this reading of the cache's clock. */
  readonly refreshedSince?: number | undefined;
  /** Looks a git input's ref up again, and leaves all else to the cache. */
  readonly refreshInput?: boolean | undefined;
}
