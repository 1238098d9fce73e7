-- A journal as version 1 writes it. Every later flipd must open it, so this file never changes.
PRAGMA user_version = 1;
CREATE TABLE jobs (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  owner INTEGER NOT NULL,
  idempotency_key TEXT,
  state TEXT NOT NULL,
  status TEXT NOT NULL,
  terms TEXT NOT NULL,
  progress TEXT NOT NULL,
  stored_bytes INTEGER NOT NULL,
  unsynced_boot TEXT,  -- The boot in which its frames were written, until they are known to be on the disk.
  ended_at REAL
);
CREATE TABLE texts (id TEXT PRIMARY KEY, text BLOB NOT NULL);
CREATE UNIQUE INDEX jobs_by_key ON jobs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX jobs_unsynced ON jobs (unsynced_boot) WHERE unsynced_boot IS NOT NULL;
CREATE INDEX jobs_by_end ON jobs (ended_at);
INSERT INTO jobs VALUES (1, '000000000000000a', 0, NULL, 'failed',
  '{"id": "000000000000000a", "state": "failed", "framesDone": 0, "width": 1, "height": 1, "fps": 30, "format": "ppm", "frameCount": 3, "fileCount": 3, "seconds": 0.5, "warnings": [], "output": "/frames/%d.ppm", "error": {"type": "about:blank", "title": "Internal Server Error", "status": 500, "code": "write-failed", "detail": "cannot write", "pointer": "/output"}}',
  '{"base": "/", "firstNumber": 0, "hasSeparateFiles": true}', '{"stamps": [], "runs": []}', 54, NULL, 9e9);
INSERT INTO jobs VALUES (2, '000000000000000b', 0, 'key', 'running',
  '{"id": "000000000000000b", "state": "running", "framesDone": 1, "width": 1, "height": 1, "fps": 30, "format": "ppm", "frameCount": 3, "fileCount": 3, "seconds": 0.5, "warnings": []}',
  '{"base": "/", "firstNumber": 0, "hasSeparateFiles": true}', '{"stamps": [], "runs": [[0, 1]]}', 96, 'earlier', NULL);
INSERT INTO texts VALUES ('000000000000000a', '{"size": [1, 1], "duration": 0.1, "output": "/frames/%d.ppm"}');
INSERT INTO texts VALUES ('000000000000000b', '{"size": [1, 1], "duration": 0.1, "background": "red"}');
