import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import type { TSchema } from 'typebox';
import type { Engine, Request } from '../analysis/engine.ts';
import { Problem } from '../contract/common.ts';
import type { Input, Settings } from '../contract/input.ts';

/** What the routes stand on. */
export interface Services {
  readonly engine: Engine;
  /** Puts a saved workspace's input and settings in place of `{workspace}`. */
  expand<Body extends Settings & { input: Input }>(body: Body): Promise<Omit<Body, 'input'> & Request>;
}

export type Routes = FastifyPluginAsyncTypebox<{ services: Services }>;

export function responses<Reply extends TSchema>(reply: Reply) {
  return {
    200: reply,
    default: {
      description: 'A problem document (RFC 9457)',
      content: { 'application/problem+json': { schema: Problem } },
    },
  };
}
