CREATE TABLE nonces (nonce TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE totals (account TEXT PRIMARY KEY, total REAL NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    tool TEXT NOT NULL,
    scope TEXT NOT NULL,
    UNIQUE (owner, tool, scope)
) STRICT;

-- `here` counts a cell's entries at this millisecond, and `so_far` those up to and including it. The
-- count in any span is then the difference of two rows, however long the history is.
CREATE TABLE history (
    cell INTEGER NOT NULL,
    at INTEGER NOT NULL,
    here INTEGER NOT NULL,
    so_far INTEGER NOT NULL,
    PRIMARY KEY (cell, at)
) STRICT, WITHOUT ROWID;

-- Started calls. One is running while it has a `slot`, and uncertain without.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slot INTEGER,
    cause TEXT,
    intent TEXT NOT NULL
) STRICT;

-- Numbers are never used again, so that an operator approves the call that was listed.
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

CREATE TABLE approvals (
    key TEXT NOT NULL,
    wait TEXT NOT NULL,
    approval TEXT NOT NULL,
    PRIMARY KEY (key, wait)
) STRICT, WITHOUT ROWID;
