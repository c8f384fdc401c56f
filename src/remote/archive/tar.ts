import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { extract, type Header } from 'tar-stream';
import { type Limits, MEGABYTE } from '../limits.ts';
import { paced } from '../pace.ts';
import { type Member, tooLarge, tooManyEntries } from './member.ts';

const OWNER_MAY_EXECUTE = 0o100;

export async function readTar(bytes: Buffer, limits: Limits): Promise<Member[]> {
  const options = { maxOutputLength: limits.unpackedBytes, chunkSize: MEGABYTE };
  const tarball = await promisify(gunzip)(bytes, options).catch((error) => {
    throw error instanceof RangeError ? tooLarge(limits) : error;
  });
  const members: Member[] = [];
  const reader = extract();
  reader.on('entry', (header, stream, next) => {
    const chunks: Buffer[] = [];
    stream.on('data', (chunk) => chunks.push(chunk as Buffer)).on('error', () => {});
    stream.on('end', () => {
      members.push(toMember(header, chunks));
      paced(() => next(members.length > limits.entries ? tooManyEntries(limits) : undefined));
    });
  });
  await new Promise<void>((resolve, reject) => reader.on('finish', resolve).on('error', reject).end(tarball));
  return members;
}

function toMember({ name: path, type, linkname, mode = 0 }: Header, chunks: Buffer[]): Member {
  if (type === 'directory') return { path, kind: 'directory' };
  if (type === 'symlink') return { path, kind: 'link', bytes: Buffer.from(linkname ?? '') };
  const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  return { path, kind: 'file', bytes, executable: (mode & OWNER_MAY_EXECUTE) !== 0 };
}
