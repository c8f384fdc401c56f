/** The part of yauzl that is used here. */
declare module 'yauzl' {
  import type { EventEmitter } from 'node:events';
  import type { Readable } from 'node:stream';

  type Callback<T> = (error: Error | null, value: T) => void;

  export interface Entry {
    fileName: string;
    uncompressedSize: number;
  }

  export interface ZipFile extends EventEmitter {
    entryCount: number;
    openReadStream(entry: Entry, callback: Callback<Readable>): void;
  }

  export function fromBuffer(bytes: Buffer, options: object, callback: Callback<ZipFile>): void;
}
