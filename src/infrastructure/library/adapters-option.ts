import { Option } from 'commander';

/** Not a setting, since an embedder passes the adapters themselves. */
export const adaptersOption = (): Option =>
  new Option('--adapters <module>', 'File of a module whose adapters replace the built-in ones').env(
    'GATEHOUSE_ADAPTERS',
  );
