import type { Scanner } from './scanner.ts';
import { type Attribute, type Document, type Expression, OPAQUE } from './syntax.ts';
import { type Embedded, TemplateReader } from './template.ts';

const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const LEGACY_INDEX = /\d+(?:[eE][+-]?\d+)?|\*/y;
const BINARY_OPERATOR = /==|!=|<=|>=|&&|\|\||[-+*/%<>]/y;
const FOR = /for(?=[\s#]|\/[/*])/y;
const IN = /in(?![\p{ID_Continue}-])/uy;
const IF = /if(?![\p{ID_Continue}-])/uy;
const PLAIN_STRING = /"[^"\\$%\r\n]*"/y;
const KEYWORDS = new Map<string, Expression>([
  ['true', { kind: 'literal', value: true }],
  ['false', { kind: 'literal', value: false }],
  ['null', { kind: 'literal', value: null }],
]);

/** Checks the whole grammar of expressions, and keeps only what `Expression` can hold. */
export class ExpressionParser implements Embedded {
  readonly outputReads: Document['outputReads'] = [];
  /** The offset just past the last operand, before any blanks and comments that follow it. */
  end = 0;

  constructor(private readonly scanner: Scanner) {}

  /** `acrossLines` is true inside brackets, where a line end does not end the expression. */
  expression(acrossLines: boolean): Expression {
    const { scanner } = this;
    scanner.enter();
    let value = this.#operand(acrossLines);
    while (scanner.skip(BINARY_OPERATOR)) {
      this.#operand(acrossLines);
      value = OPAQUE;
    }
    if (scanner.take('?')) {
      this.expression(acrossLines);
      scanner.expect(':', 'between the results of a condition');
      this.expression(acrossLines);
      value = OPAQUE;
    }
    scanner.leave();
    return value;
  }

  string(): Expression {
    const plain = this.scanner.match(PLAIN_STRING);
    return plain ? { kind: 'literal', value: plain.slice(1, -1) } : new TemplateReader(this.scanner, this).quoted();
  }

  forHeader(): void {
    const { scanner } = this;
    do this.#name('the name of a loop variable');
    while (scanner.take(','));
    if (!scanner.skip(IN)) scanner.unexpected('"in" after the loop variables');
    this.expression(true);
  }

  #name(wanted: string): string {
    const { scanner } = this;
    scanner.skipSpace(true);
    const name = scanner.identifier() ?? scanner.unexpected(wanted);
    scanner.skipSpace(true);
    return name;
  }

  #operand(acrossLines: boolean): Expression {
    const { scanner } = this;
    let isNegated = false;
    for (scanner.skipSpace(acrossLines); scanner.take('-') || scanner.take('!'); scanner.skipSpace(acrossLines)) {
      isNegated = true;
    }
    const start = scanner.offset;
    const value = this.#traversal(this.#term(acrossLines), start, acrossLines);
    return isNegated ? OPAQUE : value;
  }

  #term(acrossLines: boolean): Expression {
    const { scanner } = this;
    if (scanner.next === '"') return this.string();
    if (scanner.take('{')) return this.#object();
    if (scanner.take('[')) return this.#tuple();
    if (scanner.take('(')) return this.#enclosed(')');
    if (scanner.at('<<')) return new TemplateReader(scanner, this).heredoc();
    const name = scanner.identifier();
    if (name !== undefined) return this.#named(name, acrossLines);
    return { kind: 'literal', value: Number(scanner.match(NUMBER) ?? scanner.unexpected('a value')) };
  }

  #enclosed(closer: string): Expression {
    const value = this.expression(true);
    this.scanner.expect(closer, 'to close the bracket');
    return value;
  }

  #named(name: string, acrossLines: boolean): Expression {
    const { scanner } = this;
    const end = scanner.offset;
    scanner.skipSpace(acrossLines);
    if (scanner.next !== '(' && !scanner.at('::')) {
      scanner.offset = end;
      return KEYWORDS.get(name) ?? { kind: 'reference', path: [name] };
    }
    while (scanner.take('::')) this.#name('the name of a function');
    scanner.expect('(', 'after the name of a function');
    return this.#list(')');
  }

  #traversal(base: Expression, start: number, acrossLines: boolean): Expression {
    const { scanner } = this;
    const isModule = base.kind === 'reference' && base.path.length === 1 && base.path[0] === 'module';
    const attributes: string[] = [];
    let value = base;
    for (;;) {
      scanner.countTerm();
      this.end = scanner.offset;
      scanner.skipSpace(acrossLines);
      let step: string | undefined;
      if (scanner.take('[')) {
        step = this.#index();
      } else if (!scanner.at('...') && scanner.take('.')) {
        scanner.skipSpace(acrossLines);
        if (!scanner.skip(LEGACY_INDEX)) step = scanner.identifier() ?? scanner.unexpected('a name after the dot');
        if (isModule && step && attributes.length < 2) attributes.push(step);
      } else break;
      if (value.kind === 'reference' && step !== undefined) value.path.push(step);
      else value = OPAQUE;
    }
    const [call, output] = attributes;
    if (call && output) this.outputReads.push({ call, output, start });
    return value;
  }

  #index(): string | undefined {
    const { scanner } = this;
    scanner.skipSpace(true);
    if (scanner.skip(/\*\s*\]/y)) return undefined;
    const key = this.#enclosed(']');
    return key.kind === 'literal' && typeof key.value === 'string' ? key.value : undefined;
  }

  #tuple(): Expression {
    this.scanner.skipSpace(true);
    return this.scanner.skip(FOR) ? this.#forExpression(']') : this.#list(']');
  }

  #list(closer: ')' | ']'): Expression {
    const { scanner } = this;
    for (scanner.skipSpace(true); !scanner.take(closer); scanner.skipSpace(true)) {
      this.expression(true);
      if (closer === ')' && scanner.take('...')) scanner.skipSpace(true);
      if (scanner.next !== closer && !scanner.take(',')) scanner.unexpected(`"," or "${closer}"`);
    }
    return OPAQUE;
  }

  #object(): Expression {
    const { scanner } = this;
    scanner.skipSpace(true);
    if (scanner.skip(FOR)) return this.#forExpression('}');
    const items: Attribute[] = [];
    let hasComputedKey = false;
    for (; !scanner.take('}'); scanner.skipSpace(true)) {
      scanner.countItem();
      const name = this.#key();
      if (!scanner.take('=') && !scanner.take(':')) scanner.unexpected('"=" after the key');
      const item = this.attribute(name ?? '');
      if (name === undefined) hasComputedKey = true;
      else items.push(item);
      if (scanner.next !== '}' && !scanner.take(',') && !scanner.take('\n'))
        scanner.unexpected('",", "}" or a new line');
    }
    return hasComputedKey ? OPAQUE : { kind: 'object', items };
  }

  /** Reads the value that follows `name =`. */
  attribute(name: string): Attribute {
    this.scanner.skipSpace(false);
    const start = this.scanner.offset;
    const value = this.expression(false);
    return { name, value, start, end: this.end };
  }

  #key(): string | undefined {
    const isComputed = this.scanner.next === '(';
    const key = this.expression(false);
    if (key.kind === 'literal') return String(key.value);
    return key.kind === 'reference' && key.path.length === 1 && !isComputed ? key.path[0] : undefined;
  }

  #forExpression(closer: ']' | '}'): Expression {
    const { scanner } = this;
    this.forHeader();
    scanner.expect(':', 'after the collection');
    this.expression(true);
    if (closer === '}') {
      scanner.expect('=>', 'between key and value');
      this.expression(true);
      if (scanner.take('...')) scanner.skipSpace(true);
    }
    if (scanner.skip(IF)) this.expression(true);
    scanner.expect(closer, 'to close the "for" expression');
    return OPAQUE;
  }
}
