import { Status } from '../ui/badge.js';

export function AgentState({ isActive = true, needsReentry }: { isActive?: boolean; needsReentry?: boolean }) {
  if (!isActive) return <Status>Inactive</Status>;
  return needsReentry ? <Status tone="bad">Secret lost</Status> : <Status tone="good">Active</Status>;
}
