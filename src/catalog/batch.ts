import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Gathers the items that are given for one group within a turn of the event loop, and runs them together.
 * Each caller gets the result of the whole batch.
 */
export function batched<Item, Result>(
  run: (group: string, items: Item[]) => Promise<Result>,
): (group: string, item: Item) => Promise<Result> {
  const open = new Map<string, { items: Set<Item>; result: Promise<Result> }>();
  return (group, item) => {
    let batch = open.get(group);
    if (!batch) {
      const items = new Set<Item>();
      const result = nextTurn().then(() => {
        open.delete(group);
        return run(group, [...items]);
      });
      batch = { items, result };
      open.set(group, batch);
    }
    batch.items.add(item);
    return batch.result;
  };
}

/** Gives a function under which calls with one key share a single run, for as long as it lasts. */
export function merged<Result>(): (key: string, run: () => Promise<Result>) => Promise<Result> {
  const running = new Map<string, Promise<Result>>();
  return (key, run) => {
    const result = running.get(key) ?? run().finally(() => running.delete(key));
    running.set(key, result);
    return result;
  };
}
