import type { Diagnostic } from '../../contract/common.ts';
import type { NextStep } from '../next-steps.ts';
import { placeOf } from '../wording.ts';
import type { Part } from './message.ts';
import { code, joined, type Mrkdwn, md } from './mrkdwn.ts';

const SEVERITIES = { error: 'Error', warning: 'Warning', info: 'Note' } as const;
const MOST_NAMES = 4;

export function slashCommand(text: string): Mrkdwn {
  return code(`/tfresolve ${text}`);
}

export function names(items: readonly string[]): Mrkdwn {
  const rest = items.length - MOST_NAMES;
  return md`${joined(items.slice(0, MOST_NAMES).map(code), ', ')}${rest > 0 && ` and ${rest} more`}`;
}

export function rangeOf(range: string): Mrkdwn {
  return range === '>= 0.0.0' ? md`any` : code(range);
}

export function diagnosticsPart(diagnostics: readonly Diagnostic[]): Part {
  const lines = Object.entries(SEVERITIES).flatMap(([wanted, label]) =>
    diagnostics
      .filter(({ severity }) => severity === wanted)
      .map((each) => md`*${label}:* ${each.file && md`${code(placeOf(each))} `}${each.message}`),
  );
  return { lines };
}

export function nextPart(step: NextStep | undefined): Part {
  return { lines: step ? [md`*Next:* ${step.text}${step.command && md` ${code(step.command.join(' '))}`}`] : [] };
}
