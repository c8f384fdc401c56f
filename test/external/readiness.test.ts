import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import t from 'tap';
import { environmentFor, registryFor, serviceFor } from '../support/product.ts';
import { freshStoreOptions } from '../support/store.ts';

t.test('readiness follows a PostgreSQL server that goes silent, drops its connections, and comes back', async (t) => {
  const url = new URL((await freshStoreOptions(t)).databaseUrl);
  const { hostname, port } = url;
  const clients = new Set();
  let isSilent = false;
  const relay = createServer((client) => {
    const server = connect(port, hostname);
    clients.add(client);
    client.on('data', (bytes) => isSilent || server.write(bytes)).on('close', () => server.destroy());
    for (const socket of [client, server]) socket.on('error', () => client.destroy());
    server.pipe(client);
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  t.teardown(() => relay.close());
  url.port = relay.address().port;

  const { call } = await serviceFor(t, environmentFor(t, await registryFor(t, {}), { DATABASE_URL: url.href }));
  const statusOf = async (path) => (await call('GET', path)).status;
  t.equal(await statusOf('/readyz'), 200);

  isSilent = true;
  t.same(await Promise.all(['/readyz', '/healthz'].map(statusOf)), [503, 200]);

  isSilent = false;
  for (const client of clients) client.destroy();
  // The pool may hand out each dead connection once.
  const statuses = [];
  while (statuses.length <= clients.size && !statuses.includes(200)) statuses.push(await statusOf('/readyz'));
  t.equal(statuses.at(-1), 200);
});
