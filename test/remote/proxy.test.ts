import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import t from 'tap';
import { marked, readMarks, startCrawler } from '../support/crawler.ts';

const files = { 'main.tf': marked('x') };
const contents = {
  archives: { 'example.com/m.zip': files },
  repositories: { 'example.com/repo': { tags: { v1: files } } },
};

/** Takes every request to the test registry, whatever host it names. */
async function startProxy(t, registry) {
  const { port } = new URL(registry.url);
  const seen = [];
  const note = ({ url, headers }) => seen.push(`${atob(headers['proxy-authorization']?.slice(6) ?? '')} ${url}`);
  const server = createServer((incoming, response) => {
    note(incoming);
    const { pathname, search } = new URL(incoming.url);
    const options = {
      host: '127.0.0.1',
      port,
      path: pathname + search,
      method: incoming.method,
      headers: incoming.headers,
    };
    incoming.pipe(request(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
  });
  server.on('connect', (incoming, socket) => {
    note(incoming);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return { seen, address: `127.0.0.1:${server.address().port}` };
}

t.test('requests and git go through the proxy', async (t) => {
  const { registry, restart } = await startCrawler(t, contents);
  const { seen, address } = await startProxy(t, registry);
  // A loopback address that is not exempt from the proxy, and where nothing listens.
  const host = `127.0.0.2:${new URL(registry.url).port}`;
  const mirrors = [{ origin: 'https://example.com/', mirror: `http://${host}/example.com/` }];
  const catalog = (await restart({ mirrors, env: { http_proxy: `me:pw@${address}` } })).catalog();
  t.same(await readMarks(catalog, { kind: 'http', url: 'https://example.com/m.zip' }), ['x']);
  t.match(seen.splice(0), [new RegExp(`^me:pw .*${host}`)]);
  t.same(await readMarks(catalog, { kind: 'git', url: 'https://example.com/repo', ref: 'v1' }), ['x']);
  t.match(seen.at(-1), `${host}/example.com/repo/git-upload-pack`);
});

t.test('requests to this machine go direct', async (t) => {
  const { registry, restart } = await startCrawler(t, contents);
  const { seen, address } = await startProxy(t, registry);
  const catalog = (await restart({ env: { HTTP_PROXY: address } })).catalog();
  t.same(await readMarks(catalog, { kind: 'http', url: 'https://example.com/m.zip' }), ['x']);
  t.same(seen, []);
});
