const rule = (name, from, to) => ({ name, severity: 'error', from, to });
const packages = (...names) => `^node_modules/(${names.join('|')})/`;
const CONSOLE = '^src/adapters/console/';

module.exports = {
  forbidden: [
    rule(
      'domain-is-pure',
      { path: '^src/domain/' },
      {
        pathNot: [
          '^src/domain/',
          packages('fp-ts', 'io-ts', 'ipaddr.js', 're2js', 'libphonenumber-js'),
          '^(node:)?buffer$',
        ],
      },
    ),
    rule(
      'application-points-inward',
      { path: '^src/application/' },
      { pathNot: ['^src/(domain|application)/', packages('fp-ts', 'io-ts', 'lru-cache'), '^(node:)?(crypto|util)$'] },
    ),
    rule(
      'api-is-free-of-node',
      { path: '^src/application/api/' },
      { pathNot: ['^src/(domain|application/api)/', packages('fp-ts', 'io-ts')] },
    ),
    rule('adapters-point-inward', { path: '^src/adapters/' }, { path: '^src/infrastructure/' }),
    rule(
      'adapters-stand-alone',
      { path: '^src/adapters/([^/]+)/' },
      { path: '^src/adapters/', pathNot: '^src/adapters/$1/' },
    ),
    rule('only-infrastructure-knows-inversify', { pathNot: '^src/infrastructure/' }, { path: packages('inversify') }),
    rule(
      'console-knows-only-the-api',
      { path: CONSOLE },
      { pathNot: [CONSOLE, '^src/(domain|application/api)/', '^node_modules/'] },
    ),
    // The console's packages are bundled into it.
    rule('no-development-packages', { path: '^src/', pathNot: CONSOLE }, { dependencyTypes: ['npm-dev'] }),
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
