import type { JobSettings } from './job-settings.ts';
import type { DirectInput } from './subject.ts';

/** The start of a job that is about some configuration. */
export interface InputRequest extends JobSettings {
  readonly input: DirectInput;
  /** The input comes from a workspace, and not from the caller. */
  readonly isSaved?: boolean;
}
