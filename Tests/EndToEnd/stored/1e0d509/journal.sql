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
INSERT INTO "jobs" VALUES(1,'29a62f1893029fed',0,NULL,'done','{"bytes":7683,"createdAt":"2027-01-02T02:57:35.438Z","duration":0.1,"endedAt":"2027-01-02T02:57:35.511Z","fileCount":3,"format":"png","fps":30,"frameCount":3,"framesDone":3,"height":40,"id":"29a62f1893029fed","output":"/srv/cards/done/%d.png","outputs":[{"bytes":7683,"fileCount":3,"format":"png","frameCount":3,"height":40,"output":"/srv/cards/done/%d.png","width":120}],"seconds":0.046,"startedAt":"2027-01-02T02:57:35.464Z","state":"done","warnings":["\"lossy\" does nothing here; it is for a gif"],"width":120}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":164,"work":314400}','{"runs":[[0,3]],"stamps":[]}',164,'1e31eaf9-9423-4294-b9c2-a18f439f6810',1.79885865551173043251e+09);
INSERT INTO "jobs" VALUES(2,'521b67c57ba3cac6',0,NULL,'failed','{"createdAt":"2027-01-02T02:57:35.516Z","duration":0.1,"endedAt":"2027-01-02T02:57:35.527Z","error":{"code":"write-failed","detail":"cannot write \"/srv/cards/blocker/x/0.ppm\": not a directory","pointer":"/output","status":500,"title":"Internal Server Error","type":"about:blank"},"fileCount":3,"format":"ppm","fps":30,"frameCount":3,"framesDone":0,"height":4,"id":"521b67c57ba3cac6","output":"/srv/cards/blocker/x/%d.ppm","outputs":[{"fileCount":3,"format":"ppm","frameCount":3,"height":4,"output":"/srv/cards/blocker/x/%d.ppm","width":4}],"seconds":0,"state":"failed","warnings":[],"width":4}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":63,"work":300048}','{"runs":[],"stamps":[]}',63,NULL,1.79885865552828335765e+09);
INSERT INTO "jobs" VALUES(3,'dad63a0636c965d8',0,NULL,'done','{"bytes":290,"createdAt":"2027-01-02T02:57:35.537Z","duration":0.2,"endedAt":"2027-01-02T02:57:35.557Z","fileCount":2,"format":"gif","fps":30,"frameCount":7,"framesDone":7,"height":8,"id":"dad63a0636c965d8","output":"/srv/cards/two.gif","outputs":[{"bytes":218,"fileCount":1,"format":"gif","frameCount":6,"height":8,"output":"/srv/cards/two.gif","width":8},{"bytes":72,"fileCount":1,"format":"png","frameCount":1,"height":8,"output":"/srv/cards/poster.png","width":8}],"seconds":0.005,"startedAt":"2027-01-02T02:57:35.551Z","state":"done","warnings":[],"width":8}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":false,"laterOutputs":[{"firstNumber":0,"hasSeparateFiles":false}],"textBytes":95,"work":700448}','{"runs":[[0,7]],"stamps":[]}',95,'1e31eaf9-9423-4294-b9c2-a18f439f6810',1.79885865555741262435e+09);
INSERT INTO "jobs" VALUES(4,'744b124f343e0b87',0,NULL,'cancelled','{"createdAt":"2027-01-02T02:57:35.558Z","duration":600,"endedAt":"2027-01-02T02:57:35.604Z","fileCount":18000,"format":"jpeg","fps":30,"frameCount":18000,"framesDone":1,"height":720,"id":"744b124f343e0b87","output":"/srv/cards/long/%d.jpg","outputs":[{"fileCount":18000,"format":"jpeg","frameCount":18000,"height":720,"output":"/srv/cards/long/%d.jpg","width":1280}],"seconds":0.03,"startedAt":"2027-01-02T02:57:35.574Z","state":"cancelled","warnings":[],"width":1280}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":63,"work":18388800000}','{"runs":[[0,1]],"stamps":[]}',63,NULL,1.79885865560449194908e+09);
INSERT INTO "jobs" VALUES(5,'80878451efaf7bda',0,'order-7','queued','{"createdAt":"2027-01-02T02:57:35.632Z","duration":10,"fileCount":300,"format":"ppm","fps":30,"frameCount":300,"framesDone":0,"height":40,"id":"80878451efaf7bda","outputs":[{"fileCount":300,"format":"ppm","frameCount":300,"height":40,"width":120}],"seconds":0,"state":"queued","warnings":[],"width":120}','{"base":"/srv/cards","firstNumber":0,"hasSeparateFiles":true,"textBytes":145,"work":31440000}','{"runs":[],"stamps":[]}',4324345,NULL,NULL);
CREATE TABLE texts (id TEXT PRIMARY KEY, text BLOB NOT NULL);
INSERT INTO "texts" VALUES('29a62f1893029fed',X'7B2273697A65223A205B3132302C2034305D2C20226261636B67726F756E64223A20227768697465222C20226C6179657273223A205B7B2274657874223A207B22737472696E67223A20227B7B6E616D657D7D222C202273697A65223A2032307D7D5D2C20226475726174696F6E223A20302E312C20226F7574707574223A207B2270617468223A2022646F6E652F25642E706E67222C20226C6F737379223A20337D7D');
INSERT INTO "texts" VALUES('521b67c57ba3cac6',X'7B2273697A65223A205B342C20345D2C20226475726174696F6E223A20302E312C20226F7574707574223A2022626C6F636B65722F782F25642E70706D227D');
INSERT INTO "texts" VALUES('dad63a0636c965d8',X'7B2273697A65223A205B382C20385D2C20226475726174696F6E223A20302E322C20226F757470757473223A205B2274776F2E676966222C207B2270617468223A2022706F737465722E706E67222C202274696D6573223A205B305D7D5D7D');
INSERT INTO "texts" VALUES('744b124f343e0b87',X'7B2273697A65223A205B313238302C203732305D2C20226475726174696F6E223A203630302C20226F7574707574223A20226C6F6E672F25642E6A7067227D');
INSERT INTO "texts" VALUES('80878451efaf7bda',X'7B2273697A65223A205B3132302C2034305D2C20226261636B67726F756E64223A20227768697465222C20226C6179657273223A205B7B2274657874223A207B22737472696E67223A20227B7B6E616D657D7D222C202273697A65223A2032307D7D5D2C20226475726174696F6E223A2031302C20226F7574707574223A207B22666F726D6174223A202270706D227D7D');
CREATE UNIQUE INDEX jobs_by_key ON jobs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX jobs_unsynced ON jobs (unsynced_boot) WHERE unsynced_boot IS NOT NULL;
CREATE INDEX jobs_by_end ON jobs (ended_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('jobs',5);
COMMIT;
