import { posix } from 'node:path';
import { type DirectoryFacts, type FileFacts, PARSER_VERSION } from '../config/facts.ts';
import { readFileFacts } from '../config/file-facts.ts';
import { isModuleFile } from '../config/file-names.ts';
import { UnreadableError } from '../remote/errors.ts';
import { paced } from '../remote/pace.ts';
import { childPath } from '../remote/package-tree.ts';
import type { Lookup, Package, PackageReference } from '../resolver/catalog.ts';
import { unwrap } from './cache.ts';
import type { Context } from './context.ts';
import { PackageFiles } from './package-files.ts';
import { type Pin, pinQuery } from './pins.ts';
import { expandPattern, realDirectory } from './tree-paths.ts';

/** How to fetch an opened package again. Its URL may hold a secret, so it is no part of the package. */
const references = new WeakMap<Package, PackageReference>();

export function openPackage(context: Context, reference: PackageReference, subdir: string): Promise<Lookup<Package>> {
  const query = pinQuery(context, reference);
  const locate = (pinned: Pin) =>
    context.cache.get({
      kind: 'package',
      key: `${query.key} ${pinned.id} ${pinned.subdir}//${subdir}`,
      memoryOnly: true,
      load: () => describePackage(context, reference, pinned, subdir),
    });

  const current = context.cache.peek(query);
  if (current) return locate(current);
  return context.cache.get(query).then(async (pinned) => {
    if (pinned.status !== 'found') return pinned;
    const [opened, { staleSeconds }] = [await locate(pinned.value), pinned];
    if (staleSeconds === undefined || opened.status === 'unreadable') return opened;
    if (opened.status === 'found') return { ...opened, staleSeconds };
    return { status: 'unreadable', reason: `its source cannot be reached; when it last could, ${opened.reason}` };
  });
}

async function describePackage(context: Context, reference: PackageReference, pinned: Pin, subdir: string) {
  const { tree } = await new PackageFiles(context, reference, pinned).contents();
  const directory = expandPattern(tree, posix.join(expandPattern(tree, pinned.subdir), subdir));
  realDirectory(tree, directory);
  const { id, repository, commit } = pinned;
  const opened: Package = {
    id,
    directory,
    ...(repository && { repository, commit }),
    upgradeGuides: tree.upgradeGuides,
  };
  references.set(opened, reference);
  return opened;
}

export function readDirectory(context: Context, opened: Package, path: string): Promise<Lookup<DirectoryFacts>> {
  return context.cache.get({
    kind: 'directory',
    key: `${opened.id} ${path}`,
    memoryOnly: true,
    load: () => readFacts(context, opened, path),
  });
}

async function readFacts(context: Context, opened: Package, path: string): Promise<DirectoryFacts> {
  const reference = references.get(opened);
  if (!reference) throw new Error('readDirectory takes the very object that openPackage gave');
  const files = new PackageFiles(context, reference, opened);
  const contents = await files.contents();
  const directory = contents.tree.directories[realDirectory(contents.tree, path)] ?? {};

  const factsOf = async ([name, id]: [string, string | null]): Promise<[string, FileFacts]> => {
    if (id === null) throw new UnreadableError(`"${childPath(path, name)}" is a link to no file of the package`);
    const facts = await context.cache.get({
      kind: 'facts',
      key: `${PARSER_VERSION} ${name.endsWith('.json') ? 'json' : 'hcl'} ${id}`,
      load: () => files.text(contents, id).then((text) => paced(() => readFileFacts(name, text))),
    });
    return [name, unwrap(facts)];
  };
  const moduleFiles = Object.entries(directory).filter(([name]) => isModuleFile(name));
  return Object.fromEntries(await Promise.all(moduleFiles.map(factsOf)));
}
