import FlipScene

/// What a command line says about each job that it names.
package struct JobFlags: Sendable {
  /// The values that `--set` gives to placeholders.
  package var values: [String: Template.Value] = [:]
  package var overrides = Overrides()
  /// Limits for filling a template in. That happens in this process, so they hold even for a job that goes to a daemon.
  package var templateLimits = Limits()

  package init() {}

  /// A request for a job that was read from a file. No output may replace that file.
  package func request(_ source: JobRequest.Source, from file: InputFile) -> JobRequest {
    var request = applied(to: JobRequest(source, base: file.base))
    request.author = .file(name: file.name)
    request.paths.otherInputs = file.isPiped ? [] : [file.absolutePath]
    return request
  }

  package func applied(to plain: JobRequest) -> JobRequest {
    var request = plain
    request.values = values
    request.overrides = overrides
    request.templateLimits = templateLimits
    if overrides.writesToStandardOutput { request.layouts = [.oneFile] }
    return request
  }
}
