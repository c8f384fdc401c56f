import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A directory with `files` in it, outside any git checkout. It is removed when the test `t` ends. */
export function scratch(t, files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'tfresolve-test-')));
  t.teardown(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}
