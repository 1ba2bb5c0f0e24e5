// What every page may need to know: who is in the crew, and how the gateway is doing.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export interface Agent {
  id: string;
  name: string;
  role: string;
  channel: string;
  model: string;
  workspace: string;
  fallbacks: string[];
  delegatesTo: string[];
  bindings: string[];
  level: number;
  onHost: boolean;
  modelTrouble: string;
}

export interface Turn {
  agent: string;
  session: string;
  since: string;
  channel: string;
  thread: string;
}

export interface Status {
  storeTrouble: string;
  configTrouble: string[];
  accounts: { id: string; state: string; cause: string }[];
  agentsWithoutModel: { id: string; cause: string }[];
  turns: Turn[];
  pausedTurns: Turn[];
  /** The gateway's date, by which usage is counted. */
  today: string;
  inbox: { count: number };
  outbox: { count: number };
}

/** The user id of whoever writes in the local chat. */
export const localOwner = "OWNER";

export const Crew = createContext<{ agents: Agent[]; status?: Status }>({ agents: [] });
export const useCrew = () => useContext(Crew);

export function useAgentName(id: string): string {
  return useCrew().agents.find((agent) => agent.id === id)?.name ?? id;
}
