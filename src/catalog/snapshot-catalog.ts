import { redactSource } from '../config/module-source.ts';
import type { Catalog, Lookup, ModuleRelease, PackageReference } from '../resolver/catalog.ts';
import { referenceKey, urlKey } from './keys.ts';
import { mapValues, type Recorded, type RecordedRelease, type Snapshot, toLookup } from './snapshot.ts';

const same = <T>(value: T) => value;

/** Answers from a snapshot alone. What that lacks is unreadable. */
export function snapshotCatalog(snapshot: Snapshot): Catalog {
  const restoreRelease = ({ listed, ...release }: RecordedRelease): ModuleRelease =>
    listed ? { ...release, listed: mapValues(listed, (key) => snapshot.listings[key] ?? {}) } : release;

  const modules = replay(snapshot.modules, (releases) => releases.map(restoreRelease));
  const dates = replay(snapshot.dates, same);
  const providers = replay(snapshot.providers, same);
  const tags = replay(snapshot.tags, same);
  const packages = replay(snapshot.packages, same);
  const directories = replay(snapshot.directories, (files) => mapValues(files, (key) => snapshot.facts[key] ?? {}));
  return {
    moduleReleases: (address) => modules(address.toLowerCase(), `the releases of ${address}`),
    releaseDates: (address) => dates(address.toLowerCase(), `the release dates of ${address}`),
    providerVersions: (address) => providers(address.toLowerCase(), `the versions of ${address}`),
    gitTags: (url) => tags(urlKey(url), `the tags of ${redactSource(url)}`),
    openPackage: (reference, subdir) => packages(`${referenceKey(reference)} ${subdir}`, describe(reference, subdir)),
    readDirectory: (opened, path) => directories(`${opened.id} ${path}`, `the directory "${path}" of this package`),
  };
}

function replay<T, U>(table: Record<string, Recorded<T>>, convert: (value: T) => U) {
  const answers = new Map(Object.entries(table).map(([key, recorded]) => [key, toLookup(recorded, convert)]));
  return async (key: string, what: string): Promise<Lookup<U>> =>
    answers.get(key) ?? { status: 'unreadable', reason: `the snapshot does not have ${what}` };
}

function describe(reference: PackageReference, subdir: string): string {
  const inner = subdir === '.' ? '' : `//${subdir}`;
  if (reference.kind === 'registry') return `${reference.address}${inner} ${reference.version}`;
  return (
    redactSource(reference.url) + inner + (reference.kind === 'git' && reference.ref ? ` at ${reference.ref}` : '')
  );
}
