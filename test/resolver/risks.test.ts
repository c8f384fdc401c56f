import t from 'tap';
import { call, requires } from '../support/hcl.ts';
import { memoryEngine, moves, PROVIDERS } from '../support/memory.ts';

const optional = (name, type = 'string') => `variable "${name}" {\n  type = ${type}\n  default = null\n}\n`;
const output = (name) => `output "${name}" {\n  value = 1\n}\n`;
const version = (google, text, tool?) => ({ 'main.tf': requires({ google }, tool) + text });
const before = version(
  '< 7',
  optional('project') +
    optional('region') +
    optional('size', 'number') +
    optional('labels', 'object({ a = string, b = bool })') +
    optional('unused') +
    output('host') +
    output('port') +
    output('unread'),
  '>= 0.13',
);
const after = version(
  '< 8',
  `variable "project_id" {}\nvariable "region" {}\n${optional('size', 'list(number)')}${optional('labels', 'object({\n a = string # first\n b = bool\n})')}${output('port')}`,
  '>= 1.3',
);
const main = `${call('cache', 'acme/cache/google', '1.0.0', { project: '"p"', size: 1, labels: '{}', count: 1 })}locals {\n  url = "\${module.cache[0].host}:\${module.cache[0].port}"\n}\n`;
const plan = (releases, more = {}) =>
  memoryEngine({ providers: PROVIDERS, modules: { 'acme/cache/google': releases }, ...more }).plan({
    input: { files: { 'main.tf': main } },
    targets: { google: '7' },
  });

t.test('risks are what the move does to this configuration, and nothing else', async (t) => {
  const { changes } = await plan(
    { '1.0.0': before, '2.0.0': after },
    { releases: { 'acme/cache/google@2.0.0': { deprecation: 'use valkey' } } },
  );
  t.same(
    changes[0].risks.map(({ message, ...risk }) => risk),
    [
      { kind: 'input-removed', name: 'project', renamedTo: 'project_id', file: 'main.tf', line: 4 },
      { kind: 'input-type-changed', name: 'size', file: 'main.tf', line: 5 },
      { kind: 'input-required', name: 'project_id', file: 'main.tf', line: 1 },
      { kind: 'input-required', name: 'region', file: 'main.tf', line: 1 },
      { kind: 'output-removed', name: 'host', file: 'main.tf', line: 10 },
      { kind: 'deprecated' },
      { kind: 'tool-version', name: '1.3.0', file: 'main.tf', line: 3 },
      { kind: 'major' },
    ],
  );
});

t.test('within a major, fewer breaks beat a nearer release, but never fewer majors', async (t) => {
  const gentle = { 'main.tf': before['main.tf'].replace('< 7', '< 8') };
  t.same(moves(await plan({ '1.0.0': before, '2.0.0': after, '2.1.0': gentle })), { cache: '2.1.0' });
  t.same(moves(await plan({ '1.0.0': before, '2.0.0': after, '3.0.0': gentle })), { cache: '2.0.0' });
});
