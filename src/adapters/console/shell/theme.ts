import { oneOf } from '../../../domain/codec.js';
import { Stored } from '../api/stored.js';

/** Without one, the system's is followed. */
const theme = new Stored('localStorage', 'theme', oneOf(['light', 'dark']));

export function applyTheme(): void {
  const apply = () => (document.documentElement.dataset.theme = theme.get() ?? 'system');
  apply();
  theme.subscribe(apply);
}

export function toggleTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (theme.get() ?? system) === 'dark' ? 'light' : 'dark';
  theme.set(next === system ? undefined : next);
}
