import { getHeapStatistics } from 'node:v8';
import type { FastifyInstance } from 'fastify';

const LARGE_BYTES = 2 ** 20;
/** An analysis of many small modules holds about this much heap for each byte of its request. */
const HEAP_PER_BYTE = 100;

interface Turn {
  readonly bytes: number;
  /** Absent once it has been called. */
  start?: (() => void) | undefined;
}

/** Leaves a large request unread until the heap has room for it beside the others. Small requests never wait. */
export function queueLargeRequests(app: FastifyInstance): void {
  const room = getHeapStatistics().heap_size_limit / HEAP_PER_BYTE;
  const turns = new Set<Turn>();

  /** First come, first served, and the first is served whatever its size. */
  function startThoseThatFit(): void {
    let taken = 0;
    for (const turn of turns) {
      if (taken > 0 && taken + turn.bytes > room) return;
      taken += turn.bytes;
      const { start } = turn;
      turn.start = undefined;
      start?.();
    }
  }

  app.addHook('preParsing', (request, reply, _, start) => {
    const bytes = Number(request.headers['content-length'] ?? 0);
    if (bytes < LARGE_BYTES || bytes > request.routeOptions.bodyLimit || reply.raw.destroyed) return start();
    const turn = { bytes, start };
    turns.add(turn);
    reply.raw.on('close', () => {
      turns.delete(turn);
      startThoseThatFit();
    });
    startThoseThatFit();
  });
}
