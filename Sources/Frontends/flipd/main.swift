import Posix

Signals.ignoreWriteSignals()
Host.exit(Flipd.run(Host.arguments).rawValue)
