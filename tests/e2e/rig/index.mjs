// Everything that scenarios use.
export * from "./crew.mjs";
export { freePort } from "./http.mjs";
export { answerNewest, echo } from "./model/server.mjs";
export * from "./scripts.mjs";
export { GUEST, GUIDE_SCOPES, OWNER, TEAM, visibleText } from "./slack/basics.mjs";
export { addCanvas, addFile } from "./slack/files.mjs";
export { click, slashCommand } from "./slack/interactions.mjs";
export { forever, Gate, sleep, until } from "./wait.mjs";
