import Posix

Signals.ignoreWriteSignals()
Host.exit(Flipd.run(Array(CommandLine.arguments.dropFirst())).rawValue)
