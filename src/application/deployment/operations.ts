export const deploymentUseCases = {};
