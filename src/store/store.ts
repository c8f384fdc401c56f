import { join } from 'node:path';
import { Kysely } from 'kysely';
import { type Dialect, migrate } from './migrate.ts';
import type { Schema } from './schema.ts';

export interface StoreOptions {
  dataDirectory: string;
  /** PostgreSQL, in place of a SQLite file in the data directory. */
  databaseUrl?: string | undefined;
}

export interface Store {
  db: Kysely<Schema>;
  dialect: Dialect;
  close(): Promise<void>;
}

export class StoreError extends Error {}

/** Opens the database and brings its schema up to date. @throws {StoreError} */
export async function openStore({ dataDirectory, databaseUrl }: StoreOptions): Promise<Store> {
  const file = join(dataDirectory, 'tfresolve.db');
  const dialect = databaseUrl ? 'postgres' : 'sqlite';
  let db: Kysely<Schema> | undefined;
  try {
    db = new Kysely<Schema>({
      dialect: databaseUrl
        ? (await import('./postgres.ts')).postgresDialect(databaseUrl)
        : await (await import('./sqlite.ts')).sqliteDialect(file),
    });
    await migrate(db, dialect);
    return { db, dialect, close: db.destroy.bind(db) };
  } catch (cause) {
    await db?.destroy();
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new StoreError(`cannot open ${databaseUrl ? 'the PostgreSQL database' : file}: ${message || code}`);
  }
}
