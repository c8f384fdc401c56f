import type { FileFacts } from '../config/facts.ts';
import type { ListedProviders, Lookup, Package, ProviderListing } from '../resolver/catalog.ts';

export const FORMAT_VERSION = 1;

/** A lookup as it was answered. One that could not be read is not recorded. */
export type Recorded<T> = { value: T } | { missing: string };

export interface RecordedRelease {
  version: string;
  /** Directory to a key of `listings`. */
  listed?: Record<string, string>;
  deprecation?: string;
}

/** The answers that an analysis got from its catalog. */
export interface Snapshot {
  formatVersion: typeof FORMAT_VERSION;
  /** ISO 8601. */
  createdAt: string;
  modules: Record<string, Recorded<RecordedRelease[]>>;
  dates: Record<string, Recorded<Readonly<Record<string, string>>>>;
  providers: Record<string, Recorded<ProviderListing>>;
  tags: Record<string, Recorded<readonly string[]>>;
  packages: Record<string, Recorded<Package>>;
  /** File name to a key of `facts`. */
  directories: Record<string, Recorded<Record<string, string>>>;
  /** These two hold each distinct value once, under a hash of it. */
  listings: Record<string, ListedProviders>;
  facts: Record<string, FileFacts>;
}

export class SnapshotError extends Error {}

export function toLookup<T, U>(recorded: Recorded<T>, convert: (value: T) => U): Lookup<U> {
  if ('missing' in recorded) return { status: 'missing', reason: recorded.missing };
  return { status: 'found', value: convert(recorded.value) };
}

export function mapValues<T, U>(object: Readonly<Record<string, T>>, convert: (value: T) => U): Record<string, U> {
  return Object.fromEntries(sortedEntries(object).map(([key, value]) => [key, convert(value)]));
}

function sortedEntries<T>(object: Readonly<Record<string, T>>): [string, T][] {
  return Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** JSON with one entry to a line, in order of key, so that two snapshots compare well. */
export function serialiseSnapshot(snapshot: Snapshot): string {
  const line = ([key, value]: [string, unknown]) => `\n    ${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const fields = Object.entries(snapshot).map(([name, value]) => {
    const text =
      typeof value === 'object' ? `{${sortedEntries(value).map(line).join(',')}\n  }` : JSON.stringify(value);
    return `  "${name}": ${text}`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}
