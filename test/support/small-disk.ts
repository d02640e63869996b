import { execFileSync, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';

/** Tried in a namespace that ends with the command, so it leaves nothing mounted. */
export const canMount = spawnSync('unshare', ['--mount', 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()]).status === 0;

/** Puts a file system of this size on an empty directory, and returns what removes it. */
export function mountSmallDisk(directory, mebibytes) {
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${mebibytes}m,mode=700`, 'tmpfs', directory]);
  return () => void execFileSync('umount', ['--lazy', directory]);
}

export const resizeDisk = (directory, mebibytes) =>
  execFileSync('mount', ['-o', `remount,size=${mebibytes}m`, directory]);
