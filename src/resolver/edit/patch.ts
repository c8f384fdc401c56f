import { structuredPatch } from 'diff';
import type { Files } from '../files.ts';

/** A unified diff with plain headers: with `diff --git`, `git apply` in a subdirectory would skip it in silence. */
export function patchBetween(before: Files, after: Files, paths: Iterable<string>): string {
  return [...paths]
    .sort()
    .map((path) => diffFile(path, before.read(path) ?? '', after.read(path) ?? ''))
    .join('');
}

function diffFile(path: string, before: string, after: string): string {
  if (before === after) return '';
  const { hunks } = structuredPatch(path, path, before, after, undefined, undefined, { context: 3 });
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  // A tab tells `patch` where a name with spaces ends.
  const name = path.includes(' ') ? `${path}\t` : path;
  const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
  return `--- a/${name}\n+++ b/${name}\n${body.join('\n')}\n`;
}
