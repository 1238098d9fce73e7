/// The limit that control groups put on this process's CPU time, in either version of them.
package enum CPUQuota {
  /// The tightest quota, rounded up to whole cores. Nil when there is none. `root` holds /proc and the mounts.
  package static func cores(below root: String = "") -> Int? {
    let groups = lines(of: root + "/proc/self/cgroup").compactMap(Group.init)
    let mounts = lines(of: root + "/proc/self/mountinfo").compactMap(Mount.init)
    let quotas = mounts.flatMap { mount in groups.compactMap { cores(of: $0, in: mount, below: root) } }
    return quotas.min()
  }

  /// The tightest quota of a group and its ancestors, in whole cores.
  package static func cores(ofGroup group: String, mountedAt mount: String) -> Int? {
    let names = Path.components(group)
    let folders = (0...names.count).map { depth in ([mount] + names.prefix(depth)).joined(separator: "/") }
    return folders.compactMap(cores(ofGroupAt:)).min()
  }

  /// Nil too when the mount does not show the group.
  private static func cores(of group: Group, in mount: Mount, below root: String) -> Int? {
    guard group.version == mount.version else { return nil }
    // A container's mount starts at its own group, and shows nothing above that.
    guard group.names.starts(with: mount.top), !group.names.contains("..") else { return nil }
    let path = group.names.dropFirst(mount.top.count).joined(separator: "/")
    return cores(ofGroup: path, mountedAt: root + mount.place)
  }

  /// The quota of one group alone. Version 2 writes "max" for none, and version 1 writes -1.
  private static func cores(ofGroupAt folder: String) -> Int? {
    let words =
      Host.text(of: folder + "/cpu.max")?.split(separator: " ").map(String.init)
      ?? ["cpu.cfs_quota_us", "cpu.cfs_period_us"].compactMap { Host.text(of: folder + "/" + $0) }
    guard words.count == 2, let quota = Int(words[0]), let period = Int(words[1]), quota > 0, period > 0 else {
      return nil
    }
    return (quota - 1) / period + 1
  }

  private enum Version { case one, two }

  /// A line of /proc/self/cgroup whose hierarchy can limit CPU time, such as `4:cpu,cpuacct:/slice/unit`.
  private struct Group {
    let version: Version
    let names: [String]

    init?(_ line: Substring) {
      let fields = line.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false)
      guard fields.count == 3 else { return nil }
      // Version 2 has one hierarchy, and names no controller.
      let controllers = fields[1]
      guard controllers.isEmpty || controllers.split(separator: ",").contains("cpu") else { return nil }
      version = controllers.isEmpty ? .two : .one
      names = Path.components(String(fields[2]))
    }
  }

  /// A line of /proc/self/mountinfo that mounts such a hierarchy. proc(5) gives its fields.
  private struct Mount {
    let version: Version
    /// The group that the mount shows as its top folder.
    let top: [String]
    let place: String

    private static let topField = 3
    private static let placeField = 4
    private static let octalDigits = 3

    init?(_ line: Substring) {
      let fields = line.split(separator: " ")
      // A dash ends the optional fields, and the file system's type follows it.
      guard let dash = fields.firstIndex(of: "-"), dash > Self.placeField else { return nil }
      let type = fields.dropFirst(dash + 1).first
      let hasController = fields.last?.split(separator: ",").contains("cpu") == true
      guard type == "cgroup2" || (type == "cgroup" && hasController) else { return nil }
      version = type == "cgroup2" ? .two : .one
      top = Path.components(Self.unescape(fields[Self.topField]))
      place = Self.unescape(fields[Self.placeField])
    }

    /// The kernel writes a space, a tab, a line break and a backslash as a backslash and three octal digits.
    private static func unescape(_ field: Substring) -> String {
      let pieces = field.split(separator: "\\", omittingEmptySubsequences: false)
      var text = String(pieces[0])
      for piece in pieces.dropFirst() {
        if let byte = UInt8(piece.prefix(octalDigits), radix: 8) { text.unicodeScalars.append(Unicode.Scalar(byte)) }
        text += piece.dropFirst(octalDigits)
      }
      return text
    }
  }

  private static func lines(of path: String) -> [Substring] {
    String(decoding: (try? Descriptor.reading(path).readAll()) ?? [], as: UTF8.self).split(separator: "\n")
  }
}
