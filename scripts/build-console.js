// Bundles the console into dist/console, with a compressed copy of each file that the gateway sends as it is.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { build } from 'vite';

const outDir = fileURLToPath(new URL('../dist/console', import.meta.url));
const assetsDir = 'console_';

// Under a test runner, Vite would otherwise bundle React's development build.
process.env.NODE_ENV = 'production';

await build({
  configFile: false,
  root: fileURLToPath(new URL('../src/adapters/console', import.meta.url)),
  base: './',
  logLevel: 'warn',
  plugins: [react()],
  build: {
    outDir,
    assetsDir,
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    target: ['chrome126', 'firefox126', 'safari18'],
    modulePreload: { polyfill: false },
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    rolldownOptions: {
      // Warnings fail the build. Among them is an import from Node by the API's codecs, which would fail only in the browser.
      onLog(level, { code, message }) {
        // "use client" in a library is for server rendering.
        if (level === 'warn' && code !== 'MODULE_LEVEL_DIRECTIVE') throw new Error(message);
      },
    },
  },
});

for (const name of readdirSync(join(outDir, assetsDir))) {
  const path = join(outDir, assetsDir, name);
  const bytes = readFileSync(path);
  writeFileSync(`${path}.br`, brotliCompressSync(bytes));
  writeFileSync(`${path}.gz`, gzipSync(bytes));
}
