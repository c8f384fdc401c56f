/** Times are milliseconds since 1970. */
interface CacheTable {
  key: string;
  /** JSON. */
  value: string;
  size: number;
  stored_at: number;
  used_at: number;
}

/** The tables as the newest migration leaves them. */
export interface Schema {
  migrations: { number: number };
  cache: CacheTable;
}
