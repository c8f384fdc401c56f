// The command works when it is installed outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import t from 'tap';
import { call, release } from '../support/hcl.ts';
import { environmentFor, registryFor, run } from '../support/product.ts';
import { scratch } from '../support/scratch.ts';

const registry = await registryFor(t, {
  providers: { 'hashicorp/google': ['6.0.0', '7.0.0'] },
  modules: { 'acme/net/google': { '1.0.0': release('< 7') } },
});

async function must(program, args, cwd) {
  const { status, stdout, stderr } = await run(program, args, { cwd });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}`);
  return stdout.trim();
}

async function installsAndAnswers(t, specifier) {
  const cwd = scratch(t, { 'package.json': '{}', 'main.tf': call('net', 'acme/net/google') });
  await must('npm', ['install', '--prefer-offline', specifier], cwd);
  const result = await run(join(cwd, 'node_modules/.bin/tfresolve'), ['why', 'google', '7.0.0'], {
    cwd,
    env: environmentFor(t, registry),
  });
  t.match(result, { status: 1, stdout: /^Blocked: 1 constraint excludes hashicorp\/google 7.0.0/ });
}

t.test('from a packed tarball', async (t) => {
  // Packing builds, so it runs in a copy: other tests are using dist/.
  const copy = scratch(t);
  for (const path of (await must('git', ['ls-files'])).split('\n').filter(existsSync)) cpSync(path, join(copy, path));
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  await installsAndAnswers(t, join(copy, (await must('npm', ['pack', '--silent'], copy)).split('\n').at(-1)));
});

t.test('from a git URL', (t) =>
  installsAndAnswers(t, `git+file://${resolve('.')}#${execFileSync('git', ['rev-parse', 'HEAD']).toString().trim()}`),
);
