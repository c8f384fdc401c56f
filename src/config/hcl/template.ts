import type { Scanner } from './scanner.ts';
import { type Expression, OPAQUE } from './syntax.ts';

const QUOTED_TEXT = /[^"\\$%\r\n]+/y;
const HEREDOC_TEXT = /[^$%\r\n]+/y;
const BARE_TEXT = /[^$%]+/y;
const HEREDOC_LINE = /[^\n]*/y;
const UNICODE_ESCAPE = /u[0-9A-Fa-f]{4}|U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4}/y;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

/** The part of the expression parser that a template calls back into. */
export interface Embedded {
  expression(acrossLines: boolean): Expression;
  /** Reads `k, v in collection`. */
  forHeader(): void;
}

/** Reads one template: the text of a string or heredoc, with its `${…}` and `%{…}` sequences. */
export class TemplateReader {
  readonly #parts: Expression[] = [];
  readonly #openDirectives: string[] = [];
  /** Joined at the end: a string built piece by piece keeps every piece in memory. */
  #text: string[] = [];
  #isOpaque = false;

  constructor(
    private readonly scanner: Scanner,
    private readonly embedded: Embedded,
  ) {}

  quoted(): Expression {
    const { scanner } = this;
    const start = scanner.offset++;
    while (!scanner.take('"')) {
      if (scanner.next === '' || scanner.next === '\n' || scanner.next === '\r')
        scanner.fail('this string is not closed on its line', start);
      if (scanner.take('\\')) this.#text.push(this.#escape());
      else this.#piece(QUOTED_TEXT);
    }
    return this.#finish();
  }

  heredoc(): Expression {
    const { scanner } = this;
    const start = scanner.offset;
    scanner.skip(/<<-?/y);
    const marker = scanner.identifier() ?? scanner.unexpected('the name that ends the heredoc');
    scanner.take('\r');
    while (scanner.take('\n')) {
      const lineStart = scanner.offset;
      if (scanner.match(HEREDOC_LINE)?.trim() === marker) {
        this.#isOpaque = true;
        return this.#finish();
      }
      scanner.offset = lineStart;
      while (scanner.next !== '' && scanner.next !== '\n') this.#piece(HEREDOC_TEXT);
    }
    return scanner.fail(`this heredoc is never closed by a line "${marker}"`, start);
  }

  /** All the rest of the text, as in a JSON string. */
  bare(): Expression {
    while (this.scanner.next !== '') this.#piece(BARE_TEXT);
    return this.#finish();
  }

  #piece(plainText: RegExp): void {
    const { scanner } = this;
    scanner.countTerm();
    const plain = scanner.match(plainText);
    if (plain !== undefined) this.#text.push(plain);
    else if (scanner.take('$${')) this.#text.push('${');
    else if (scanner.take('%%{')) this.#text.push('%{');
    else if (scanner.take('${')) this.#sequence(() => this.#interpolation());
    else if (scanner.take('%{')) this.#sequence(() => this.#directive());
    else if (scanner.next === '\r' && !scanner.at('\r\n')) scanner.unexpected('text or a new line');
    else this.#text.push(scanner.text.charAt(scanner.offset++));
  }

  #escape(): string {
    const { scanner } = this;
    scanner.countTerm();
    const unicode = scanner.match(UNICODE_ESCAPE);
    if (unicode) return String.fromCodePoint(Number.parseInt(unicode.slice(1), 16));
    const escaped = ESCAPES[scanner.next] ?? scanner.fail(`"\\${scanner.next}" is not an escape sequence`);
    scanner.offset++;
    return escaped;
  }

  #sequence(readInside: () => void): void {
    const { scanner } = this;
    scanner.countItem();
    const trimsBefore = scanner.take('~');
    scanner.skipSpace(true);
    readInside();
    scanner.skipSpace(true);
    if (scanner.take('~') || trimsBefore) this.#isOpaque = true;
    scanner.expect('}', 'to close the template sequence');
  }

  #interpolation(): void {
    this.#flushText();
    this.#parts.push(this.embedded.expression(true));
  }

  #directive(): void {
    const { scanner } = this;
    const open = this.#openDirectives;
    const start = scanner.offset;
    const keyword = scanner.identifier();
    this.#isOpaque = true;
    if (keyword === 'if' || keyword === 'for') {
      open.push(keyword);
      if (keyword === 'if') this.embedded.expression(true);
      else this.embedded.forHeader();
    } else if (keyword === 'else' ? open.at(-1) !== 'if' : keyword !== `end${open.pop()}`) {
      scanner.fail('expected "if", "for", or the "else" or end of an open directive', start);
    }
  }

  #flushText(): void {
    if (this.#text.length > 0) this.#parts.push({ kind: 'literal', value: this.#text.join('') });
    this.#text = [];
  }

  #finish(): Expression {
    const unclosed = this.#openDirectives.at(-1);
    if (unclosed) this.scanner.fail(`this template has no "end${unclosed}"`);
    if (this.#isOpaque) return OPAQUE;
    if (this.#parts.length === 0) return { kind: 'literal', value: this.#text.join('') };
    this.#flushText();
    return this.#parts.some((part) => part.kind === 'opaque') ? OPAQUE : { kind: 'template', parts: this.#parts };
  }
}
