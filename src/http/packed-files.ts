import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Piscina } from 'piscina';
import type { PackedInput } from '../engine/subject.ts';
import { BACKGROUND_THREADS } from '../engine/workers/pool.ts';
import { hangUpSignal } from './hang-up.ts';
import type { SplitBody } from './packing-thread.ts';

/**
 * For routes that only hand their input to the engine. The files of a large request are parsed on a thread, and reach
 * the job's worker as bytes, so that the main thread never builds them. It parses and validates the rest as usual.
 */
export function packLargeInputs(app: FastifyInstance): void {
  const thread = new Piscina<Uint8Array, SplitBody | undefined>({
    ...BACKGROUND_THREADS,
    filename: createRequire(import.meta.url).resolve('#workers/packing.js'),
    maxThreads: 1,
  });
  // A thread that dies fails its request, which reports it.
  thread.on('error', () => {});
  const filesOf = new WeakMap<FastifyRequest, Uint8Array>();

  async function withoutFiles(request: FastifyRequest, upload: Readable): Promise<Readable> {
    const bytes = Buffer.concat(await upload.toArray());
    const signal = hangUpSignal(request);
    const split = await thread.run(bytes, { signal }).finally(() => signal.throwIfAborted());
    if (split) filesOf.set(request, split.packedFiles);
    // Fastify holds this length against the request's `Content-Length`.
    return Object.assign(Readable.from(split ? Buffer.from(split.rest) : bytes), {
      receivedEncodedLength: bytes.length,
    });
  }

  app.addHook('preParsing', (request, _reply, upload, done) => {
    if (request.isLarge) withoutFiles(request, upload).then((body) => done(null, body), done);
    else done();
  });
  app.addHook<{ Body: { input: object } }>('preHandler', (request, _reply, done) => {
    const packedFiles = filesOf.get(request);
    if (packedFiles) request.body.input = { ...request.body.input, packedFiles } satisfies PackedInput;
    done();
  });
  app.addHook('onClose', () => thread.destroy());
}
