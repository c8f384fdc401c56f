import Type from 'typebox';
import type { Routes } from '../api.ts';

export const operationRoutes: Routes = async (app) => {
  app.get(
    '/healthz',
    {
      logLevel: 'warn',
      schema: {
        operationId: 'health',
        summary: 'Whether the process is alive',
        response: { 200: Type.Object({ status: Type.Literal('ok') }) },
      },
    },
    () => ({ status: 'ok' }) as const,
  );
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
};
