export interface Task {
  id: number;
  tid: string;
  session: string;
  agent: string;
  type: "Q" | "A" | "P" | "S";
  state: string;
  parent: number | null;
  title: string;
  owes: string;
  objective: string;
  doneWhen: string;
  risks: string;
  nextAction: string;
  rollback: string;
  note: string;
  deadline: string | null;
  updatedAt: string;
  channel: string;
  thread: string;
}

export const taskTypes = { Q: "Question", A: "Artifact", P: "Project", S: "System" } as const;

// The board's entities have OpenMOSS's field names.

export interface MainTask {
  id: string;
  name: string;
  description: string;
  type: string;
  status: string;
  round: number;
  schedule: string;
  folder: string;
  updated_utc: string;
  /** Why it has no plan, or nothing left to do. */
  trouble: string;
}

export const stateOf = ({ status, trouble }: MainTask) => (trouble ? "stalled" : status);

export interface SubTask {
  id: string;
  task_id: string;
  name: string;
  description: string;
  deliverable: string;
  acceptance: string;
  status: string;
  priority: string;
  assigned_agent: string | null;
  rework_count: number;
  note: string;
  folder: string;
  updated_at: string;
  after: { id: string; name: string; status: string }[];
}

export const isFinished = (status: string) => ["closed", "done", "completed", "archived", "cancelled"].includes(status);
