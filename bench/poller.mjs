// Asks for one URL again and again until it is told to stop, and then posts the longest wait. On a thread of its own,
// so that what it takes to send the heavy requests does not count as the service's delay.
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';

async function timed() {
  const started = performance.now();
  const response = await fetch(workerData.url, workerData.options);
  await response.arrayBuffer();
  return response.ok ? performance.now() - started : Number.POSITIVE_INFINITY;
}

let isDone = false;
parentPort.once('message', () => {
  isDone = true;
});
await timed();
parentPort.postMessage('ready');
let longest = 0;
for (; !isDone; await sleep(5)) longest = Math.max(longest, await timed());
parentPort.postMessage(Math.round(longest));
