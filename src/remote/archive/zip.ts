import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { type Entry, fromBuffer } from 'yauzl';
import type { Limits } from '../limits.ts';
import { type Member, tooLarge, tooManyEntries } from './member.ts';

/** yauzl refuses an entry that leads out of the archive, or is larger than it declares. */
export async function readZip(bytes: Buffer, limits: Limits): Promise<Member[]> {
  const zip = await promisify(fromBuffer)(bytes, {});
  const entries: Entry[] = [];
  await once(
    zip.on('entry', (entry) => entries.length < limits.entries && entries.push(entry)),
    'end',
  );
  if (zip.entryCount > limits.entries) throw tooManyEntries(limits);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limits.unpackedBytes) throw tooLarge(limits);

  const open = promisify(zip.openReadStream.bind(zip));
  const members: Member[] = [];
  for (const entry of entries) {
    const path = entry.fileName;
    if (path.endsWith('/')) members.push({ path, kind: 'directory' });
    else members.push({ path, kind: 'file', bytes: await buffer(await open(entry)) });
  }
  return members;
}
