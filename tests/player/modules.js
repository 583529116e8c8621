// The player has no package.json to tell Node that its files are ES modules, so this hook does.
export const load = (url, context, nextLoad) =>
  nextLoad(url, url.includes("/explorer/player/") ? { ...context, format: "module" } : context);
