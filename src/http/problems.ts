import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyInstance, FastifyReply, FastifySchemaValidationError } from 'fastify';
import type { Problem } from '../contract/common.ts';
import { problemOf } from '../render/problem.ts';
import { Refusal } from '../resolver/errors.ts';

const INPUT_FORMS =
  '"input" must be one of {files, path?}, {module, version?}, {git, ref?, path?}, {text} and {workspace}, with text for every value';

export function sendProblem(reply: FastifyReply, status: number, detail: string): FastifyReply {
  return send(reply, { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail });
}

function send(reply: FastifyReply, problem: Problem): FastifyReply {
  return reply.code(problem.status).type('application/problem+json').send(problem);
}

/** Makes every error a problem document, and keeps the details of a fault of ours in the log. */
export function useProblems(app: FastifyInstance): void {
  app.setSchemaErrorFormatter((errors, part) => new Error(describeViolation(errors, part)));
  app.setNotFoundHandler((request, reply) =>
    sendProblem(reply, 404, `There is no route ${request.method} ${request.url.split('?')[0]}.`),
  );
  app.setErrorHandler((error: FastifyError | Refusal, request, reply) => {
    if (error instanceof Refusal) return send(reply, problemOf(error));
    const status = error.statusCode ?? 500;
    if (status === 413)
      return sendProblem(
        reply,
        status,
        `The request is larger than ${request.routeOptions.bodyLimit} bytes, which is the limit.`,
      );
    if (status < 500) return sendProblem(reply, status, error.message);
    request.log.error({ err: error }, 'request failed');
    return sendProblem(
      reply,
      500,
      `Something went wrong in tfresolve. Its log has the cause, under request ${request.id}.`,
    );
  });
}

function describeViolation([first]: FastifySchemaValidationError[], part: string): string {
  if (!first || /^\/input(\/|$)/.test(first.instancePath)) return INPUT_FORMS;
  const { additionalProperty, allowedValues } = first.params as {
    additionalProperty?: string;
    allowedValues?: string[];
  };
  if (additionalProperty !== undefined) return `The ${part} has an unknown field, "${additionalProperty}".`;
  const subject = first.instancePath === '' ? `The ${part}` : `"${first.instancePath.slice(1)}"`;
  return `${subject} ${allowedValues ? `must be one of ${allowedValues.join(', ')}` : first.message}.`;
}
