import { shortAddress } from '../config/address.ts';
import { type Refs, tagNames } from '../remote/git/refs.ts';
import type { RegistryClient } from '../remote/registry.ts';
import type { Catalog, Lookup } from '../resolver/catalog.ts';
import type { Context } from './context.ts';
import { openPackage, readDirectory } from './packages.ts';
import { lookUpRefs } from './pins.ts';

const always = () => true;
const tagLists = new WeakMap<Refs, readonly string[]>();

export function liveCatalog(context: Context): Catalog {
  const { cache, notBefore, upstream } = context;
  const list = <T>(kind: string, address: string, read: (registry: RegistryClient) => Promise<T>) =>
    cache.get({
      kind,
      key: address.toLowerCase(),
      expires: always,
      notBefore,
      load: async () => read((await upstream(`${kind} of ${shortAddress(address)}`)).registry),
    });

  return {
    moduleReleases: (address) => list('releases', address, (registry) => registry.moduleReleases(address)),
    releaseDates: (address) => list('dates', address, (registry) => registry.releaseDates(address)),
    providerVersions: (address) => list('versions', address, (registry) => registry.providerVersions(address)),
    gitTags: (url) => lookUpRefs(context, url).then(tagsOf),
    openPackage: (reference, subdir) => openPackage(context, reference, subdir),
    readDirectory: (opened, path) => readDirectory(context, opened, path),
  };
}

function tagsOf(refs: Lookup<Refs>): Lookup<readonly string[]> {
  if (refs.status !== 'found') return refs;
  const value = tagLists.get(refs.value) ?? tagNames(refs.value);
  tagLists.set(refs.value, value);
  return { ...refs, value };
}
