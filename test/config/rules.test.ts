import { basename } from 'node:path';
import t from 'tap';
import { memoryEngine } from '../support/memory.ts';
import { CONTENTS, RULES } from './rules.ts';

const engine = memoryEngine(CONTENTS);
const outcome = (files, tool) =>
  engine.resolve({ input: { files }, tool }).then(
    ({ providers }) => providers.map(({ address, selected }) => `${basename(address)} ${selected}`).join(', '),
    ({ diagnostics: [{ file, line }] }) => `${file}:${line}`,
  );

t.test('init makes of each configuration what the table says', async (t) => {
  for (const [name, [files, terraform, opentofu = terraform]] of Object.entries(RULES))
    t.same([await outcome(files, 'terraform'), await outcome(files, 'opentofu')], [terraform, opentofu], name);
});
