import type { Section } from '../shell/section.js';
import { TracePage } from './trace-page.js';
import { TracesPage } from './traces-page.js';

export const section: Section = {
  label: 'Traces',
  icon: 'chart',
  group: 'Observe',
  order: 1,
  path: 'traces',
  isShown: ({ holds }) => holds('Traces.View'),
  pages: { '': TracesPage, '/:traceId': TracePage },
};
