// libmicrohttpd, with shims for its macros and variadic calls.
#pragma once
#include <microhttpd.h>

#if MHD_VERSION < 0x00097002
#error "flipd needs libmicrohttpd 0.9.71 or later; see docs/requirements.md"
#endif

/// Sees a request's URL before it is decoded. What it returns is in the request's slot at the handler's first call.
typedef void *(*flipd_http_url_callback)(void *context, const char *url, struct MHD_Connection *connection);

/// Serves a listening socket, with a thread for each connection.
static inline struct MHD_Daemon *flipd_http_start(int socket, flipd_http_url_callback arrived,
                                                  MHD_AccessHandlerCallback handler,
                                                  MHD_RequestCompletedCallback completed,
                                                  MHD_NotifyConnectionCallback connected, void *context,
                                                  unsigned connections, unsigned idle_seconds, size_t stack_bytes) {
  return MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
                          handler, context, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_NOTIFY_COMPLETED, completed,
                          context, MHD_OPTION_NOTIFY_CONNECTION, connected, context, MHD_OPTION_CONNECTION_LIMIT,
                          connections, MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_THREAD_STACK_SIZE,
                          stack_bytes, MHD_OPTION_URI_LOG_CALLBACK, arrived, context, MHD_OPTION_END);
}

/// What the `connected` callback stored for this connection.
static inline void *flipd_http_peer(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static inline int flipd_http_socket(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/// A response of unknown length then has neither a Content-Length nor a Transfer-Encoding.
static inline void flipd_http_forbid_chunks(struct MHD_Response *response) {
  MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
}

static const enum MHD_Result FLIPD_HTTP_YES = MHD_YES;
static const enum MHD_Result FLIPD_HTTP_NO = MHD_NO;
static const enum MHD_ValueKind FLIPD_HTTP_HEADERS = MHD_HEADER_KIND;
static const enum MHD_ValueKind FLIPD_HTTP_QUERY = MHD_GET_ARGUMENT_KIND;
static const enum MHD_ResponseMemoryMode FLIPD_HTTP_COPY = MHD_RESPMEM_MUST_COPY;
static const enum MHD_ConnectionNotificationCode FLIPD_HTTP_CONNECTED = MHD_CONNECTION_NOTIFY_STARTED;
static const uint64_t FLIPD_HTTP_UNKNOWN_SIZE = MHD_SIZE_UNKNOWN;
static const ssize_t FLIPD_HTTP_END_OF_STREAM = MHD_CONTENT_READER_END_OF_STREAM;
