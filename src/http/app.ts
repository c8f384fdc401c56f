import swagger from '@fastify/swagger';
import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import manifest from '../../package.json' with { type: 'json' };
import type { Services } from './api.ts';
import { useProblems } from './problems.ts';
import { analysisRoutes } from './routes/analyses.ts';
import { operationRoutes } from './routes/operations.ts';

const BODY_LIMIT = 32 * 2 ** 20;
const ROUTES = [operationRoutes, analysisRoutes];

export async function buildApp(services: Services, logger?: FastifyBaseLogger): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: logger,
    bodyLimit: BODY_LIMIT,
    // A request is taken as it was written, or refused: nothing is converted, and nothing dropped.
    ajv: { customOptions: { coerceTypes: false, removeAdditional: false } },
  });
  // Replies are built from the schemas' own types, and the native serialiser is faster on unions.
  app.setSerializerCompiler(() => JSON.stringify);
  useProblems(app);
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'tfresolve', description: manifest.description, version: manifest.version },
    },
  });
  for (const routes of ROUTES) await app.register(routes, { services });
  return app;
}
