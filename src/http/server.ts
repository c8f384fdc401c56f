import type { FastifyInstance } from 'fastify';
import { pino } from 'pino';
import { Engine } from '../analysis/engine.ts';
import { openLive } from '../analysis/environment.ts';
import type { Environment } from '../remote/network.ts';
import { Workspaces } from '../workspaces/workspaces.ts';
import type { Services } from './api.ts';
import { addRoutes, createApp } from './app.ts';
import { readSettings } from './settings.ts';

/** The whole service, not yet listening. @throws {SettingError | StoreError} */
export async function createService(env: Environment): Promise<FastifyInstance> {
  const settings = readSettings(env);
  const log = pino({ level: settings.logLevel });
  const app = createApp(log);
  const { store, crawler, close } = await openLive(env, { allowedHosts: settings.allowedHosts });
  // These hooks run last to first, so whatever is added below stops before the store closes.
  app.addHook('onClose', close);

  try {
    const engine = new Engine(crawler, settings.timeLimitMs);
    const workspaceUrl = (id: string) =>
      settings.publicUrl && `${settings.publicUrl}/workspaces/${encodeURIComponent(id)}`;
    const workspaces = new Workspaces(store, engine, crawler.http);
    const services: Services = {
      env,
      settings,
      log,
      store,
      crawler,
      engine,
      workspaceUrl,
      workspaces,
      expand: (body) => workspaces.expand(body),
    };
    await addRoutes(app, services);
    return app;
  } catch (error) {
    await app.close();
    throw error;
  }
}

export async function serve(env: Environment): Promise<void> {
  const { host, port } = readSettings(env);
  const app = await createService(env);
  await app.listen({ host, port });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void app.close());
}
