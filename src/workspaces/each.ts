import { setImmediate } from 'node:timers/promises';

/** Works through `items`, a few at a time, and asks for the next only when there is room. It ends when all work has. */
export async function eachConcurrently<T>(
  items: AsyncGenerator<T>,
  concurrency: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const worker = async () => {
    for await (const item of items) {
      await work(item);
      // SQLite and a warm cache never wait for I/O, so other requests would get no turn.
      await setImmediate();
    }
  };
  for (const outcome of await Promise.allSettled(Array.from({ length: concurrency }, worker))) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}
