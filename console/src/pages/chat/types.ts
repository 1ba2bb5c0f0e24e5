export interface Conversation {
  id: string;
  name: string;
  /** Set for a local channel, where one can write: the agent whose desk it is. */
  agent: string;
}

export interface ThreadSummary {
  sequence: number;
  id: string;
  at: string;
  title: string;
  replies: number;
}

export interface Message {
  sequence: number;
  id: string;
  at: string;
  author: "person" | "bot" | "agent" | "daemon";
  agent: string;
  name: string;
  text: string;
  buttons: { label: string; command: string; style: number }[];
}

export interface Step {
  id: string;
  /** The sequence of the message that it follows. */
  after: number;
  agent: string;
  /** What the model wrote before the call. */
  remark: string;
  tool: string;
  arguments: string;
  state: "running" | "done" | "failed" | "stopped" | "waiting" | "denied" | "expired" | "withdrawn" | "closed";
  result: string;
}

/** A turn that is running or waiting to. */
export interface OpenTurn {
  id: number;
  agent: string;
  pause: { id: string; reason: string } | null;
}

export interface Thread {
  messages: Message[];
  steps: Step[];
  /** The sequence of the last message that lacks some of its steps. */
  stepsCutAfter: number | null;
  turns: OpenTurn[];
  hasEarlier: boolean;
  hasLater: boolean;
}
