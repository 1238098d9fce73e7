import Posix

FirstProcess.handOverToInit()
Signals.ignoreWriteSignals()
Host.exit(Flipd.run(Host.arguments).rawValue)
