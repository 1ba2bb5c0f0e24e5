PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE schema_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL);
INSERT INTO schema_versions VALUES('chat',1);
INSERT INTO schema_versions VALUES('queue.inbox',1);
INSERT INTO schema_versions VALUES('queue.outbox',1);
INSERT INTO schema_versions VALUES('queue.timers',1);
INSERT INTO schema_versions VALUES('intake',1);
INSERT INTO schema_versions VALUES('agent',1);
INSERT INTO schema_versions VALUES('agent.usage',1);
INSERT INTO schema_versions VALUES('agent.imported',1);
INSERT INTO schema_versions VALUES('app.import',1);
INSERT INTO schema_versions VALUES('tools.ladder',1);
INSERT INTO schema_versions VALUES('tools.messaging',1);
INSERT INTO schema_versions VALUES('crew.tasks',1);
INSERT INTO schema_versions VALUES('crew.discussions',1);
INSERT INTO schema_versions VALUES('crew.knowledge',1);
INSERT INTO schema_versions VALUES('crew.reviews',1);
INSERT INTO schema_versions VALUES('crew.jobs',1);
INSERT INTO schema_versions VALUES('board.records',1);
INSERT INTO schema_versions VALUES('web.calls',1);
INSERT INTO schema_versions VALUES('web.context',1);
INSERT INTO schema_versions VALUES('tools.memory',1);
INSERT INTO schema_versions VALUES('tools.mcp',1);
INSERT INTO schema_versions VALUES('tools.askers',1);
INSERT INTO schema_versions VALUES('web.console',1);
CREATE TABLE messages (
      sequence INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, id TEXT NOT NULL, root TEXT NOT NULL,
      at INTEGER NOT NULL, author INTEGER NOT NULL, hidden INTEGER NOT NULL, addressed TEXT NOT NULL,
      account TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL, sender TEXT NOT NULL,
      sender_name TEXT NOT NULL, buttons TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (id, conversation));
INSERT INTO messages VALUES(1,'C0RIGCTO1','1799083066.788000','1799083066.788000',1799083066788,0,0,'','','','','U0OWNER01','','','request-question-1');
INSERT INTO messages VALUES(2,'C0RIGBLD1','1799083066.802000','1799083066.802000',1799083066802,0,0,'','','','','U0OWNER01','u0owner01','','request-card-2');
INSERT INTO messages VALUES(3,'C0RIGBLD1','1799083066.831000','1799083066.802000',1799083066832,3,1,'','default','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.802000','U0BOT0001','','[{"command":"/approve 1","label":"Approve","style":1},{"command":"/deny 1","label":"Deny","style":2}]',replace('<@U0OWNER01> **builder** asks to run a command on the host, outside the sandbox (request 1):\n```\ncd {{HOME}}/.openclaw/workspace-builder\necho 2 >>ran; echo result-$((2)).\n```\nIts reason: `It needs the host`\nAn owner can reply `approve` or `deny` within 24 hours.','\n',char(10)));
INSERT INTO messages VALUES(4,'C0RIGHQ01','1799083066.832000','1799083066.832000',1799083066832,0,0,'','','','','U0OWNER01','u0owner01','','request-delegation-3');
INSERT INTO messages VALUES(5,'C0RIGCTO1','1799083066.849000','1799083066.849000',1799083066850,2,0,'','default','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000','U0BOT0001','','',replace('A2A cos→cto | Step 3 | TID:20270104-1217-006b\n**Objective:** share-delegation-3\n**Done when:** It works','\n',char(10)));
INSERT INTO messages VALUES(6,'C0RIGHQ01','1799083066.854000','1799083066.832000',1799083066858,2,0,'','default','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000','U0BOT0001','','','wip-3.');
INSERT INTO messages VALUES(7,'C0RIGBLD1','1799083066.855000','1799083066.855000',1799083066855,0,0,'','','','','U0OWNER01','u0owner01','','request-subagent-4');
INSERT INTO messages VALUES(8,'C0RIGBLD1','1799083066.871000','1799083066.871000',1799083066873,2,0,'','default','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','U0BOT0001','','',replace('A2A cto→builder | Step 3 | TID:20270104-1217-cb3a\n**Objective:** share-delegation-3\n**Done when:** It works','\n',char(10)));
INSERT INTO messages VALUES(9,'C0RIGCTO1','1799083066.884000','1799083066.849000',1799083066885,2,0,'','default','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','U0BOT0001','','','wip-3.');
INSERT INTO messages VALUES(10,'C0RIGBLD1','1799083066.886000','1799083066.855000',1799083066891,2,0,'','default','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000','U0BOT0001','','','wip-4.');
INSERT INTO messages VALUES(11,'C0RIGCTO1','1799083066.890000','1799083066.890000',1799083066890,0,0,'','','','','U0OWNER01','u0owner01','','request-handoff-5');
INSERT INTO messages VALUES(12,'C0RIGCTO1','1799083066.898000','1799083066.890000',1799083066899,2,0,'','default','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000','U0BOT0001','','','wip-5.');
INSERT INTO messages VALUES(13,'C0RIGPLN1','1799083066.898001','1799083066.898001',1799083066898,0,0,'','','','','U0OWNER01','u0owner01','','request-board-6');
INSERT INTO messages VALUES(14,'C0RIGPLN1','1799083066.911000','1799083066.911000',1799083066914,2,0,'','default','planner','','U0BOT0001','','',replace('Board task `f923db`: **share-board-6**\n','\n',char(10)));
INSERT INTO messages VALUES(15,'C0RIGPLN1','1799083066.916000','1799083066.898001',1799083066919,2,0,'','default','planner','agent:planner:slack:channel:c0rigpln1:thread:1799083066.898001','U0BOT0001','','','wip-6.');
INSERT INTO messages VALUES(16,'C0RIGCTO1','1799083066.917000','1799083066.917000',1799083066917,0,0,'','','','','U0OWNER01','u0owner01','','request-job-7');
INSERT INTO messages VALUES(17,'C0RIGCTO1','1799083066.926000','1799083066.917000',1799083066927,2,0,'','default','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.917000','U0BOT0001','','','wip-7.');
CREATE TABLE inbox (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL, origin INTEGER NOT NULL,
      sender TEXT NOT NULL, hops INTEGER NOT NULL, purpose TEXT NOT NULL, added_at INTEGER NOT NULL,
      heard INTEGER NOT NULL, taken INTEGER NOT NULL DEFAULT 0, steps INTEGER NOT NULL DEFAULT 0,
      recoveries INTEGER NOT NULL DEFAULT 0, ending INTEGER NOT NULL DEFAULT 0, started_at INTEGER,
      finished_at INTEGER, reply TEXT, details TEXT NOT NULL, text TEXT NOT NULL);
