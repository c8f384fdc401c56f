import { FORMAT_VERSION, type Snapshot, SnapshotError } from './snapshot.ts';

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const optional = (check: Check) => (value: unknown) => value === undefined || check(value);
const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check);
const mapOf = (check: Check) => (value: unknown) => isObject(value) && Object.values(value).every(check);
const shape = (fields: Record<string, Check>) => (value: unknown) =>
  isObject(value) && Object.entries(fields).every(([name, check]) => check(value[name]));
const keyOf = (table: unknown) => (key: unknown) => isObject(table) && Object.hasOwn(table, String(key));
const recorded = (check: Check) => (entry: unknown) =>
  isObject(entry) && ('missing' in entry ? isText(entry.missing) : check(entry.value));

/** @throws {SnapshotError} */
export function parseSnapshot(text: string): Snapshot {
  const snapshot = parseJson(text);
  if (!isObject(snapshot) || typeof snapshot.formatVersion !== 'number') {
    throw new SnapshotError('it is not a tfresolve snapshot: it has no "formatVersion"');
  }
  if (snapshot.formatVersion !== FORMAT_VERSION) {
    throw new SnapshotError(
      `it has format ${snapshot.formatVersion}, and this tfresolve reads format ${FORMAT_VERSION}`,
    );
  }
  if (typeof snapshot.createdAt !== 'string' || Number.isNaN(Date.parse(snapshot.createdAt))) {
    throw new SnapshotError('its "createdAt" is not a date');
  }
  for (const [name, check] of Object.entries(entryChecks(snapshot))) {
    const table = snapshot[name];
    if (!isObject(table)) throw new SnapshotError(`its "${name}" is not an object`);
    const damaged = Object.keys(table).find((key) => !check(table[key]));
    if (damaged !== undefined) throw new SnapshotError(`its entry "${damaged}" in "${name}" is damaged`);
  }
  return snapshot as unknown as Snapshot;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SnapshotError(`it is not JSON: ${(error as Error).message}`);
  }
}

function entryChecks({ listings, facts }: Record<string, unknown>): Record<string, Check> {
  const release = shape({ version: isText, listed: optional(mapOf(keyOf(listings))), deprecation: optional(isText) });
  return {
    listings: mapOf(isText),
    facts: mapOf(listOf((fact) => isObject(fact) || isText(fact))),
    modules: recorded(listOf(release)),
    dates: recorded(mapOf(isText)),
    providers: recorded(shape({ versions: listOf(isText), warnings: listOf(isText) })),
    tags: recorded(listOf(isText)),
    packages: recorded(shape({ id: isText, directory: isText, upgradeGuides: listOf(isText) })),
    directories: recorded(mapOf(keyOf(facts))),
  };
}
