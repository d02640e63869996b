export type ConversationFailure =
  | { readonly type: 'DeploymentNotFound' }
  | { readonly type: 'ModelKeyWouldMove'; readonly destination: string }
  | { readonly type: 'ConsentMissing' }
  | { readonly type: 'ConversationBusy' }
  | { readonly type: 'TaskNotCancelable' }
  | { readonly type: 'UnsupportedOperation'; readonly problem: string }
  | { readonly type: 'ExtendedCardNotConfigured' }
  | { readonly type: 'ContentTypeNotSupported' }
  | { readonly type: 'DiskNearlyFull' };
