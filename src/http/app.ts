import swagger from '@fastify/swagger';
import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import manifest from '../../package.json' with { type: 'json' };
import type { Routes, Services } from './api.ts';
import { useProblems } from './problems.ts';
import { analysisRoutes } from './routes/analyses.ts';
import { fleetRoutes } from './routes/fleet.ts';
import { operationRoutes } from './routes/operations.ts';
import { workspaceRoutes } from './routes/workspaces.ts';

const ROUTES: readonly Routes[] = [
  // A route under /v1 needs a token and is rate-limited. Any other must hold no data, or guard itself.
  operationRoutes,
  analysisRoutes,
  workspaceRoutes,
  fleetRoutes,
];

const BODY_LIMIT = 32 * 2 ** 20;

/** An app with no routes yet. */
export function createApp(log: FastifyBaseLogger): FastifyInstance {
  const app = Fastify({
    loggerInstance: log,
    bodyLimit: BODY_LIMIT,
    // A request is taken as it was written, or refused: nothing is converted, and nothing dropped.
    ajv: { customOptions: { coerceTypes: false, removeAdditional: false } },
  });
  // Replies are built from the schemas' own types, and the native serialiser is faster on unions.
  app.setSerializerCompiler(() => JSON.stringify);
  useProblems(app);
  return app;
}

export async function addRoutes(app: FastifyInstance, services: Services): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'tfresolve', description: manifest.description, version: manifest.version },
    },
  });
  for (const routes of ROUTES) await app.register(routes, { services });
}
