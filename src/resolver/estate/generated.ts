import { posix } from 'node:path';
import { tofuTwin } from '../../config/file-names.ts';
import type { Diagnostic } from '../../contract/common.ts';
import type { Change } from '../../contract/plan.ts';
import { type Files, pathIn } from '../files.ts';

export const GENERATED_CODE = 'generated-code';

/** A Cluster Toolkit deployment keeps `.ghpc` beside its groups, which may be just above the input's top. */
export function isGenerated(files: Files, directory: string): boolean {
  if (files.list(pathIn(directory, '.ghpc'))) return true;
  return directory !== '..' && isGenerated(files, directory === '.' ? '..' : posix.dirname(directory));
}

export function generatedNote(changes: readonly Pick<Change, 'kind' | 'file'>[] = []): Diagnostic {
  const isEmbedded = ({ file }: Pick<Change, 'file'>) => /(^|\/)modules\/embedded\//.test(file);
  const remedies = [
    (changes.length === 0 || changes.some((change) => change.kind === 'provider' && !isEmbedded(change))) &&
      "set the provider's version under terraform_providers in the blueprint",
    (changes.length === 0 || changes.some(isEmbedded)) && 'take a newer Toolkit release for the embedded modules',
    changes.some((change) => change.kind === 'module' && !isEmbedded(change)) &&
      "change the module's source in the blueprint",
  ].filter(Boolean);
  const message = `This is a Cluster Toolkit deployment: "gcluster create" rewrites it, so an edit here is lost. For a lasting change, ${remedies.join(', and ')}.`;
  return { severity: changes.length > 0 ? 'warning' : 'info', code: GENERATED_CODE, message };
}

/** Warns of edits that would not last, or that the other tool would not see. */
export function editWarnings(files: Files, changes: readonly Change[]): Diagnostic[] {
  const generated = changes.filter(({ file }) => isGenerated(files, posix.dirname(file)));
  const twins = [...new Set(changes.map(({ file }) => file))].flatMap((file): Diagnostic[] => {
    const twin = tofuTwin(file);
    if (twin === file || files.read(twin) === undefined) return [];
    return [
      {
        severity: 'warning',
        code: 'tofu-twin',
        message: `OpenTofu reads ${twin} in place of ${file}, and the patch does not edit it.`,
        file,
      },
    ];
  });
  return generated.length > 0 ? [generatedNote(generated), ...twins] : twins;
}
