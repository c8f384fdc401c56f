import { pino } from 'pino';
import { Engine } from '../analysis/engine.ts';
import { openLive, setting, wholeNumber } from '../analysis/environment.ts';
import { PUBLIC_HOSTS } from '../remote/hosts.ts';
import type { Environment } from '../remote/network.ts';
import { Refusal } from '../resolver/errors.ts';
import type { Services } from './api.ts';
import { buildApp } from './app.ts';

const TIME_LIMIT_MS = 120_000;

export async function createService(env: Environment) {
  const allowedHosts =
    setting(env, 'TFRESOLVE_ALLOWED_HOSTS', (text) => text.split(',').map((host) => host.trim())) ?? PUBLIC_HOSTS;
  const live = await openLive(env, { allowedHosts });
  const services: Services = {
    engine: new Engine(live.crawler, TIME_LIMIT_MS),
    async expand({ input, ...rest }) {
      if ('workspace' in input) throw new Refusal('not-found', `There is no workspace "${input.workspace}".`);
      return { ...rest, input };
    },
  };
  const app = await buildApp(services, pino({ level: env.LOG_LEVEL ?? 'info' }));
  app.addHook('onClose', () => live.close());
  return app;
}

export async function serve(env: Environment): Promise<void> {
  const app = await createService(env);
  await app.listen({ host: env.HOST ?? '127.0.0.1', port: setting(env, 'PORT', wholeNumber) ?? 8080 });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void app.close());
}