INSERT INTO inbox VALUES(1,'message:1799083066.788000:C0RIGCTO1:cto','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.788000','default','C0RIGCTO1','1799083066.788000',0,'U0OWNER01',0,'',1799083066788,1,0,0,0,1,1799083066789,1799083066797,'turn:1799083066788:1','{"home":true,"message":"1799083066.788000","name":"cto","owner":true}','request-question-1');
INSERT INTO inbox VALUES(2,'message:1799083066.802000:C0RIGBLD1:builder','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.802000','default','C0RIGBLD1','1799083066.802000',0,'U0OWNER01',0,'',1799083066803,2,1,1,0,3,1799083066803,1799083066827,'','{"home":true,"message":"1799083066.802000","name":"build","owner":true,"senderName":"u0owner01"}','request-card-2');
INSERT INTO inbox VALUES(3,'message:1799083066.832000:C0RIGHQ01:cos','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000','default','C0RIGHQ01','1799083066.832000',0,'U0OWNER01',0,'',1799083066834,4,1,1,0,1,1799083066836,1799083066847,'turn:1799083066834:3','{"home":true,"message":"1799083066.832000","name":"hq","owner":true,"senderName":"u0owner01"}','request-delegation-3');
INSERT INTO inbox VALUES(4,'message:1799083066.849000:C0RIGCTO1:cto','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','default','C0RIGCTO1','1799083066.849000',2,'cos',1,'',1799083066850,5,1,1,0,1,1799083066857,1799083066874,'turn:1799083066850:4','{"home":true,"message":"1799083066.849000","name":"cto"}',replace('A2A cos→cto | Step 3 | TID:20270104-1217-006b\n**Objective:** share-delegation-3\n**Done when:** It works','\n',char(10)));
INSERT INTO inbox VALUES(5,'message:1799083066.855000:C0RIGBLD1:builder','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000','default','C0RIGBLD1','1799083066.855000',0,'U0OWNER01',0,'',1799083066858,7,1,1,0,1,1799083066862,1799083066885,'turn:1799083066858:5','{"home":true,"message":"1799083066.855000","name":"build","owner":true,"senderName":"u0owner01"}','request-subagent-4');
INSERT INTO inbox VALUES(6,'agent:builder:subagent:26deae2df602','builder','agent:builder:subagent:26deae2df602','default','C0RIGBLD1','1799083066.855000',4,'builder',1,'subagent',1799083066870,7,0,0,0,0,NULL,NULL,NULL,'{"name":"build","quiet":true,"timeout":172800000}',replace('[You are a sub-agent. Do this task alone. Your final reply is your report to the agent that sent it.]\nshare-subagent-4','\n',char(10)));
INSERT INTO inbox VALUES(7,'message:1799083066.871000:C0RIGBLD1:builder','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.871000','default','C0RIGBLD1','1799083066.871000',2,'cto',2,'',1799083066873,8,0,0,0,0,NULL,NULL,NULL,'{"home":true,"message":"1799083066.871000","name":"build"}',replace('A2A cto→builder | Step 3 | TID:20270104-1217-cb3a\n**Objective:** share-delegation-3\n**Done when:** It works','\n',char(10)));
INSERT INTO inbox VALUES(8,'message:1799083066.890000:C0RIGCTO1:cto','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000','default','C0RIGCTO1','1799083066.890000',0,'U0OWNER01',0,'',1799083066891,11,1,1,0,1,1799083066892,1799083066897,'turn:1799083066891:8','{"home":true,"message":"1799083066.890000","name":"cto","owner":true,"senderName":"u0owner01"}','request-handoff-5');
INSERT INTO inbox VALUES(9,'turn:1799083066891:8:2','builder','agent:builder:slack:channel:c0rigbld1','default','C0RIGBLD1','',2,'cto',1,'handoff',1799083066894,11,0,0,0,0,NULL,NULL,NULL,'{"data":"{\"from\":\"agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000\",\"round\":0}","home":true}',replace('[Inter-session message from agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000. Your reply reaches it by itself.]\nshare-handoff-5','\n',char(10)));
INSERT INTO inbox VALUES(10,'message:1799083066.898001:C0RIGPLN1:planner','planner','agent:planner:slack:channel:c0rigpln1:thread:1799083066.898001','default','C0RIGPLN1','1799083066.898001',0,'U0OWNER01',0,'',1799083066899,13,1,1,0,1,1799083066902,1799083066910,'turn:1799083066899:10','{"home":true,"message":"1799083066.898001","name":"planning","owner":true,"senderName":"u0owner01"}','request-board-6');
INSERT INTO inbox VALUES(11,'agent:maker:board:b8f5b9f61666aa4d','maker','agent:maker:board:b8f5b9f61666aa4d','default','C0RIGPLN1','1799083066.911000',4,'',1,'board',1799083066914,14,0,0,0,0,NULL,NULL,NULL,'{"fresh":true,"quiet":true}','Do this sub-task. End with the board tool''s `submit`, or its `give_up` if you cannot.');
INSERT INTO inbox VALUES(12,'message:1799083066.917000:C0RIGCTO1:cto','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.917000','default','C0RIGCTO1','1799083066.917000',0,'U0OWNER01',0,'',1799083066919,16,1,1,0,1,1799083066921,1799083066924,'turn:1799083066919:12','{"home":true,"message":"1799083066.917000","name":"cto","owner":true,"senderName":"u0owner01"}','request-job-7');
CREATE TABLE outbox (
      id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, account TEXT NOT NULL,
      conversation TEXT NOT NULL, thread TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL,
      notice INTEGER NOT NULL, hands_over INTEGER NOT NULL, hops INTEGER NOT NULL, added_at INTEGER NOT NULL,
      delivery INTEGER NOT NULL DEFAULT 0, settled_at INTEGER, message TEXT, error TEXT,
      parts_sent INTEGER NOT NULL DEFAULT 0, replaces TEXT NOT NULL, draft TEXT NOT NULL, draft_since INTEGER,
      file_root TEXT NOT NULL, file TEXT NOT NULL, buttons TEXT NOT NULL, text TEXT NOT NULL, parts TEXT);
