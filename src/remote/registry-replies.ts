import type { ListedProviders, ModuleRelease, ProviderListing } from '../resolver/catalog.ts';
import { UnreadableError } from './errors.ts';
import { at, listAt, textAt } from './json.ts';

/** @throws {UnreadableError} */
export function readModuleVersions(reply: unknown, address: string): ModuleRelease[] {
  if (!Array.isArray(at(reply, 'modules')))
    throw new UnreadableError(`the reply for ${address} is no list of versions`);
  const entries = listAt(reply, 'modules', 0, 'versions').filter((entry) => textAt(entry, 'version'));
  // GitLab and Spacelift give this to a token that may not see the module.
  if (entries.length === 0) throw new UnreadableError(`${address} has no versions, or no access was given to them`);
  return entries.map(readRelease);
}

function readRelease(entry: unknown): ModuleRelease {
  const release: ModuleRelease = { version: textAt(entry, 'version') };
  const submodules = listAt(entry, 'submodules').map((each) => [textAt(each, 'path'), readProviders(each)] as const);
  const directories = [['.', readProviders(at(entry, 'root'))] as const, ...submodules].filter(
    ([path, providers]) => path && Object.keys(providers).length > 0,
  );
  if (directories.length > 0) release.listed = Object.fromEntries(directories);
  if (at(entry, 'deprecation')) release.deprecation = textAt(entry, 'deprecation', 'reason') || 'no reason given';
  return release;
}

/** Only providers with a constraint: the others rule nothing out, and some registries invent them. */
function readProviders(directory: unknown): ListedProviders {
  const constraints = new Map<string, string>();
  for (const provider of listAt(directory, 'providers')) {
    const [namespace, name, constraint] = ['namespace', 'name', 'version'].map((key) => textAt(provider, key));
    const source = textAt(provider, 'source') || (namespace ? `${namespace}/${name}` : name);
    if (!source || !constraint) continue;
    constraints.set(source, constraints.has(source) ? `${constraints.get(source)}, ${constraint}` : constraint);
  }
  return Object.fromEntries(constraints);
}

/** @throws {UnreadableError} */
export function readProviderVersions(reply: unknown, address: string): ProviderListing {
  const versions = listAt(reply, 'versions').flatMap((entry) => textAt(entry, 'version') || []);
  const warnings = listAt(reply, 'warnings').filter((warning) => typeof warning === 'string');
  if (versions.length > 0 || warnings.length > 0) return { versions, warnings };
  throw new UnreadableError(`${address} has no versions, or no access was given to them`);
}

/** Reads the form of registry.terraform.io and that of OpenTofu's registry. */
export function readReleaseDates(reply: unknown): Record<string, string> {
  const pairs = [
    ...listAt(reply, 'included').map((each) =>
      ['version', 'published-at'].map((key) => textAt(each, 'attributes', key)),
    ),
    ...listAt(reply, 'versions').map((each) => [textAt(each, 'id').replace(/^v/, ''), textAt(each, 'published')]),
  ];
  return Object.fromEntries(pairs.filter(([version, date = '']) => version && /^\d{4}-\d\d-\d\d/.test(date)));
}
