import type { Span } from '../../config/facts.ts';
import type { Files } from '../files.ts';

export interface TextEdit {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A string literal that is valid, and means `value`, in both of HCL's syntaxes. */
export function quote(value: string): string {
  return JSON.stringify(value).replace(/([$%])\{/g, '$1$1{');
}

export function replaceString(file: string, { start, end }: Span, value: string): TextEdit {
  return { file, start, end, text: quote(value) };
}

/** The new text of each edited file. Equal edits, as two roots make to a shared file, count once. */
export function applyEdits(files: Files, edits: readonly TextEdit[]): Map<string, string> {
  const byFile = new Map<string, Map<number, TextEdit>>();
  for (const edit of edits) byFile.set(edit.file, (byFile.get(edit.file) ?? new Map()).set(edit.start, edit));
  return new Map(
    [...byFile].map(([file, byStart]) => {
      const original = files.read(file) ?? '';
      let [result, offset] = ['', 0];
      for (const { start, end, text } of [...byStart.values()].sort((a, b) => a.start - b.start)) {
        result += original.slice(offset, start) + text;
        offset = end;
      }
      return [file, result + original.slice(offset)];
    }),
  );
}
