// The yardstick for load: a fastify route that parses the request and serialises a fixed reply.
import Fastify from 'fastify';

const reply = JSON.parse(process.env.REPLY);
await Fastify()
  .get('/healthz', () => ({}))
  .post('/v1/explain', () => reply)
  .listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
