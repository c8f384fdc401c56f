import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { UnreadableError } from './errors.ts';
import { describeBytes, type Limits } from './limits.ts';
import { blobIds, buildTree, type Entry, type PackageTree, splitPath } from './package-tree.ts';

export interface UnpackedArchive {
  tree: PackageTree;
  /** The contents of the tree's files, by blob id. */
  blobs: Map<string, Buffer>;
  /** Whether `.gitattributes` may have made `git archive` leave out or change a file. */
  altered: boolean;
}

type Member = { path: string } & ({ kind: 'file'; bytes: Buffer } | Exclude<Entry, { kind: 'file' }>);

const DIRECTORY: Entry = { kind: 'directory' };
const MAX_PATH_LENGTH = 4096;

/**
 * Reads a zip or gzipped tar file in memory, so that no entry can touch the disk.
 * `fromGit` is for the output of `git archive`, whose single top directory is dropped. @throws {UnreadableError}
 */
export async function unpackArchive(bytes: Buffer, limits: Limits, fromGit: boolean): Promise<UnpackedArchive> {
  const entries = new Map<string, Entry>();
  const contents = new Map<string, Buffer>();
  let altered = false;
  for (const member of await readMembers(bytes, limits)) {
    const path = safePath(fromGit ? member.path.replace(/^[^/]*\/?/, '') : member.path);
    if (path === '.') continue;
    addParents(entries, path);
    if (entries.size >= limits.entries) throw tooManyEntries(limits);
    if (member.kind !== 'file') {
      entries.set(path, member);
      continue;
    }
    const id = hash('sha1', Buffer.concat([Buffer.from(`blob ${member.bytes.length}\0`), member.bytes]));
    entries.set(path, { kind: 'file', id });
    contents.set(id, member.bytes);
    altered ||= path === '.gitmodules' || (path.endsWith('.gitattributes') && member.bytes.includes('export-'));
  }
  const tree = buildTree(entries);
  // Copies, so that the unpacked whole can be freed.
  const blobs = new Map([...new Set(blobIds(tree))].map((id) => [id, Buffer.from(contents.get(id) ?? '')]));
  return { tree, blobs, altered };
}

function safePath(written: string): string {
  const path = posix.join('.', written, '.');
  if (path.length > MAX_PATH_LENGTH) throw new UnreadableError('the archive has an entry whose path is too long');
  if (written.split(/[/\\]/).includes('..'))
    throw new UnreadableError('the archive has an entry with ".." in its path');
  return path;
}

function addParents(entries: Map<string, Entry>, path: string): void {
  for (let [parent] = splitPath(path); parent !== '.' && !entries.has(parent); [parent] = splitPath(parent)) {
    entries.set(parent, DIRECTORY);
  }
}

const tooManyEntries = ({ entries }: Limits) => new UnreadableError(`the archive has more than ${entries} entries`);
const tooLarge = ({ unpackedBytes }: Limits) =>
  new UnreadableError(`the archive unpacks to more than ${describeBytes(unpackedBytes)}`);

async function readMembers(bytes: Buffer, limits: Limits): Promise<Member[]> {
  const magic = bytes.toString('hex', 0, 2);
  if (magic !== '1f8b' && magic !== '504b') throw new UnreadableError('the download is not a zip or tar.gz archive');
  try {
    return await (magic === '1f8b' ? readTar(bytes, limits) : readZip(bytes, limits));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limits);
    throw error instanceof UnreadableError ? error : new UnreadableError('the archive is damaged');
  }
}

async function readTar(bytes: Buffer, limits: Limits): Promise<Member[]> {
  const [tarball, { extract }] = await Promise.all([
    promisify(gunzip)(bytes, { maxOutputLength: limits.unpackedBytes, chunkSize: 1 << 20 }),
    import('tar-stream'),
  ]);
  const members: Member[] = [];
  const reader = extract();
  reader.on('entry', ({ name: path, type, linkname }, stream, next) => {
    const chunks: Buffer[] = [];
    stream.on('data', (chunk) => chunks.push(chunk as Buffer)).on('error', () => {});
    stream.on('end', () => {
      if (type === 'directory') members.push({ path, kind: 'directory' });
      else if (type === 'symlink') members.push({ path, kind: 'link', target: linkname ?? '' });
      else
        members.push({
          path,
          kind: 'file',
          bytes: chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks),
        });
      next(members.length > limits.entries ? tooManyEntries(limits) : undefined);
    });
  });
  await new Promise<void>((resolve, reject) => reader.on('finish', resolve).on('error', reject).end(tarball));
  return members;
}

async function readZip(bytes: Buffer, limits: Limits): Promise<Member[]> {
  const { unzipSync } = await import('fflate');
  let [size, count] = [0, 0];
  const files = unzipSync(bytes, {
    // An entry is unpacked into a buffer of the size that it declares, so a false size gains nothing.
    filter(file) {
      size += Math.max(file.originalSize, file.size);
      if (size > limits.unpackedBytes) throw tooLarge(limits);
      if (++count > limits.entries) throw tooManyEntries(limits);
      return true;
    },
  });
  return Object.entries(files).map(([path, { buffer, byteOffset, length }]) =>
    path.endsWith('/')
      ? { path, kind: 'directory' }
      : { path, kind: 'file', bytes: Buffer.from(buffer, byteOffset, length) },
  );
}
