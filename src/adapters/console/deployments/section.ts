import type { Section } from '../shell/section.js';
import { DeploymentPage } from './deployment-page.js';
import { DeploymentsPage } from './deployments-page.js';

export const section: Section = {
  label: 'Deployed agents',
  icon: 'deployment',
  group: 'Agents',
  order: 2,
  path: 'deployments',
  isShown: ({ may }) => may('listDeployments'),
  pages: { '': DeploymentsPage, '/:deploymentId': DeploymentPage },
};
