/// It changes with the messages to workers and with the bytes of a frame, since it is what tells an old worker or an
/// old batch record.
package let flipdVersion = "1.4.0"
