import { expect, test } from 'vitest';
import { routes } from '../../../src/application/api/routes.js';
import { BUILT_IN_ROLES } from '../../../src/domain/access/roles.js';

test('no permission of the Auditor role opens a route that changes anything', () => {
  const { permissions } = BUILT_IN_ROLES.find(({ name }) => name === 'Auditor');
  const opened = Object.values(routes).filter(({ needs }) => needs.some((each) => permissions.has(each)));
  expect(new Set(opened.map(({ method }) => method))).toEqual(new Set(['GET']));
});
