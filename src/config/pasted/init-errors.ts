import type { ToolName } from '../tool.ts';
import { type Line, respaced } from './damage.ts';
import type { Printed } from './provider-tree.ts';

/** A failure of `init` to select a provider. It gives the terms of all modules, merged. */
export interface InitError {
  readonly tool: ToolName | undefined;
  /** One for each term, since each may come from another module. */
  readonly terms: readonly Printed[];
  readonly locked?: { readonly address: string; readonly version: string; readonly line: number } | undefined;
}

const ADDRESS = String.raw`(?<![\w.:/-])[\w.:/-]{3,300}`;
const VERSION = String.raw`\d+\.\d+(?:\.\d+)?(?:[-+][\w.+-]+)?`;
const ERROR = new RegExp(
  `(${ADDRESS}): no available releases match the given constraints|locked provider (${ADDRESS}) (${VERSION}) does not match configured version constraint`,
  'g',
);
const TERM = new RegExp(` ?((?:[<>=!~]{1,2} ?)?${VERSION})(,)?`, 'y');

export function findInitErrors(lines: readonly Line[]): InitError[] {
  // The tools wrap at any space, so the lines are read as one.
  const words = lines
    .map(({ number, text }) => ({ number, text: text.replace(/^[\s│|]+/, '').replace(/\s{2,}|\t/g, ' ') }))
    .filter(({ text }) => text !== '');
  const text = words.map((line) => line.text).join(' ');
  let [index, end] = [-1, 0];
  /** Offsets must be asked for in order. */
  const lineAt = (offset: number) => {
    while (end <= offset) end += (words[++index]?.text.length ?? 0) + 1;
    return words[index]?.number ?? 1;
  };

  return [...text.matchAll(ERROR)].flatMap(({ 0: phrase, 1: unlocked, 2: locked, 3: version = '', index: start }) => {
    const address = locked ?? unlocked ?? '';
    const line = lineAt(start);
    const terms: Printed[] = [];
    TERM.lastIndex = start + phrase.length;
    for (let term = TERM.exec(text); term; term = term[2] ? TERM.exec(text) : null)
      terms.push({ address, constraint: respaced(term[1] ?? ''), line: lineAt(term.index + 1) });
    const tool = toolOf(text.slice(Math.max(0, start - 200), start + phrase.length));
    return terms.length > 0 ? [{ tool, terms, locked: locked ? { address, version, line } : undefined }] : [];
  });
}

function toolOf(opening: string): ToolName | undefined {
  if (/resolve provider|registry\.opentofu\.org/.test(opening)) return 'opentofu';
  return /versions for provider|registry\.terraform\.io/.test(opening) ? 'terraform' : undefined;
}
