import { decodeText } from '../config/encoding.ts';
import { UnreadableError } from '../remote/errors.ts';
import { describeBytes } from '../remote/limits.ts';
import type { PackageReference } from '../resolver/catalog.ts';
import { unwrap } from './cache.ts';
import type { Context } from './context.ts';
import { type Pin, pin, pinQuery } from './pins.ts';
import type { Contents } from './sources.ts';

/** One package's layout and files. What has been evicted, or lies on another replica's disk, is fetched again. */
export class PackageFiles {
  #refetched: Promise<Contents> | undefined;

  constructor(
    private readonly context: Context,
    private readonly reference: PackageReference,
    private readonly pinned: Pick<Pin, 'id' | 'commit'>,
  ) {}

  async contents(): Promise<Contents> {
    return unwrap(await this.context.cache.get(this.#query()));
  }

  async text({ source }: Contents, id: string): Promise<string> {
    const { sources, limits } = await this.context.upstream();
    const bytes = (await sources.readBlob(source, id)) ?? (await sources.readBlob((await this.#refetch()).source, id));
    if (!bytes) throw new UnreadableError('a file of the package cannot be read back from the data directory');
    if (bytes.length > limits.fileBytes) {
      throw new UnreadableError(`the package has a configuration file of more than ${describeBytes(limits.fileBytes)}`);
    }
    return decodeText(bytes).text;
  }

  #query() {
    return { kind: 'contents', key: this.pinned.id, load: () => this.#refetch() };
  }

  #refetch(): Promise<Contents> {
    const { context, pinned } = this;
    this.#refetched ??= context.upstream().then(({ refetchOnce }) => refetchOnce(pinned.id, () => this.#fetch()));
    return this.#refetched;
  }

  async #fetch(): Promise<Contents> {
    const { context, pinned } = this;
    const reference = this.reference.kind === 'git' ? { ...this.reference, ref: pinned.commit } : this.reference;
    const fresh = await pin(context, reference, true);
    const contents = fresh.id === pinned.id ? context.cache.peek(this.#query()) : undefined;
    if (contents) return contents;
    context.cache.set(pinQuery(context, reference), fresh);
    throw new UnreadableError('the package changed at its source while it was being read; try again');
  }
}
