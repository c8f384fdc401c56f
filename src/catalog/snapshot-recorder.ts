import { createHash } from 'node:crypto';
import type { Catalog, Lookup, ModuleRelease } from '../resolver/catalog.ts';
import { referenceKey, urlKey } from './keys.ts';
import { FORMAT_VERSION, mapValues, type Recorded, type RecordedRelease, type Snapshot } from './snapshot.ts';

const HASH_LENGTH = 12;
const same = <T>(value: T) => value;

/** Wraps a catalog, and keeps its answers. */
export function recordCatalog(inner: Catalog): { catalog: Catalog; snapshot(createdAt: Date): Snapshot } {
  const tables: Omit<Snapshot, 'formatVersion' | 'createdAt'> = {
    modules: {},
    dates: {},
    providers: {},
    tags: {},
    packages: {},
    directories: {},
    listings: {},
    facts: {},
  };
  const recordRelease = ({ version, listed, deprecation }: ModuleRelease): RecordedRelease => ({
    version,
    ...(listed && { listed: mapValues(listed, (providers) => intern(tables.listings, providers)) }),
    ...(deprecation !== undefined && { deprecation }),
  });

  const catalog: Catalog = {
    moduleReleases: (address) =>
      record(tables.modules, address.toLowerCase(), inner.moduleReleases(address), (releases) =>
        releases.map(recordRelease).sort((a, b) => (a.version < b.version ? -1 : 1)),
      ),
    releaseDates: (address) =>
      record(tables.dates, address.toLowerCase(), inner.releaseDates(address), (dates) => mapValues(dates, same)),
    providerVersions: (address) =>
      record(tables.providers, address.toLowerCase(), inner.providerVersions(address), ({ versions, warnings }) => ({
        versions: versions.toSorted(),
        warnings,
      })),
    gitTags: (url) => record(tables.tags, urlKey(url), inner.gitTags(url), (tags) => tags.toSorted()),
    openPackage: (reference, subdir) =>
      record(tables.packages, `${referenceKey(reference)} ${subdir}`, inner.openPackage(reference, subdir), same),
    readDirectory: (opened, path) =>
      record(tables.directories, `${opened.id} ${path}`, inner.readDirectory(opened, path), (files) =>
        mapValues(files, (facts) => intern(tables.facts, facts)),
      ),
  };
  return {
    catalog,
    snapshot: (createdAt) => ({ formatVersion: FORMAT_VERSION, createdAt: createdAt.toISOString(), ...tables }),
  };
}

async function record<T, U>(
  table: Record<string, Recorded<U>>,
  key: string,
  answer: Promise<Lookup<T>>,
  convert: (value: T) => U,
): Promise<Lookup<T>> {
  const lookup = await answer;
  if (lookup.status === 'found') table[key] ??= { value: convert(lookup.value) };
  if (lookup.status === 'missing') table[key] ??= { missing: lookup.reason };
  return lookup;
}

function intern<T>(table: Record<string, T>, value: T): string {
  const key = createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, HASH_LENGTH);
  table[key] = value;
  return key;
}
