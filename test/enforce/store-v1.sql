-- A store as version 1 wrote it: one call ran, one is pending, and one was running when its gate died.
PRAGMA application_id = 1920298085;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE approvals (
    key TEXT NOT NULL,
    wait TEXT NOT NULL,
    approval TEXT NOT NULL,
    PRIMARY KEY (key, wait)
) STRICT, WITHOUT ROWID;
INSERT INTO "approvals" VALUES('fd8c65de439e1f242a0c90a07e41d9b8e8dbc5a036f451de9125597d78460951','["large","bank","df1dd23e12890cd9b1561b439fe8203946829a5b15cebfb179969a40ca8ea28b"]','{"spec":"neuroverse-governance-approval/1","id":"chair","authority":"board","ruleId":"large","rulebookFingerprint":"a06c2f248a53e0864dc5dfed5e298839f68d629938d40ae20c91312823c18e3b","participantId":"one","principalId":"sam","tool":"pay","scope":"bank","argsDigest":"df1dd23e12890cd9b1561b439fe8203946829a5b15cebfb179969a40ca8ea28b","callDigest":"23fc70170744ec225a51282466f99c5b6760846eac149b83f7a49591ce6b54df","nonce":"aba550d58b7c9f3f6daa7ee7d21eff45","issuedAt":"2027-01-02T15:10:00Z","expiresAt":"2027-01-02T15:20:00Z","keyId":"chair","signature":"15cfa8899f24609769eacb1e7ede510b0d14ea06dd1ef9bc949e0ee1923476d2da310b943f53344c240b6d3c2f8ba24afcf26c027c726dd84aae88bd651bee0c"}');
CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slot INTEGER,
    cause TEXT,
    intent TEXT NOT NULL
) STRICT;
INSERT INTO "calls" VALUES(2,0,NULL,'{"at":"2027-01-02T15:10:00.06Z","request":{"principal":{"id":"sam"},"participant":{"id":"one","kind":"agent","roleId":"clerk"},"tool":"pay","scope":"bank","facts":{"spent":65,"approvedBy":[{"spec":"neuroverse-governance-approval/1","id":"chair","authority":"board","ruleId":"large","rulebookFingerprint":"a06c2f248a53e0864dc5dfed5e298839f68d629938d40ae20c91312823c18e3b","participantId":"one","principalId":"sam","tool":"pay","scope":"bank","argsDigest":"df1dd23e12890cd9b1561b439fe8203946829a5b15cebfb179969a40ca8ea28b","callDigest":"23fc70170744ec225a51282466f99c5b6760846eac149b83f7a49591ce6b54df","nonce":"aba550d58b7c9f3f6daa7ee7d21eff45","issuedAt":"2027-01-02T15:10:00Z","expiresAt":"2027-01-02T15:20:00Z","keyId":"chair","signature":"15cfa8899f24609769eacb1e7ede510b0d14ea06dd1ef9bc949e0ee1923476d2da310b943f53344c240b6d3c2f8ba24afcf26c027c726dd84aae88bd651bee0c"}]},"args":{"sum":60},"now":"2027-01-02T15:10:00.06Z","history":[]},"status":"ALLOW","arguments":{"sum":60,"mood":"hang"},"entries":[{"owner":"[\"sam\"]","tool":"pay","scope":"bank"}],"charges":[{"account":"[\"sam\",\"spent\"]","amount":60.0}],"nonces":["aba550d58b7c9f3f6daa7ee7d21eff45"],"answers":"fd8c65de439e1f242a0c90a07e41d9b8e8dbc5a036f451de9125597d78460951"}');
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    tool TEXT NOT NULL,
    scope TEXT NOT NULL,
    UNIQUE (owner, tool, scope)
) STRICT;
INSERT INTO "cells" VALUES(1,'["sam"]','pay','bank');
CREATE TABLE history (
    cell INTEGER NOT NULL,
    at INTEGER NOT NULL,
    here INTEGER NOT NULL,
    so_far INTEGER NOT NULL,
    PRIMARY KEY (cell, at)
) STRICT, WITHOUT ROWID;
INSERT INTO "history" VALUES(1,1798902599914,1,1);
INSERT INTO "history" VALUES(1,1798902600060,1,2);
CREATE TABLE nonces (nonce TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO "nonces" VALUES('aba550d58b7c9f3f6daa7ee7d21eff45');
CREATE TABLE pending (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    at INTEGER NOT NULL,
    principal TEXT NOT NULL,
    participant TEXT NOT NULL,
    tool TEXT NOT NULL,
    requests TEXT NOT NULL,
    arguments TEXT NOT NULL
) STRICT;
INSERT INTO "pending" VALUES(2,'5bee02bba4cfd9e6762d53de6976f7c1b0d47fc6e4bb5b3aa8ac9248696f707e',1798902599956,'sam','one','pay','[{"ruleId":"large","by":"board","rulebookFingerprint":"a06c2f248a53e0864dc5dfed5e298839f68d629938d40ae20c91312823c18e3b","principalId":"sam","participantId":"one","tool":"pay","scope":"bank","argsDigest":"3d9b79436520d1a4c5c17c3ec46b56d725dd48679b1cd0ecc141d14ee5197c03","reason":"Large sums wait.","setBy":"board"}]','{"sum":55}');
CREATE TABLE totals (account TEXT PRIMARY KEY, total REAL NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO "totals" VALUES('["sam","spent"]',65.0);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('calls',2);
INSERT INTO "sqlite_sequence" VALUES('pending',2);
COMMIT;
