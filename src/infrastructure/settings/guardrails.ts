import { setting } from './setting.js';
import * as type from './types.js';

export const GUARDRAIL_SETTINGS = {
  screeningThreads: setting(type.whole(2, 256), '4', 'Most threads that screen large requests'),
  screeningTimeout: setting(type.timeout(), '15s', 'Time for a request to be screened in a thread, waiting included'),
};
