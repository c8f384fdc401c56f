// `npm run bench [growth|load|heavy]`. It exits with 1 if a target is missed. docs/performance.md has the method.
import { growth } from './growth.ts';
import { heavy } from './heavy.ts';
import { load } from './load.ts';

const suites = Object.entries({ growth, load, heavy }).filter(([name]) => (process.argv[2] ?? name) === name);
if (suites.length === 0) throw new Error('The suites are growth, load and heavy.');
for (const [, suite] of suites) {
  for await (const [isMet, line] of suite()) {
    console.log(`${isMet ? 'met   ' : 'MISSED'} ${line}`);
    if (!isMet) process.exitCode = 1;
  }
}
