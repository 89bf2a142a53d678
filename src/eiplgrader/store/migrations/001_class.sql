-- `answer` is always the digest of a question's id and a text, so identical answers share rows.
-- `basis` is the digest of all else that a grade depends on: question, model, prompts, toolchain.

CREATE TABLE questions (
    id TEXT PRIMARY KEY,
    basis TEXT NOT NULL,
    points REAL NOT NULL,
    record TEXT NOT NULL
);

CREATE TABLE responses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student TEXT NOT NULL,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    details TEXT NOT NULL,
    submitted_at TEXT NOT NULL,
    answer TEXT NOT NULL,
    imported INTEGER NOT NULL,  -- from a file, and not submitted on its own
    current INTEGER NOT NULL DEFAULT 1,  -- of several current ones, the best counts
    withdrawn INTEGER NOT NULL DEFAULT 0,  -- ended in an error, and gave way to another attempt
    request_key TEXT
);
CREATE INDEX responses_by_student ON responses (student, question);
CREATE INDEX responses_by_answer ON responses (answer);
CREATE INDEX submissions_by_student ON responses (student, question) WHERE NOT imported;
CREATE UNIQUE INDEX responses_by_request ON responses (request_key) WHERE request_key IS NOT NULL;

CREATE TABLE assessments (
    answer TEXT NOT NULL,
    basis TEXT NOT NULL,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    feedback TEXT NOT NULL,
    note TEXT NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (answer, basis)
);

CREATE TABLE overrides (
    id INTEGER PRIMARY KEY,
    student TEXT NOT NULL,
    answer TEXT NOT NULL,
    verdict TEXT,  -- null withdraws the earlier ones
    score REAL,
    note TEXT NOT NULL,
    time TEXT NOT NULL
);
CREATE INDEX overrides_by_student ON overrides (student, answer);

CREATE TABLE appeals (
    student TEXT NOT NULL,
    answer TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (student, answer)
);

CREATE TABLE links (
    role TEXT NOT NULL,
    student TEXT NOT NULL,  -- empty for the staff and the API
    details TEXT NOT NULL,
    hash TEXT UNIQUE,  -- of the token; null once it is revoked
    PRIMARY KEY (role, student)
);

CREATE TABLE replies (
    answer TEXT NOT NULL,
    request TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (answer, request)
);

CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    outcome TEXT NOT NULL
);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
