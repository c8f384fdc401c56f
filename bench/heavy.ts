// How long one heavy request keeps others waiting, on a service whose heap is capped at 512 MB.
import { setTimeout as sleep } from 'node:timers/promises';
import { call, requires } from '../test/support/hcl.ts';
import { start } from './server.ts';
import { withRegistry } from './setting.ts';

const LONGEST_WAIT_MS = 1000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const filesOf = (count, make) => Object.fromEntries(times(count, make));

const resource = (name) =>
  `resource "google_storage_bucket" "${name}" {\n  name     = "\${var.prefix}-${name}"\n  location = var.region # where the data lives\n}\n\n`;
const large = () =>
  filesOf(1000, (file) => [`f${file}.tf`, times(180, (index) => resource(`r${file}_${index}`)).join('')]);
const wide = () => ({
  ...filesOf(20_000, (index) => [`${index}/main.tf`, `${requires({ google: '< 7' })}# ${index}\n`]),
  'main.tf': times(20_000, (index) => call(`m${index}`, `./${index}`)).join(''),
});
const doubling = () =>
  filesOf(31, (level) => [
    `${level}/main.tf`,
    level < 30 ? call('a', `../${level + 1}`) + call('b', `../${level + 1}`) : '',
  ]);

const REQUESTS = [
  ['180,000 resources in 1,000 files, resolve', 200, 'resolve', () => ({ input: { files: large() } })],
  [
    '20,000 modules, explain',
    200,
    'explain',
    () => ({ input: { files: wide() }, provider: 'google', version: '7.0.0' }),
  ],
  [
    '20,000 modules, a plan that edits them all',
    200,
    'plan',
    () => ({ input: { files: wide() }, targets: { google: '7' } }),
  ],
  ['a tree that doubles at each of 30 levels', 422, 'resolve', () => ({ input: { files: doubling(), path: '0' } })],
  [
    'brackets 200,000 deep',
    422,
    'resolve',
    () => ({ input: { files: { 'main.tf': `locals { a = ${'['.repeat(200_000)}` } } }),
  ],
];

async function measure({ url }, route, body) {
  let [isDone, longestWait] = [false, 0];
  const polling = (async () => {
    for (; !isDone; await sleep(5)) {
      const asked = performance.now();
      await (await fetch(`${url}/healthz`)).arrayBuffer();
      longestWait = Math.max(longestWait, performance.now() - asked);
    }
  })();
  const started = performance.now();
  const response = await fetch(`${url}/v1/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  await response.arrayBuffer();
  const ms = performance.now() - started;
  isDone = true;
  await polling;
  return { status: response.status, ms, longestWait };
}

export async function* heavy() {
  for (const [name, expected, route, payload] of REQUESTS) {
    yield await withRegistry({ providers: { 'hashicorp/google': ['6.0.0', '7.0.0'] } }, async (env) => {
      const body = Buffer.from(JSON.stringify(payload()));
      const service = await start(['--max-old-space-size=512', 'dist/tfresolve.js', 'serve'], env);
      const { status, ms, longestWait } = await measure(service, route, body).finally(service.stop);
      const figures = `${status} after ${ms.toFixed(0)} ms, /healthz waited up to ${longestWait.toFixed(0)} ms`;
      return [
        status === expected && longestWait < LONGEST_WAIT_MS,
        `heavy, ${name} (${(body.length / 1e6).toFixed(1)} MB): ${figures} (under ${LONGEST_WAIT_MS})`,
      ];
    });
  }
}
