// SHA-256, with one call for Nettle 3 and 4.
#pragma once
#include <nettle/sha2.h>

#if !__has_include(<nettle/version.h>)
#error "flipd needs Nettle 3.1 or later; see docs/requirements.md"
#endif
#include <nettle/version.h>

static inline void flipd_sha256(const uint8_t *bytes, size_t count, uint8_t digest[SHA256_DIGEST_SIZE]) {
  struct sha256_ctx context;
  sha256_init(&context);
  sha256_update(&context, count, bytes);
#if NETTLE_VERSION_MAJOR >= 4
  sha256_digest(&context, digest);
#else
  sha256_digest(&context, SHA256_DIGEST_SIZE, digest);
#endif
}
