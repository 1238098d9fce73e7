import FlipScene

/// What a command line says about each job that it names.
package struct JobFlags: Sendable {
  /// Those of `--set`.
  package var values: [String: Template.Value] = [:]
  package var overrides = Overrides()
  /// What a template may expand to. These hold even where a daemon has the say over all else.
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
