// Any input gives a result or a diagnostic, never a crash.
import fc from 'fast-check';
import t from 'tap';
import { AddressError, parseProviderAddress } from '../../src/config/address.ts';
import { parseModuleSource, redactSource } from '../../src/config/module-source.ts';
import { Refusal } from '../../src/resolver/errors.ts';
import { ConstraintError, tryParseConstraint } from '../../src/versions/constraint.ts';
import { formatSet } from '../../src/versions/version-set.ts';
import { memoryEngine } from '../support/memory.ts';
import { CONFLICT, CONTENTS, FILE, LOCK, LOCKED_OUT, NETWORK, TREE } from '../support/pasted.ts';
import { holds, mutationOf, soup } from '../support/property.ts';
import { JSON_SYNTAX, NATIVE, PIECES } from './samples.ts';

const engine = memoryEngine(CONTENTS);
const anyText = fc.string({ unit: 'binary' });

function orAddressError(parse) {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof AddressError)) throw error;
  }
}

t.test('constraints', async (t) => {
  const pieces = [...'019.,v -+=<>!~^*x\t', '~> ', '>= ', '1.2.3', '-rc1', '.01', '9'.repeat(15), '9'.repeat(20)];
  const dialect = fc.constantFrom('provider', 'module', 'opentofu-module', 'tool');
  const isSound = (text, dialect) => {
    const parsed = tryParseConstraint(text, dialect);
    return parsed instanceof ConstraintError || formatSet(parsed.set) !== '';
  };
  holds(t, [fc.oneof(anyText, soup(pieces, 3), soup(pieces, 8)), dialect], isSound, 5000);
});

t.test('addresses and sources', async (t) => {
  const pieces = [
    ...'a/:.@?&=%\\*-é[ ',
    '//',
    '..',
    'git::',
    'https://',
    'git@',
    'github.com',
    'a/b/c',
    'ref=',
    ':443',
  ];
  const isSound = (text) => {
    const address = orAddressError(() => parseProviderAddress(text, 'terraform'));
    const source = orAddressError(() => parseModuleSource(text, 'terraform'));
    const staysInside = !/^(\/|\.\.(\/|$))/.test(source?.subdir ?? '.');
    return staysInside && (!address || parseProviderAddress(address, 'opentofu') === address);
  };
  holds(t, [fc.oneof(anyText, soup(pieces, 4), soup(pieces, 10))], isSound, 5000);
  holds(t, [soup(pieces, 6)], (tail) => !redactSource(`https://user:secret@host/${tail}`).includes('secret'));
});

/** Each analysis answers or refuses, and the lines that it names exist. */
function survives(t, texts, inputOf, numRuns) {
  const property = fc.asyncProperty(texts, async (text) => {
    const request = { input: inputOf(text), provider: 'google', version: '7.0.0', includeFixes: true };
    const refused = (error) => (error instanceof Refusal ? error : Promise.reject(error));
    const { diagnostics } = await engine.explain(request).catch(refused);
    await engine.plan({ input: request.input, targets: { google: '7' } }).catch(refused);
    return diagnostics.every(({ module, line = 1 }) => module || (line >= 1 && line <= text.split('\n').length));
  });
  return t.resolves(
    fc.assert(property, { seed: 1, numRuns: numRuns * Number(process.env.MORE ?? 1), includeErrorInReport: true }),
  );
}

const asFile = (name) => (text) => ({ files: { 'main.tf': '', [name]: text } });

t.test('files', async (t) => {
  await survives(t, fc.oneof(mutationOf([...NATIVE, FILE], PIECES), soup(PIECES, 20), anyText), asFile('main.tf'), 800);
  await survives(t, mutationOf(JSON_SYNTAX, [...PIECES, '[]', '{}', '"__proto__"']), asFile('a.tf.json'), 800);
  await survives(t, mutationOf([LOCK], PIECES), asFile('.terraform.lock.hcl'), 300);
});

t.test('pasted text', async (t) => {
  const forms = [FILE, NETWORK, TREE, CONFLICT, LOCKED_OUT, LOCK, 'source = "acme/project/google"\n', JSON_SYNTAX[1]];
  const pieces = [...PIECES, ...'│├└“”`\u001b', '```\n', '\n$ cat a/b.tf\n', 'module.', 'provider[', '&gt;'];
  const lines = forms.flatMap((form) => form.split(/(?<=\n)/));
  const pairs = forms.flatMap((first) => forms.map((second) => `${first}\n${second}`));
  await survives(
    t,
    fc.oneof(mutationOf([...forms, ...pairs], pieces, 3), soup(lines, 12), anyText),
    (text) => ({ text }),
    1000,
  );
});

t.test('a tree that is cut off at either end, in any line, never allows what the whole one excludes', async (t) => {
  const allowed = (text) =>
    engine.explain({ input: { text }, provider: 'google', version: '7.0.0' }).then(
      (reply) => reply.allowed,
      () => null,
    );
  const tree = TREE.replace('>= 3.53.0, < 7.0.0', '>= 3.53.0');
  const wrong = [];
  for (let cut = 0; cut < tree.length; cut++) {
    for (const part of [tree.slice(0, cut), tree.slice(cut)]) if (await allowed(part)) wrong.push(part);
  }
  t.same(wrong, []);
});
