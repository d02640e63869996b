import type { Command } from 'commander';
import type { CommandGroup } from '../command-group.js';

export const guardrailCommands = (agent: CommandGroup): Command[] => [];
