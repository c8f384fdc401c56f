// The commands in the README and on the API page work, and print what the README shows.
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { startRegistry } from '../../../shared/registry/serve.mjs';
import { COMMAND, environmentFor, run, serviceFor } from '../support/product.ts';
import { scratch } from '../support/scratch.ts';

const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, 'gms'))].map(
    ([, text]) => text,
  );
const bash = (script, env) => run('bash', ['--norc', '-euo', 'pipefail', '-c', script], { env });

t.test("CI runs each of the README's set-up commands as it is written", async (t) => {
  const commands = blocks('README.md', 'sh')
    .flatMap((block) => block.trim().split('\n'))
    .map((line) => line.replace(/ +#.*/, ''));
  t.ok(commands.length >= 2);
  for (const command of commands) t.ok(readFileSync('.ci/run', 'utf8').includes(`\nbash -c '${command}'\n`), command);
});

t.test('the output in the README is real, where "…" stands for lines left out', async (t) => {
  const bin = scratch(t);
  symlinkSync(COMMAND, join(bin, 'tfresolve'));
  const examples = blocks('README.md', 'console').flatMap((block) => block.split(/^\$ /m).slice(1));
  t.equal(examples.length, 2);
  for (const [command, ...shown] of examples.map((example) => example.trimEnd().split('\n'))) {
    const { stdout } = await bash(command, { PATH: `${bin}:${process.env.PATH}` });
    const missing = shown.filter((line) => line.trim() !== '…' && !stdout.split('\n').includes(line));
    t.same(missing, [], command);
  }
});

t.test('the examples on the API page work', async (t) => {
  const standIn = await startRegistry();
  t.teardown(standIn.close);
  const { app } = await serviceFor(
    t,
    environmentFor(t, { mirrors: standIn.mirrors, hosts: Object.keys(standIn.urls) }),
  );
  const env = {
    PATH: `${dirname(process.env.JQ)}:${process.env.PATH}`,
    TFRESOLVE: await app.listen({ host: '127.0.0.1', port: 0 }),
  };
  const scripts = blocks('docs/api.md', 'sh');
  t.ok(scripts.length >= 5);
  for (const script of scripts) t.has(await bash(script, env), { status: 0, stderr: '' }, script.split('\n')[0]);
});
