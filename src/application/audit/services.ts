export interface AuditServices {}
