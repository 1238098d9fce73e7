// The daemon's C libraries, with shims for their macros.
#pragma once
#include <sqlite3.h>
#include <systemd/sd-daemon.h>

#if SQLITE_VERSION_NUMBER < 3038000
#error "flipd needs SQLite 3.38 or later; see docs/requirements.md"
#endif

static inline int flipd_bind_text(sqlite3_stmt *statement, int index, const char *text, int length) {
  return sqlite3_bind_text(statement, index, text, length, SQLITE_TRANSIENT);
}

static inline int flipd_bind_blob(sqlite3_stmt *statement, int index, const void *bytes, int length) {
  return sqlite3_bind_blob(statement, index, length ? bytes : "", length, SQLITE_TRANSIENT);
}
