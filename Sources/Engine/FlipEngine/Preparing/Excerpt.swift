import FlipScene

extension PreparedJob {
  /// Raw frames of the job at some times, with no new look at its files and texts.
  ///
  /// `job` is the one that was prepared, or differs from it only in its timing.
  package func excerpt(of job: Job, at times: [Double]) throws(JobError) -> PreparedJob {
    var job = job.keeping(output: 0)
    job.output = Output {
      $0.format = .rgba
      $0.times = times
    }
    let plan = try RenderPlan(job, limits: setup.limits, numbered: false)
    var setup = setup
    setup.isExcerpt = true
    return PreparedJob(
      text: job.json.bytes, outputs: [PreparedOutput(plan, base: "/")], warnings: [], duration: duration, setup: setup,
      rules: rules, user: user)
  }
}