INSERT INTO outbox VALUES(1,'turn:1799083066788:1','default','C0RIGCTO1','1799083066.788000','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.788000',0,1,1,1799083066797,0,NULL,'1799083066.801000',NULL,3,'','',NULL,'','','',replace('The first part.\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nans-1.','\n',char(10)),'{"parts":["The first part.\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on","and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on","and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on","and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on\n\nans-1."]}');
INSERT INTO outbox VALUES(2,'approval-card:1','default','C0RIGBLD1','1799083066.802000','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.802000',1,1,0,1799083066827,1,1799083066832,'1799083066.831000','',0,'','',NULL,'','','[{"command":"/approve 1","label":"Approve","style":1},{"command":"/deny 1","label":"Deny","style":2}]',replace('<@U0OWNER01> **builder** asks to run a command on the host, outside the sandbox (request 1):\n```\ncd {{HOME}}/.openclaw/workspace-builder\necho 2 >>ran; echo result-$((2)).\n```\nIts reason: `It needs the host`\nAn owner can reply `approve` or `deny` within 24 hours.','\n',char(10)),NULL);
INSERT INTO outbox VALUES(3,'delegation:2:anchor','default','C0RIGCTO1','','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000',0,0,1,1799083066838,1,1799083066850,'1799083066.849000','',0,'','',NULL,'','','',replace('A2A cos→cto | Step 3 | TID:20270104-1217-006b\n**Objective:** share-delegation-3\n**Done when:** It works','\n',char(10)),NULL);
INSERT INTO outbox VALUES(4,'turn:1799083066834:3','default','C0RIGHQ01','1799083066.832000','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000',0,1,1,1799083066847,1,1799083066858,'1799083066.854000','',0,'','',NULL,'','','','wip-3.',NULL);
INSERT INTO outbox VALUES(5,'delegation:3:anchor','default','C0RIGBLD1','','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000',0,0,2,1799083066866,1,1799083066873,'1799083066.871000','',0,'','',NULL,'','','',replace('A2A cto→builder | Step 3 | TID:20270104-1217-cb3a\n**Objective:** share-delegation-3\n**Done when:** It works','\n',char(10)),NULL);
INSERT INTO outbox VALUES(6,'turn:1799083066850:4','default','C0RIGCTO1','1799083066.849000','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000',0,1,2,1799083066874,1,1799083066885,'1799083066.884000','',0,'','',NULL,'','','','wip-3.',NULL);
INSERT INTO outbox VALUES(7,'turn:1799083066858:5','default','C0RIGBLD1','1799083066.855000','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000',0,1,1,1799083066885,1,1799083066891,'1799083066.886000','',0,'','',NULL,'','','','wip-4.',NULL);
INSERT INTO outbox VALUES(8,'turn:1799083066891:8','default','C0RIGCTO1','1799083066.890000','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000',0,1,1,1799083066897,1,1799083066899,'1799083066.898000','',0,'','',NULL,'','','','wip-5.',NULL);
INSERT INTO outbox VALUES(9,'board-task:f923dbe5-99de-46e8-bb03-027d43216082','default','C0RIGPLN1','','planner','',0,0,0,1799083066905,1,1799083066914,'1799083066.911000','',0,'','',NULL,'','','',replace('Board task `f923db`: **share-board-6**\n','\n',char(10)),NULL);
INSERT INTO outbox VALUES(10,'turn:1799083066899:10','default','C0RIGPLN1','1799083066.898001','planner','agent:planner:slack:channel:c0rigpln1:thread:1799083066.898001',0,1,1,1799083066910,1,1799083066919,'1799083066.916000','',0,'','',NULL,'','','','wip-6.',NULL);
INSERT INTO outbox VALUES(11,'turn:1799083066919:12','default','C0RIGCTO1','1799083066.917000','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.917000',0,1,1,1799083066924,1,1799083066927,'1799083066.926000','',0,'','',NULL,'','','','wip-7.',NULL);
CREATE TABLE renames (former TEXT PRIMARY KEY, account TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE store_id(id);
INSERT INTO store_id VALUES('7b7866a5');
CREATE TABLE timers (
      kind TEXT NOT NULL, key TEXT NOT NULL, due INTEGER NOT NULL, data TEXT NOT NULL, deadline INTEGER NOT NULL,
      PRIMARY KEY (kind, key)) WITHOUT ROWID;
INSERT INTO timers VALUES('approval','1',1799169466827,'',1);
INSERT INTO timers VALUES('board.patrol','a0a33ae7-31c4-4151-a277-cb07379c9ce9',1799086666914,'3600000',1);
INSERT INTO timers VALUES('cron.slot','e85b355c99',1799083166923,'',0);
INSERT INTO timers VALUES('prune','',1799169466776,'',0);
INSERT INTO timers VALUES('task.deadline','2',1799169466838,'',0);
INSERT INTO timers VALUES('task.deadline','3',1799169466866,'',0);
INSERT INTO timers VALUES('task.reminder','2',1799083666874,'',1);
INSERT INTO timers VALUES('task.reminder','3',1799083666873,'',1);
CREATE TABLE decisions (
      id INTEGER PRIMARY KEY, account TEXT NOT NULL, conversation TEXT NOT NULL, message TEXT NOT NULL,
      sender TEXT NOT NULL, sent_at INTEGER NOT NULL, decided_at INTEGER NOT NULL, caught_up INTEGER NOT NULL,
      reason TEXT NOT NULL, detail TEXT NOT NULL, rule TEXT NOT NULL, binding TEXT NOT NULL, agent TEXT NOT NULL,
      session TEXT NOT NULL, UNIQUE (message, conversation, account));
INSERT INTO decisions VALUES(1,'default','C0RIGCTO1','1799083066.788000','U0OWNER01',1799083066788,1799083066788,0,'no_mention_needed','','openclaw.json:160: channels.slack.channels.C0RIGCTO1.requireMention','openclaw.json:89: bindings[1]','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.788000');
INSERT INTO decisions VALUES(2,'default','C0RIGBLD1','1799083066.802000','U0OWNER01',1799083066802,1799083066803,0,'no_mention_needed','','openclaw.json:164: channels.slack.channels.C0RIGBLD1.requireMention','openclaw.json:99: bindings[2]','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.802000');
INSERT INTO decisions VALUES(3,'default','C0RIGHQ01','1799083066.832000','U0OWNER01',1799083066832,1799083066834,0,'no_mention_needed','','openclaw.json:156: channels.slack.channels.C0RIGHQ01.requireMention','openclaw.json:79: bindings[0]','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000');
INSERT INTO decisions VALUES(4,'default','C0RIGBLD1','1799083066.855000','U0OWNER01',1799083066855,1799083066858,0,'no_mention_needed','','openclaw.json:164: channels.slack.channels.C0RIGBLD1.requireMention','openclaw.json:99: bindings[2]','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000');
INSERT INTO decisions VALUES(5,'default','C0RIGCTO1','1799083066.890000','U0OWNER01',1799083066890,1799083066891,0,'no_mention_needed','','openclaw.json:160: channels.slack.channels.C0RIGCTO1.requireMention','openclaw.json:89: bindings[1]','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000');
INSERT INTO decisions VALUES(6,'default','C0RIGPLN1','1799083066.898001','U0OWNER01',1799083066898,1799083066899,0,'no_mention_needed','','openclaw.json:176: channels.slack.channels.C0RIGPLN1.requireMention','openclaw.json:129: bindings[5]','planner','agent:planner:slack:channel:c0rigpln1:thread:1799083066.898001');
INSERT INTO decisions VALUES(7,'default','C0RIGCTO1','1799083066.917000','U0OWNER01',1799083066917,1799083066919,0,'no_mention_needed','','openclaw.json:160: channels.slack.channels.C0RIGCTO1.requireMention','openclaw.json:89: bindings[1]','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.917000');
CREATE TABLE conversations (id TEXT PRIMARY KEY, name TEXT NOT NULL, kind INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO conversations VALUES('C0RIGBLD1','build',0);
INSERT INTO conversations VALUES('C0RIGCTO1','cto',0);
INSERT INTO conversations VALUES('C0RIGHQ01','hq',0);
INSERT INTO conversations VALUES('C0RIGPLN1','planning',0);
CREATE TABLE pairings (
      account TEXT NOT NULL, user TEXT NOT NULL, code TEXT NOT NULL, asked_at INTEGER NOT NULL,
      PRIMARY KEY (account, user)) WITHOUT ROWID;
CREATE TABLE listeners (
      account TEXT PRIMARY KEY, user_id TEXT NOT NULL, bot_id TEXT NOT NULL, first_at INTEGER NOT NULL,
      heard_until INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO listeners VALUES('default','U0BOT0001','B0RIG0001',1799083066775,1799083066788);
CREATE TABLE held (
      account TEXT NOT NULL, conversation TEXT NOT NULL, root TEXT NOT NULL, id TEXT NOT NULL, message TEXT NOT NULL,
      PRIMARY KEY (account, conversation, root, id)) WITHOUT ROWID;
CREATE TABLE sessions (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, account TEXT NOT NULL,
      conversation TEXT NOT NULL, thread TEXT NOT NULL, conversation_name TEXT NOT NULL,
      conversation_kind INTEGER NOT NULL, at_home INTEGER NOT NULL, model TEXT NOT NULL DEFAULT '',
      created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, turns INTEGER NOT NULL,
      context_tokens INTEGER NOT NULL, context_from INTEGER NOT NULL, replay_from INTEGER NOT NULL,
      media_from INTEGER NOT NULL, heard INTEGER NOT NULL, shelved_from INTEGER, summary TEXT NOT NULL,
      shelved_summary TEXT NOT NULL);
INSERT INTO sessions VALUES(1,'agent:cto:slack:channel:c0rigcto1:thread:1799083066.788000','cto','default','C0RIGCTO1','1799083066.788000','cto',0,1,'',1799083066797,1799083066797,1,2214,0,0,0,1,NULL,'','');
INSERT INTO sessions VALUES(2,'agent:builder:slack:channel:c0rigbld1:thread:1799083066.802000','builder','default','C0RIGBLD1','1799083066.802000','build',0,1,'',1799083066807,1799083066827,1,2218,0,0,0,2,NULL,'','');
INSERT INTO sessions VALUES(3,'agent:cos:slack:channel:c0righq01:thread:1799083066.832000','cos','default','C0RIGHQ01','1799083066.832000','hq',0,1,'',1799083066837,1799083066847,1,2320,0,0,0,4,NULL,'','');
INSERT INTO sessions VALUES(4,'agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','cto','default','C0RIGCTO1','1799083066.849000','cto',0,1,'',1799083066863,1799083066874,1,2238,0,0,0,5,NULL,'','');
INSERT INTO sessions VALUES(5,'agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000','builder','default','C0RIGBLD1','1799083066.855000','build',0,1,'',1799083066867,1799083066885,1,2324,0,0,0,7,NULL,'','');
INSERT INTO sessions VALUES(6,'agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000','cto','default','C0RIGCTO1','1799083066.890000','cto',0,1,'',1799083066893,1799083066897,1,2324,0,0,0,11,NULL,'','');
INSERT INTO sessions VALUES(7,'agent:planner:slack:channel:c0rigpln1:thread:1799083066.898001','planner','default','C0RIGPLN1','1799083066.898001','planning',0,1,'',1799083066904,1799083066910,1,3056,0,0,0,13,NULL,'','');
INSERT INTO sessions VALUES(8,'agent:cto:slack:channel:c0rigcto1:thread:1799083066.917000','cto','default','C0RIGCTO1','1799083066.917000','cto',0,1,'',1799083066922,1799083066924,1,2347,0,0,0,16,NULL,'','');
CREATE TABLE transcript (
      session INTEGER NOT NULL, position INTEGER NOT NULL, at INTEGER NOT NULL, role INTEGER NOT NULL,
      shown_bytes INTEGER, text TEXT NOT NULL, details TEXT NOT NULL, PRIMARY KEY (session, position));
INSERT INTO transcript VALUES(1,0,1799083066793,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #cto, channel: C0RIGCTO1 thread_ts: 1799083066.788000 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.788000]: request-question-1','\n',char(10)),'');
INSERT INTO transcript VALUES(1,1,1799083066797,1,NULL,replace('The first part.\n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nand so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on and so on \n\nans-1.','\n',char(10)),'');
INSERT INTO transcript VALUES(2,0,1799083066804,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #build, channel: C0RIGBLD1 thread_ts: 1799083066.802000 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.802000]: request-card-2','\n',char(10)),'');
INSERT INTO transcript VALUES(2,1,1799083066807,1,NULL,'','{"calls":[{"arguments":"{\"command\":\"echo 2 >>ran; echo result-$((2)).\",\"elevated\":true,\"reason\":\"It needs the host\"}","id":"call_rig_2_0","name":"exec"}]}');
INSERT INTO transcript VALUES(2,2,1799083066827,2,NULL,'Waiting for approval (request 1). Do not repeat the call: you will be told the outcome.','{"callId":"call_rig_2_0"}');
INSERT INTO transcript VALUES(3,0,1799083066836,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #hq, channel: C0RIGHQ01 thread_ts: 1799083066.832000 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.832000]: request-delegation-3','\n',char(10)),'');
INSERT INTO transcript VALUES(3,1,1799083066837,1,NULL,'','{"calls":[{"arguments":"{\"to\":\"cto\",\"title\":\"Step 3\",\"objective\":\"share-delegation-3\",\"doneWhen\":\"It works\"}","id":"call_rig_3_0","name":"delegate"}]}');
INSERT INTO transcript VALUES(3,2,1799083066837,2,NULL,'Queued for cto as TID:20270104-1217-006b. You will be woken with the outcome, so end your turn when you have nothing else to do.','{"callId":"call_rig_3_0"}');
INSERT INTO transcript VALUES(3,3,1799083066847,1,NULL,'wip-3.','');
INSERT INTO transcript VALUES(4,0,1799083066857,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #cto, channel: C0RIGCTO1 thread_ts: 1799083066.849000 | to you, <@U0BOT0001>]\nagent cos (<@U0BOT0001>) [message id: 1799083066.849000]: A2A cos→cto | Step 3 | TID:20270104-1217-006b\n**Objective:** share-delegation-3\n**Done when:** It works\n\n[Your A task, TID:20270104-1217-006b, needs a closeout to close. Your closeout, a question or a `Status:` line reaches your delegator by itself.]','\n',char(10)),'');
INSERT INTO transcript VALUES(4,1,1799083066863,1,NULL,'','{"calls":[{"arguments":"{\"to\":\"builder\",\"title\":\"Step 3\",\"objective\":\"share-delegation-3\",\"doneWhen\":\"It works\"}","id":"call_rig_5_0","name":"delegate"}]}');
INSERT INTO transcript VALUES(4,2,1799083066866,2,NULL,'Queued for builder as TID:20270104-1217-cb3a. You will be woken with the outcome, so end your turn when you have nothing else to do.','{"callId":"call_rig_5_0"}');
INSERT INTO transcript VALUES(5,0,1799083066862,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #build, channel: C0RIGBLD1 thread_ts: 1799083066.855000 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.855000]: request-subagent-4','\n',char(10)),'');
INSERT INTO transcript VALUES(5,1,1799083066866,1,NULL,'','{"calls":[{"arguments":"{\"task\":\"share-subagent-4\"}","id":"call_rig_6_0","name":"sessions_spawn"}]}');
INSERT INTO transcript VALUES(5,2,1799083066870,2,NULL,'{"childSessionKey":"agent:builder:subagent:26deae2df602","note":"Its result will wake you. Do not poll; end your turn when you have nothing else to do.","status":"accepted"}','{"callId":"call_rig_6_0"}');
INSERT INTO transcript VALUES(4,3,1799083066873,1,NULL,'wip-3.','');
INSERT INTO transcript VALUES(5,3,1799083066882,1,NULL,'wip-4.','');
INSERT INTO transcript VALUES(6,0,1799083066892,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #cto, channel: C0RIGCTO1 thread_ts: 1799083066.890000 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.890000]: request-handoff-5','\n',char(10)),'');
INSERT INTO transcript VALUES(6,1,1799083066893,1,NULL,'','{"calls":[{"arguments":"{\"sessionKey\":\"agent:builder:slack:channel:C0RIGBLD1\",\"message\":\"share-handoff-5\"}","id":"call_rig_9_0","name":"sessions_send"}]}');
INSERT INTO transcript VALUES(6,2,1799083066894,2,NULL,'{"note":"Its answer or failure will wake you; do not poll or resend.","sessionKey":"agent:builder:slack:channel:c0rigbld1","status":"queued"}','{"callId":"call_rig_9_0"}');
INSERT INTO transcript VALUES(6,3,1799083066897,1,NULL,'wip-5.','');
INSERT INTO transcript VALUES(7,0,1799083066902,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #planning, channel: C0RIGPLN1 thread_ts: 1799083066.898001 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.898001]: request-board-6','\n',char(10)),'');
INSERT INTO transcript VALUES(7,1,1799083066904,1,NULL,'','{"calls":[{"arguments":"{\"action\":\"plan\",\"name\":\"share-board-6\",\"sub_tasks\":[{\"name\":\"share-board-6 draft\",\"deliverable\":\"A note\",\"acceptance\":\"It exists\"},{\"name\":\"share-board-6 edit\",\"deliverable\":\"A note\",\"acceptance\":\"It exists\",\"after\":[\"share-board-6 draft\"]}]}","id":"call_rig_11_0","name":"board"}]}');
INSERT INTO transcript VALUES(7,2,1799083066905,2,NULL,replace('f923db "share-board-6" is active.\n- a0a33a "share-board-6 draft"\n- e5972c "share-board-6 edit"','\n',char(10)),'{"callId":"call_rig_11_0"}');
INSERT INTO transcript VALUES(7,3,1799083066910,1,NULL,'wip-6.','');
INSERT INTO transcript VALUES(8,0,1799083066921,0,NULL,replace('[Mon 2027-01-04 12:17 -05 | #cto, channel: C0RIGCTO1 thread_ts: 1799083066.917000 | to you, <@U0BOT0001>]\nu0owner01 (<@U0OWNER01>) [message id: 1799083066.917000]: request-job-7','\n',char(10)),'');
INSERT INTO transcript VALUES(8,1,1799083066922,1,NULL,'','{"calls":[{"arguments":"{\"action\":\"add\",\"job\":{\"schedule\":{\"kind\":\"at\",\"at\":\"100s\"},\"payload\":{\"kind\":\"agentTurn\",\"message\":\"share-job-7\"}}}","id":"call_rig_13_0","name":"cron"}]}');
INSERT INTO transcript VALUES(8,2,1799083066923,2,NULL,'{"id":"e85b355c99","message":"share-job-7","name":"share-job-7","nextRun":"2027-01-04T17:19:26Z","postsTo":"C0RIGCTO1","schedule":"at 2027-01-04T17:19:26Z","state":"active"}','{"callId":"call_rig_13_0"}');
INSERT INTO transcript VALUES(8,3,1799083066924,1,NULL,'wip-7.','');
CREATE TABLE model_calls (
      id INTEGER PRIMARY KEY, at INTEGER NOT NULL, session INTEGER NOT NULL, agent TEXT NOT NULL, model TEXT NOT NULL,
      took INTEGER NOT NULL, input INTEGER NOT NULL, output INTEGER NOT NULL, cache_read INTEGER NOT NULL,
      cache_write INTEGER NOT NULL, cost REAL, attended INTEGER NOT NULL);
INSERT INTO model_calls VALUES(1,1799083066797,1,'cto','rig/main',5,2206,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(2,1799083066807,2,'builder','rig/main',4,2210,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(3,1799083066837,3,'cos','rig/main',2,2206,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(4,1799083066847,3,'cos','rig/main',1,2312,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(5,1799083066863,4,'cto','rig/main',5,2122,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(6,1799083066866,5,'builder','rig/main',4,2211,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(7,1799083066873,4,'cto','rig/main',3,2230,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(8,1799083066882,5,'builder','rig/main',10,2316,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(9,1799083066893,6,'cto','rig/main',1,2205,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(10,1799083066897,6,'cto','rig/main',1,2316,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(11,1799083066904,7,'planner','rig/main',2,2903,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(12,1799083066910,7,'planner','rig/main',1,3048,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(13,1799083066922,8,'cto','rig/main',1,2204,8,0,0,NULL,1);
INSERT INTO model_calls VALUES(14,1799083066924,8,'cto','rig/main',0,2339,8,0,0,NULL,1);
CREATE TABLE usage_by_day (day TEXT, agent TEXT, attended INTEGER, calls INTEGER, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost REAL, unattended INTEGER, PRIMARY KEY (day, agent, attended)) WITHOUT ROWID;
INSERT INTO usage_by_day VALUES('2027-01-04','builder',1,3,6737,24,0,0,NULL,0);
INSERT INTO usage_by_day VALUES('2027-01-04','cos',1,2,4518,16,0,0,NULL,0);
INSERT INTO usage_by_day VALUES('2027-01-04','cto',1,7,15622,56,0,0,NULL,0);
INSERT INTO usage_by_day VALUES('2027-01-04','planner',1,2,5951,16,0,0,NULL,0);
CREATE TABLE usage_by_session (session INTEGER PRIMARY KEY, calls INTEGER, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost REAL, unattended INTEGER);
INSERT INTO usage_by_session VALUES(1,1,2206,8,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(2,1,2210,8,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(3,2,4518,16,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(4,2,4352,16,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(5,2,4527,16,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(6,2,4521,16,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(7,2,5951,16,0,0,NULL,0);
INSERT INTO usage_by_session VALUES(8,2,4543,16,0,0,NULL,0);
CREATE TABLE sponsors (session TEXT PRIMARY KEY, by_person INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO sponsors VALUES('agent:builder:slack:channel:c0rigbld1',1);
INSERT INTO sponsors VALUES('agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000',1);
INSERT INTO sponsors VALUES('agent:builder:slack:channel:c0rigbld1:thread:1799083066.871000',1);
INSERT INTO sponsors VALUES('agent:builder:subagent:26deae2df602',1);
INSERT INTO sponsors VALUES('agent:cos:slack:channel:c0righq01:thread:1799083066.832000',1);
INSERT INTO sponsors VALUES('agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000',1);
INSERT INTO sponsors VALUES('agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000',1);
CREATE TABLE imported_sessions (session INTEGER PRIMARY KEY, lines INTEGER NOT NULL, heard_until INTEGER NOT NULL);
CREATE TABLE imported (kind INTEGER, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;
CREATE TABLE approvals(
      id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, asked_at INTEGER NOT NULL,
      stage INTEGER NOT NULL DEFAULT 0,
      agent TEXT NOT NULL, session TEXT NOT NULL, wake TEXT NOT NULL,
      tool TEXT NOT NULL, arguments TEXT NOT NULL, summary TEXT NOT NULL, action TEXT NOT NULL, reason TEXT NOT NULL,
      always_kind TEXT NOT NULL, always_subject TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL,
      origin_account TEXT NOT NULL, origin_conversation TEXT NOT NULL, origin_thread TEXT NOT NULL,
      decided_by TEXT NOT NULL DEFAULT '', result TEXT NOT NULL DEFAULT '');
INSERT INTO approvals VALUES(1,'turn:1799083066803:2:2',1799083066827,0,'builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.802000','message:1799083066.802000:C0RIGBLD1:builder','exec','{"command":"echo 2 >>ran; echo result-$((2)).","elevated":true,"reason":"It needs the host"}','run a command on the host, outside the sandbox',replace('cd {{HOME}}/.openclaw/workspace-builder\necho 2 >>ran; echo result-$((2)).','\n',char(10)),'It needs the host','','','default','C0RIGBLD1','1799083066.802000','default','C0RIGBLD1','1799083066.802000','','');
CREATE TABLE grants(
      id INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, session TEXT NOT NULL, folder TEXT NOT NULL,
      granted_by TEXT NOT NULL, at INTEGER NOT NULL, UNIQUE(session, agent, folder));
CREATE TABLE standing_rules(
      agent TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, granted_by TEXT NOT NULL,
      revoked INTEGER NOT NULL, PRIMARY KEY(agent, kind, subject)) WITHOUT ROWID;
CREATE TABLE lineage(
      session TEXT PRIMARY KEY, parent TEXT NOT NULL, agent TEXT NOT NULL,
      account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO lineage VALUES('agent:builder:slack:channel:c0rigbld1:thread:1799083066.871000','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','cto','default','C0RIGCTO1','1799083066.849000');
INSERT INTO lineage VALUES('agent:builder:subagent:26deae2df602','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000','builder','default','C0RIGBLD1','1799083066.855000');
INSERT INTO lineage VALUES('agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','agent:cos:slack:channel:c0righq01:thread:1799083066.832000','cos','default','C0RIGHQ01','1799083066.832000');
CREATE TABLE audit(
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, agent TEXT NOT NULL,
      session TEXT NOT NULL, level INTEGER NOT NULL, tool TEXT NOT NULL, detail TEXT NOT NULL,
      authority TEXT NOT NULL);
CREATE TABLE sent_in_turn (turn TEXT NOT NULL, letter TEXT NOT NULL, PRIMARY KEY (turn, letter)) WITHOUT ROWID;
CREATE TABLE session_links (target TEXT NOT NULL, sender TEXT NOT NULL, PRIMARY KEY (target, sender)) WITHOUT ROWID;
INSERT INTO session_links VALUES('agent:builder:slack:channel:c0rigbld1','agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000');
INSERT INTO session_links VALUES('agent:builder:slack:channel:c0rigbld1:thread:1799083066.871000','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000');
INSERT INTO session_links VALUES('agent:builder:subagent:26deae2df602','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000');
INSERT INTO session_links VALUES('agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','agent:cos:slack:channel:c0righq01:thread:1799083066.832000');
CREATE TABLE handoffs (
      key TEXT PRIMARY KEY, target TEXT NOT NULL, round INTEGER NOT NULL, begun INTEGER NOT NULL DEFAULT 0,
      sender TEXT NOT NULL, way_back TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO handoffs VALUES('turn:1799083066891:8:2','agent:builder:slack:channel:c0rigbld1',0,0,'agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000','{"account":"default","agent":"cto","conversation":"C0RIGCTO1","name":"cto","quiet":false,"session":"agent:cto:slack:channel:c0rigcto1:thread:1799083066.890000","thread":"1799083066.890000"}');
CREATE TABLE subagents (
      session TEXT NOT NULL UNIQUE, parent TEXT NOT NULL, state INTEGER NOT NULL, agent TEXT NOT NULL,
      label TEXT NOT NULL, model TEXT NOT NULL, timeout INTEGER, hops INTEGER NOT NULL, way_back TEXT NOT NULL,
      packet TEXT NOT NULL);
INSERT INTO subagents VALUES('agent:builder:subagent:26deae2df602','agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000',1,'builder','share-subagent-4','',172800000,1,'{"account":"default","agent":"builder","conversation":"C0RIGBLD1","name":"build","quiet":false,"session":"agent:builder:slack:channel:c0rigbld1:thread:1799083066.855000","thread":"1799083066.855000"}','');
CREATE TABLE crew_tasks (
      id INTEGER PRIMARY KEY, tid TEXT NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, type INTEGER NOT NULL, state INTEGER NOT NULL, title TEXT,
      objective TEXT, done_when TEXT, risks TEXT, next_action TEXT, rollback TEXT,
      parent INTEGER NOT NULL, depth INTEGER, deadline INTEGER, checkpoint INTEGER, closeout INTEGER, approved INTEGER,
      awaiting INTEGER, reminders INTEGER, turns INTEGER, working_since INTEGER, note TEXT,
      created_at INTEGER, updated_at INTEGER);
INSERT INTO crew_tasks VALUES(1,'20270104-1217-9d38','cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000','default','C0RIGHQ01','1799083066.832000',0,0,'request-delegation-3','','','','','',0,0,NULL,0,0,0,0,0,1,1799083066838,'',1799083066838,1799083066847);
INSERT INTO crew_tasks VALUES(2,'20270104-1217-006b','cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','default','C0RIGCTO1','1799083066.849000',1,0,'Step 3','share-delegation-3','It works','','','',1,1,1799169466838,0,0,0,0,0,1,1799083066838,'',1799083066838,1799083066874);
INSERT INTO crew_tasks VALUES(3,'20270104-1217-cb3a','builder','agent:builder:slack:channel:c0rigbld1:thread:1799083066.871000','default','C0RIGBLD1','1799083066.871000',1,0,'Step 3','share-delegation-3','It works','','','',2,2,1799169466866,0,0,0,0,0,0,1799083066866,'',1799083066866,1799083066873);
INSERT INTO crew_tasks VALUES(4,'20270104-1217-f923db','planner','board-task:f923dbe5-99de-46e8-bb03-027d43216082','default','C0RIGPLN1','1799083066.911000',2,0,'share-board-6','share-board-6','Every sub-task on the board is approved.','','crewd board show f923db','',0,0,NULL,0,0,0,0,0,0,1799083066905,'',1799083066905,1799083066914);
CREATE TABLE crew_entries (
      id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, task INTEGER NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, at INTEGER, type INTEGER, title TEXT NOT NULL, tid TEXT, text TEXT,
      turn TEXT, posted_account TEXT, posted_conversation TEXT, posted_thread TEXT, figure INTEGER, sections TEXT);
CREATE TABLE crew_delegations (
      task INTEGER PRIMARY KEY, agent TEXT NOT NULL, session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, reported INTEGER NOT NULL, cause TEXT,
      unreported TEXT, told INTEGER);
INSERT INTO crew_delegations VALUES(2,'cos','agent:cos:slack:channel:c0righq01:thread:1799083066.832000','default','C0RIGHQ01','1799083066.832000',0,'message:1799083066.832000:C0RIGHQ01:cos','',0);
INSERT INTO crew_delegations VALUES(3,'cto','agent:cto:slack:channel:c0rigcto1:thread:1799083066.849000','default','C0RIGCTO1','1799083066.849000',0,'message:1799083066.849000:C0RIGCTO1:cto','',0);
CREATE TABLE crew_discussions (
      id INTEGER PRIMARY KEY, account TEXT NOT NULL, conversation TEXT NOT NULL, thread TEXT NOT NULL,
      orchestrator TEXT NOT NULL, session TEXT NOT NULL, person TEXT, topic TEXT, spec TEXT, lists TEXT,
      state INTEGER NOT NULL, halt INTEGER, round INTEGER, max_rounds INTEGER, allowance INTEGER,
      met INTEGER, idle_rounds INTEGER, judged_round INTEGER, close TEXT, consensus TEXT, actions TEXT,
      started_at INTEGER, updated_at INTEGER);
CREATE TABLE crew_cues (post TEXT, agent TEXT, discussion INTEGER NOT NULL, PRIMARY KEY (post, agent)) WITHOUT ROWID;
CREATE TABLE crew_lessons (
      id INTEGER PRIMARY KEY, path TEXT NOT NULL, fingerprint INTEGER NOT NULL, agent TEXT NOT NULL, shared INTEGER,
      kind INTEGER NOT NULL, text TEXT NOT NULL, scope TEXT, counter_example TEXT, exception TEXT, source TEXT);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','crew_lesson_words','crew_lesson_words',0,'CREATE VIRTUAL TABLE crew_lesson_words USING fts5(words, tokenize = ''porter unicode61'', columnsize = 0)');
CREATE TABLE IF NOT EXISTS 'crew_lesson_words_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO crew_lesson_words_data VALUES(1,X'');
INSERT INTO crew_lesson_words_data VALUES(10,X'00000000000000');
CREATE TABLE IF NOT EXISTS 'crew_lesson_words_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS 'crew_lesson_words_content'(id INTEGER PRIMARY KEY, c0);
CREATE TABLE IF NOT EXISTS 'crew_lesson_words_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO crew_lesson_words_config VALUES('version',4);
CREATE TABLE crew_lesson_files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE crew_distilling (
      closeout INTEGER PRIMARY KEY, signal INTEGER NOT NULL, stage INTEGER NOT NULL,
      account TEXT, conversation TEXT, thread TEXT);
CREATE TABLE crew_changes (
      id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, agent TEXT NOT NULL, session TEXT NOT NULL, turn TEXT,
      root TEXT NOT NULL, file TEXT NOT NULL, reason TEXT, state INTEGER NOT NULL, review INTEGER NOT NULL, note TEXT,
      undone_at INTEGER, old_content TEXT, new_content TEXT);
CREATE TABLE crew_reviews (
      id INTEGER PRIMARY KEY, asked_at INTEGER, author TEXT NOT NULL, author_session TEXT NOT NULL,
      account TEXT, conversation TEXT, thread TEXT, task INTEGER NOT NULL, title TEXT,
      reviewer TEXT, reviewer_session TEXT, card_account TEXT, card_conversation TEXT, card_thread TEXT,
      reminders INTEGER, decided_at INTEGER, verdict INTEGER NOT NULL,
      consistency TEXT, impact TEXT, rollback TEXT, cost TEXT, security TEXT, notes TEXT, request TEXT);
CREATE TABLE crew_watches (
      session TEXT PRIMARY KEY, agent TEXT NOT NULL, calls INTEGER NOT NULL, lingers INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE crew_known_files (root TEXT, file TEXT, content TEXT NOT NULL, PRIMARY KEY (root, file));
INSERT INTO crew_known_files VALUES('{{HOME}}/.openclaw/workspace-builder','AGENTS.md',replace('# Workflow\nFollow workflow-of-builder.\n','\n',char(10)));
INSERT INTO crew_known_files VALUES('{{HOME}}/.openclaw/workspace-builder','IDENTITY.md',replace('# Identity\n- Name: builder\n','\n',char(10)));
INSERT INTO crew_known_files VALUES('{{HOME}}/.openclaw/workspace-builder','SOUL.md',replace('# Soul\nYou are soul-of-builder.\n','\n',char(10)));
INSERT INTO crew_known_files VALUES('{{HOME}}/.openclaw/workspace-builder','USER.md',replace('# User\nPrefers short answers.\n','\n',char(10)));
CREATE TABLE crew_jobs (
      id TEXT PRIMARY KEY, name TEXT, agent TEXT NOT NULL, heartbeat INTEGER,
      kind INTEGER, at INTEGER, every INTEGER, expression TEXT, zone TEXT,
      message TEXT, session TEXT, account TEXT, conversation TEXT, thread TEXT, model TEXT, timeout INTEGER,
      delete_after_run INTEGER, state INTEGER, note TEXT, next_at INTEGER, refusals INTEGER, tokens INTEGER, cost REAL,
      updated_at INTEGER) WITHOUT ROWID;
INSERT INTO crew_jobs VALUES('e85b355c99','share-job-7','cto',0,0,1799083166923,0,'','','share-job-7','','default','C0RIGCTO1','1799083066.917000','',NULL,1,0,'',1799083166923,0,0,0.0,1799083066923);
CREATE TABLE crew_runs (
      key TEXT PRIMARY KEY, job TEXT NOT NULL, slot INTEGER NOT NULL, status INTEGER NOT NULL, note TEXT,
      delivery INTEGER NOT NULL, delivery_error TEXT, finished_at INTEGER, tokens INTEGER, cost REAL, reply TEXT)
      WITHOUT ROWID;
CREATE TABLE board_members (
      id TEXT PRIMARY KEY COLLATE NOCASE, name TEXT NOT NULL COLLATE NOCASE, role INTEGER, description TEXT,
      standing INTEGER, outside INTEGER, score INTEGER, created_at INTEGER, key_hash TEXT UNIQUE);
INSERT INTO board_members VALUES('checker','checker',2,'',0,0,0,1799083066776,NULL);
INSERT INTO board_members VALUES('maker','maker',1,'',0,0,0,1799083066776,NULL);
INSERT INTO board_members VALUES('planner','planner',0,'',0,0,0,1799083066776,NULL);
CREATE TABLE board_tasks (
      id TEXT NOT NULL UNIQUE, name TEXT, description TEXT, type INTEGER, status INTEGER, folder TEXT,
      schedule TEXT, zone TEXT, round INTEGER, round_started_at INTEGER, next_round_at INTEGER, crew_task INTEGER,
      account TEXT, conversation TEXT, thread TEXT, posting INTEGER, wants_plan INTEGER, trouble TEXT,
      created_at INTEGER, updated_at INTEGER, seq INTEGER PRIMARY KEY);
INSERT INTO board_tasks VALUES('f923dbe5-99de-46e8-bb03-027d43216082','share-board-6','',0,2,'share_board_6_f923db','','',1,1799083066905,NULL,4,'default','C0RIGPLN1','1799083066.911000',0,0,'',1799083066905,1799083066914,1);
CREATE TABLE board_modules (id TEXT NOT NULL UNIQUE, task TEXT, name TEXT, description TEXT);
CREATE TABLE board_subs (
      id TEXT NOT NULL UNIQUE, task TEXT, module TEXT, round INTEGER, name TEXT COLLATE NOCASE, description TEXT,
      deliverable TEXT, acceptance TEXT, type INTEGER, priority INTEGER, folder TEXT, status INTEGER, ready INTEGER,
      assignee TEXT, chosen INTEGER, session TEXT, rework_count INTEGER, note TEXT, submitted INTEGER,
      with_person INTEGER, rescues INTEGER, hops INTEGER, created_at INTEGER, updated_at INTEGER,
      completed_at INTEGER, seq INTEGER PRIMARY KEY);
INSERT INTO board_subs VALUES('a0a33ae7-31c4-4151-a277-cb07379c9ce9','f923dbe5-99de-46e8-bb03-027d43216082','',1,'share-board-6 draft','','A note','It exists',0,1,'share_board_6_f923db/share_board_6_draft_a0a33a',2,0,'maker',0,'agent:maker:board:b8f5b9f61666aa4d',0,'',0,0,0,1,1799083066905,1799083066914,NULL,1);
INSERT INTO board_subs VALUES('e5972cb3-6564-426b-b6d0-210813b329b6','f923dbe5-99de-46e8-bb03-027d43216082','',1,'share-board-6 edit','','A note','It exists',0,1,'share_board_6_f923db/share_board_6_edit_e5972c',0,0,'',0,'',0,'',0,0,0,1,1799083066905,1799083066905,NULL,2);
CREATE TABLE board_counts (task TEXT, status INTEGER, n INTEGER, PRIMARY KEY (task, status)) WITHOUT ROWID;
INSERT INTO board_counts VALUES('',0,1);
INSERT INTO board_counts VALUES('',1,0);
INSERT INTO board_counts VALUES('',2,1);
INSERT INTO board_counts VALUES('f923dbe5-99de-46e8-bb03-027d43216082',0,1);
INSERT INTO board_counts VALUES('f923dbe5-99de-46e8-bb03-027d43216082',1,0);
INSERT INTO board_counts VALUES('f923dbe5-99de-46e8-bb03-027d43216082',2,1);
CREATE TABLE board_inputs (sub TEXT, input TEXT, PRIMARY KEY (sub, input)) WITHOUT ROWID;
INSERT INTO board_inputs VALUES('e5972cb3-6564-426b-b6d0-210813b329b6','a0a33ae7-31c4-4151-a277-cb07379c9ce9');
CREATE TABLE board_reviews (
      id TEXT NOT NULL UNIQUE, sub TEXT, reviewer TEXT, round INTEGER, verdict INTEGER, score INTEGER, issues TEXT,
      comment TEXT, rework_agent TEXT, created_at INTEGER, seq INTEGER PRIMARY KEY);
CREATE TABLE board_rewards (
      id TEXT, member TEXT, sub TEXT, reason TEXT, delta INTEGER, created_at INTEGER, seq INTEGER PRIMARY KEY);
CREATE TABLE board_logs (
      id TEXT, member TEXT, sub TEXT, action INTEGER, summary TEXT, session TEXT, created_at INTEGER,
      seq INTEGER PRIMARY KEY);
CREATE TABLE board_findings (
      id TEXT, type INTEGER, severity INTEGER, task TEXT, sub TEXT, member TEXT, description TEXT, action_taken TEXT,
      created_at INTEGER, resolved_at INTEGER, seq INTEGER PRIMARY KEY);
CREATE TABLE board_rules (scope TEXT PRIMARY KEY, content TEXT) WITHOUT ROWID;
INSERT INTO board_rules VALUES('','Keep all output inside the sub-task''s folder, under {{workspace_root}}/tasks. Say plainly what is unfinished.');
CREATE TABLE board_duties (
      session TEXT PRIMARY KEY, member TEXT, kind INTEGER, task TEXT, sub TEXT, reminded INTEGER NOT NULL DEFAULT 0,
      over INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO board_duties VALUES('agent:maker:board:b8f5b9f61666aa4d','maker',1,'f923dbe5-99de-46e8-bb03-027d43216082','a0a33ae7-31c4-4151-a277-cb07379c9ce9',0,0);
CREATE TABLE http_calls (
      id TEXT NOT NULL UNIQUE, repeat_key TEXT UNIQUE, fingerprint TEXT NOT NULL, at INTEGER NOT NULL,
      ending INTEGER NOT NULL DEFAULT 0, ended_at INTEGER, input INTEGER NOT NULL DEFAULT 0,
      output INTEGER NOT NULL DEFAULT 0, cache_read INTEGER NOT NULL DEFAULT 0, cache_write INTEGER NOT NULL DEFAULT 0,
      note TEXT NOT NULL, text TEXT);
CREATE TABLE context_tasks (
      id INTEGER PRIMARY KEY, session TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, thread TEXT NOT NULL,
      task TEXT NOT NULL, caller TEXT NOT NULL, at INTEGER NOT NULL, leads INTEGER NOT NULL);
CREATE TABLE memory_notes (
      agent TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT, trouble TEXT, PRIMARY KEY (agent, path)) WITHOUT ROWID;
CREATE TABLE memory_passages (
      id INTEGER PRIMARY KEY, agent TEXT NOT NULL, path TEXT NOT NULL, first_line INTEGER NOT NULL,
      last_line INTEGER NOT NULL, text TEXT NOT NULL);
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_words','memory_words',0,'CREATE VIRTUAL TABLE memory_words USING fts5(words, tokenize = ''porter unicode61'')');
CREATE TABLE IF NOT EXISTS 'memory_words_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO memory_words_data VALUES(1,X'');
INSERT INTO memory_words_data VALUES(10,X'00000000000000');
CREATE TABLE IF NOT EXISTS 'memory_words_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS 'memory_words_content'(id INTEGER PRIMARY KEY, c0);
CREATE TABLE IF NOT EXISTS 'memory_words_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
CREATE TABLE IF NOT EXISTS 'memory_words_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO memory_words_config VALUES('version',4);
CREATE TABLE mcp_tools (server TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, tools TEXT NOT NULL);
CREATE TABLE askers(
      session TEXT, agent TEXT, sender TEXT, sender_name TEXT, account TEXT, conversation TEXT, name TEXT,
      kind INTEGER, PRIMARY KEY(session, agent, sender, sender_name, account, conversation)) WITHOUT ROWID;
CREATE TABLE browsers (digest TEXT NOT NULL UNIQUE, expires_at INTEGER NOT NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('messages',17);
INSERT INTO sqlite_sequence VALUES('outbox',11);
INSERT INTO sqlite_sequence VALUES('approvals',1);
CREATE INDEX messages_by_thread ON messages (root, conversation);
CREATE INDEX messages_at_top ON messages (conversation) WHERE root = id;
CREATE INDEX messages_addressed ON messages (root, conversation) WHERE addressed != '';
CREATE INDEX inbox_open ON inbox (session) WHERE finished_at IS NULL;
CREATE INDEX outbox_pending ON outbox (conversation, thread, account) WHERE delivery = 0;
CREATE INDEX outbox_parked ON outbox (id) WHERE delivery = 2;
CREATE INDEX timers_by_due ON timers (due);
CREATE INDEX sessions_by_time ON sessions (updated_at, agent);
CREATE INDEX model_calls_by_session ON model_calls (session, at);
CREATE TRIGGER count_usage AFTER INSERT ON model_calls BEGIN  INSERT INTO usage_by_day VALUES (date(new.at / 1000, 'unixepoch', 'localtime'), new.agent, new.attended, 1, new.input, new.output, new.cache_read, new.cache_write, new.cost, iif(new.attended, 0, new.input + new.output + new.cache_read + new.cache_write)) ON CONFLICT DO UPDATE SET calls = calls + 1, input = input + new.input, output = output + new.output, cache_read = cache_read + new.cache_read, cache_write = cache_write + new.cache_write, cost = coalesce(cost + new.cost, cost, new.cost), unattended = unattended + excluded.unattended;  INSERT INTO usage_by_session VALUES (new.session, 1, new.input, new.output, new.cache_read, new.cache_write, new.cost, iif(new.attended, 0, new.input + new.output + new.cache_read + new.cache_write)) ON CONFLICT DO UPDATE SET calls = calls + 1, input = input + new.input, output = output + new.output, cache_read = cache_read + new.cache_read, cache_write = cache_write + new.cache_write, cost = coalesce(cost + new.cost, cost, new.cost), unattended = unattended + excluded.unattended; END;
CREATE INDEX approvals_pending ON approvals(session) WHERE stage = 0;
CREATE INDEX audit_by_agent ON audit(agent, id);
CREATE INDEX handoffs_by_target ON handoffs (target);
CREATE INDEX subagents_by_parent ON subagents (parent);
CREATE INDEX crew_tasks_session ON crew_tasks (session);
CREATE INDEX crew_tasks_tid ON crew_tasks (tid);
CREATE INDEX crew_tasks_state ON crew_tasks (state);
CREATE INDEX crew_tasks_agent ON crew_tasks (agent);
CREATE INDEX crew_tasks_agent_state ON crew_tasks (agent, state);
CREATE INDEX crew_tasks_parent ON crew_tasks (parent, state);
CREATE INDEX crew_tasks_shown ON crew_tasks (agent) WHERE state < 3 AND type > 0;
CREATE INDEX crew_entries_kind ON crew_entries (kind);
CREATE INDEX crew_entries_agent ON crew_entries (kind, agent);
CREATE INDEX crew_entries_task ON crew_entries (kind, task);
CREATE INDEX crew_entries_title ON crew_entries (kind, title);
CREATE INDEX crew_delegations_session ON crew_delegations (session);
CREATE INDEX crew_discussions_thread ON crew_discussions (thread, conversation);
CREATE INDEX crew_discussions_state ON crew_discussions (state);
CREATE INDEX crew_lessons_path ON crew_lessons (path, fingerprint);
CREATE INDEX crew_distilling_order ON crew_distilling (stage DESC, signal DESC, closeout);
CREATE INDEX crew_changes_agent ON crew_changes (agent);
CREATE INDEX crew_changes_file ON crew_changes (root, file);
CREATE INDEX crew_changes_turn ON crew_changes (session, turn);
CREATE INDEX crew_changes_review ON crew_changes (review, state, session);
CREATE INDEX crew_reviews_verdict ON crew_reviews (verdict);
CREATE INDEX crew_reviews_task ON crew_reviews (task);
CREATE INDEX crew_reviews_author ON crew_reviews (author_session);
CREATE INDEX crew_runs_job ON crew_runs (job, slot);
CREATE INDEX crew_runs_slot ON crew_runs (slot);
CREATE INDEX crew_runs_pending ON crew_runs (reply) WHERE delivery = 2;
CREATE INDEX board_tasks_status ON board_tasks (status);
CREATE INDEX board_tasks_thread ON board_tasks (thread);
CREATE INDEX board_tasks_unplanned ON board_tasks (seq) WHERE wants_plan;
CREATE INDEX board_modules_task ON board_modules (task);
CREATE INDEX board_subs_page ON board_subs (seq, status);
CREATE INDEX board_subs_status ON board_subs (status);
CREATE INDEX board_subs_task ON board_subs (task, seq, status);
CREATE INDEX board_subs_column ON board_subs (task, status);
CREATE INDEX board_subs_module ON board_subs (module, seq, status);
CREATE INDEX board_subs_assignee ON board_subs (assignee, seq, status);
CREATE INDEX board_subs_latest ON board_subs (task, assignee, updated_at);
CREATE INDEX board_subs_round ON board_subs (task, round, name);
CREATE INDEX board_subs_listed ON board_subs (task, round, status >= 6);
CREATE INDEX board_subs_open ON board_subs (task, status) WHERE status < 6;
CREATE INDEX board_subs_blocked ON board_subs (task, rescues, hops, id) WHERE status = 5 AND NOT with_person;
CREATE INDEX board_subs_ready ON board_subs (assignee, priority) WHERE ready;
CREATE TRIGGER board_subs_counted BEFORE INSERT ON board_subs BEGIN
      UPDATE board_counts SET n = n - 1
        WHERE task IN ('', NEW.task) AND status = (SELECT status FROM board_subs WHERE id = NEW.id);
      INSERT INTO board_counts VALUES ('', NEW.status, 1), (NEW.task, NEW.status, 1)
        ON CONFLICT (task, status) DO UPDATE SET n = n + 1;
    END;
CREATE INDEX board_inputs_input ON board_inputs (input);
CREATE INDEX board_reviews_sub ON board_reviews (sub);
CREATE INDEX board_rewards_member ON board_rewards (member, seq, delta);
CREATE INDEX board_logs_time ON board_logs (created_at);
CREATE INDEX board_logs_member ON board_logs (member, created_at);
CREATE INDEX board_logs_action ON board_logs (action, member, created_at);
CREATE INDEX board_logs_sub ON board_logs (sub, created_at);
CREATE INDEX board_findings_open ON board_findings (sub) WHERE resolved_at IS NULL;
CREATE INDEX http_calls_by_end ON http_calls (ended_at);
CREATE INDEX context_tasks_by_thread ON context_tasks (agent, thread, leads);
CREATE INDEX memory_passages_by_note ON memory_passages (agent, path);
PRAGMA writable_schema=OFF;
COMMIT;
