import { deserialize } from 'node:v8';
import { AddressError } from '../config/address.ts';
import { parseRemoteSource, type RemoteSource } from '../config/module-source.ts';
import { redactSource } from '../config/secrets.ts';
import type { Input } from '../contract/input.ts';
import { AnalysisError } from '../resolver/errors.ts';
import { oneRoot, type Scope, withGroup } from '../resolver/estate/scope.ts';
import { type Files, filesInMemory, requireRelativePath, withLinks } from '../resolver/files.ts';
import { filesCalling } from '../resolver/module-input.ts';
import type { World } from '../resolver/world.ts';
import { filesOnDisk } from './disk/files.ts';
import type { DiskInput } from './disk/locate.ts';
import type { JobSources } from './sources.ts';

export const CHARACTERS_PER_STEP = 100;

/** What is analysed: the user's files, and which roots in them. */
interface Subject {
  readonly files: Files;
  readonly scope: Scope;
}

type Roots = Pick<Extract<Input, { git: string }>, 'path' | 'paths' | 'group'>;

/** The `files` of an input, as `v8.serialize` writes them. That is quick to hand to a worker, however many they are. */
export interface PackedInput extends Roots {
  readonly packedFiles: Uint8Array;
}

/** A workspace is looked up before an analysis starts. */
export type DirectInput = Exclude<Input, { workspace: string }> | DiskInput | PackedInput;

export async function openSubject(
  input: Exclude<DirectInput, { text: string }>,
  world: World,
  sources: JobSources,
): Promise<Subject> {
  if ('top' in input) return { files: filesOnDisk(input.top), scope: input.scope };
  if ('packedFiles' in input) {
    world.budget.spend(input.packedFiles.length / CHARACTERS_PER_STEP);
    return { files: filesInMemory(deserialize(input.packedFiles)), scope: scopeOf(input) };
  }
  if ('files' in input) return { files: countedFiles(input.files, world), scope: scopeOf(input) };
  if ('module' in input)
    return { files: filesCalling(input.module, input.version, world.tool.name), scope: oneRoot('.') };
  return openRepository(input, world, sources);
}

/** A large input uses up its steps here, before any of it is parsed. */
function countedFiles(texts: Readonly<Record<string, string>>, { budget }: World): Files {
  for (const path in texts) budget.spend(1 + (path.length + (texts[path]?.length ?? 0)) / CHARACTERS_PER_STEP);
  return filesInMemory(texts);
}

function scopeOf({ path, paths, group }: Roots): Scope {
  if (path !== undefined && paths) throw new AnalysisError('bad-request', 'Give "path" or "paths", not both.');
  const root = withGroup(requireRelativePath(path ?? '.'), group);
  return paths ? { patterns: paths } : oneRoot(root);
}

async function openRepository(
  input: Extract<Input, { git: string }>,
  world: World,
  sources: JobSources,
): Promise<Subject> {
  const name = redactSource(input.git);
  const source = parseRepository(input.git);
  const scope = scopeOf(input.paths || source.subdir === '.' ? input : { ...input, path: input.path ?? source.subdir });
  const lookup = world.noteAge(name, await sources.readRepository(source.url, input.ref ?? source.ref));
  if (lookup.status !== 'found')
    throw new AnalysisError(
      lookup.status === 'missing' ? 'not-found' : 'unavailable',
      `Could not read ${name}: ${lookup.reason}`,
    );
  const { files, realPaths, unreadablePaths } = lookup.value;
  return {
    files: { ...withLinks(countedFiles(files, world), realPaths), unreadablePaths, revision: lookup.value },
    scope,
  };
}

function parseRepository(url: string): Extract<RemoteSource, { kind: 'git' }> {
  try {
    const source = parseRemoteSource(url.startsWith('git::') ? url : `git::${url}`);
    if (source.kind === 'git') return source;
  } catch (error) {
    if (!(error instanceof AddressError)) throw error;
  }
  const example = 'https://github.com/acme/infra';
  throw new AnalysisError(
    'bad-request',
    `"${redactSource(url).slice(0, 200)}" is not the URL of a remote git repository, such as ${example}.`,
  );
}
