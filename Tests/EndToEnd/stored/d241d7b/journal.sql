PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "jobs" VALUES(1,'c44fcf7827c8357e',0,NULL,'done','{"fileCount":3,"format":"png","fps":30,"frameCount":3,"framesDone":3,"height":40,"id":"c44fcf7827c8357e","output":"/srv/cards/done/%d.png","seconds":0.073,"state":"done","warnings":[],"width":120}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":142}','{"runs":[[0,3]],"stamps":[]}',142,'1e31eaf9-9423-4294-b9c2-a18f439f6810',1.79885865188204288481e+09);
INSERT INTO "jobs" VALUES(2,'d51f465732c76c45',0,NULL,'failed','{"error":{"code":"write-failed","detail":"cannot write \"/srv/cards/blocker/x/0.ppm\": not a directory","pointer":"/output","status":500,"title":"Internal Server Error","type":"about:blank"},"fileCount":3,"format":"ppm","fps":30,"frameCount":3,"framesDone":0,"height":4,"id":"d51f465732c76c45","output":"/srv/cards/blocker/x/%d.ppm","seconds":0.013,"state":"failed","warnings":[],"width":4}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":63}','{"runs":[],"stamps":[]}',63,NULL,1.79885865190490031248e+09);
INSERT INTO "jobs" VALUES(3,'f2425b5edeed695a',0,NULL,'cancelled','{"fileCount":18000,"format":"jpeg","fps":30,"frameCount":18000,"framesDone":1,"height":720,"id":"f2425b5edeed695a","output":"/srv/cards/long/%d.jpg","seconds":0.015,"state":"cancelled","warnings":[],"width":1280}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":63}','{"runs":[[0,1]],"stamps":[]}',63,NULL,1.79885865193442440026e+09);
INSERT INTO "jobs" VALUES(4,'7b1c440f6188cff6',0,'order-7','queued','{"fileCount":300,"format":"png","fps":30,"frameCount":300,"framesDone":0,"height":40,"id":"7b1c440f6188cff6","seconds":0,"state":"queued","warnings":[],"width":120}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":145}','{"runs":[],"stamps":[]}',145,NULL,NULL);
CREATE TABLE texts (id TEXT PRIMARY KEY, text BLOB NOT NULL);
INSERT INTO "texts" VALUES('c44fcf7827c8357e',X'7B2273697A65223A205B3132302C2034305D2C20226261636B67726F756E64223A20227768697465222C20226C6179657273223A205B7B2274657874223A207B22737472696E67223A20227B7B6E616D657D7D222C202273697A65223A2032307D7D5D2C20226475726174696F6E223A20302E312C20226F7574707574223A2022646F6E652F25642E706E67227D');
INSERT INTO "texts" VALUES('d51f465732c76c45',X'7B2273697A65223A205B342C20345D2C20226475726174696F6E223A20302E312C20226F7574707574223A2022626C6F636B65722F782F25642E70706D227D');
INSERT INTO "texts" VALUES('f2425b5edeed695a',X'7B2273697A65223A205B313238302C203732305D2C20226475726174696F6E223A203630302C20226F7574707574223A20226C6F6E672F25642E6A7067227D');
INSERT INTO "texts" VALUES('7b1c440f6188cff6',X'7B2273697A65223A205B3132302C2034305D2C20226261636B67726F756E64223A20227768697465222C20226C6179657273223A205B7B2274657874223A207B22737472696E67223A20227B7B6E616D657D7D222C202273697A65223A2032307D7D5D2C20226475726174696F6E223A2031302C20226F7574707574223A207B22666F726D6174223A2022706E67227D7D');
CREATE UNIQUE INDEX jobs_by_key ON jobs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX jobs_unsynced ON jobs (unsynced_boot) WHERE unsynced_boot IS NOT NULL;
CREATE INDEX jobs_by_end ON jobs (ended_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('jobs',4);
COMMIT;
