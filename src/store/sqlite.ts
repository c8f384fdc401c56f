import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CompiledQuery, type DatabaseConnection, type Dialect, SqliteDialect, SqliteDriver } from 'kysely';
import Database from 'libsql';

const LOCK_WAIT_MS = 15_000;

/** For each file, the end of the queue of this process's connections to it. */
const queues = new Map<string, Promise<void>>();

class FileDriver extends SqliteDriver {
  #leaveQueue = () => {};

  constructor(
    database: Database.Database,
    private readonly file: string,
  ) {
    super({ database });
  }

  /** Waiting for SQLite's lock blocks the thread, so its holder must never be another store in the same process. */
  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    const ahead = queues.get(this.file);
    queues.set(
      this.file,
      new Promise((resolve) => {
        this.#leaveQueue = resolve;
      }),
    );
    await ahead;
    return connection;
  }

  override async releaseConnection(): Promise<void> {
    this.#leaveQueue();
    await super.releaseConnection();
  }

  /** A transaction that reads first cannot wait for the write lock later, so each takes it at the start. */
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

export async function sqliteDialect(file: string): Promise<Dialect> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = new Database(file);
  // With a write-ahead log, `normal` loses nothing when a process dies, and stays intact when the machine does.
  database.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma foreign_keys = on`);
  await useWriteAheadLog(database);
  database.exec('pragma synchronous = normal');
  return Object.assign(new SqliteDialect({ database }), { createDriver: () => new FileDriver(database, file) });
}

/** When two processes switch a new file at once, SQLite fails one of them without waiting. */
async function useWriteAheadLog(database: Database.Database): Promise<void> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      database.exec('pragma journal_mode = wal');
      return;
    } catch (error) {
      if (!(error as { code?: string }).code?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      await sleep(10);
    }
  }
}
