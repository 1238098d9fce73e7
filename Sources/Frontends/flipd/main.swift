import Posix

FirstProcess.handOverToInit()
Signals.ignoreWriteSignals()
let status = Flipd.run(Host.arguments)
StopSignal.blockIfHandling()
Host.exit(status.rawValue)
