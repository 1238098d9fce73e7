import FlipProtocol

/// Scripts that complete flipd's commands and options in a shell.
enum Completions {
  static let scripts: [String: @Sendable () -> String] = ["bash": bash, "zsh": zsh, "fish": fish]

  private static func quoted(_ text: String) -> String {
    "'" + text.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
  }

  private static func bash() -> String {
    let values = Flipd.commands.flatMap { command in
      command.options.filter { !$0.isFlag }.map { option in
        let words = option.takesPath ? "return" : "words=\(quoted(option.choices.joined(separator: " ")))"
        let patterns = option.spellings.map { "\(command.name),\($0)" }
        return "    \(patterns.joined(separator: " | "))) \(words) ;;"
      }
    }
    let options = Flipd.commands.map { command in
      let words = command.options.map { "--" + $0.name } + ["--help"]
      return "    \(command.name),*,-*) words='\(words.joined(separator: " "))' ;;"
    }
    return """
      # shellcheck shell=bash
      _flipd() {
        local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
        ((COMP_CWORD == 1)) && words='\(Flipd.commands.map(\.name).joined(separator: " "))'
        [[ $words ]] || case ${COMP_WORDS[1]},$before in
      \(values.joined(separator: "\n"))
        esac
        [[ $words ]] || case ${COMP_WORDS[1]},$before,$word in
      \(options.joined(separator: "\n"))
        esac
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
      }
      complete -o default -F _flipd flipd
      """
  }

  private static func zsh() -> String {
    let cases = Flipd.commands.map { command in
      let specs = command.options.flatMap { option in
        let choices = option.choices.isEmpty ? " " : "(\(option.choices.joined(separator: " ")))"
        let action = option.takesPath ? "_files" : choices
        let argument = option.value.map { ":\($0):\(action)" } ?? ""
        return option.spellings.map { quoted("*\($0)[\(option.help)]" + argument) }
      }
      return "  \(command.name)) _arguments \((specs + ["'*:file:_files'"]).joined(separator: " ")) ;;"
    }
    return """
      #compdef flipd
      if ((CURRENT == 2)); then
        local -a choices=(\(Flipd.commands.map { quoted("\($0.name):\($0.summary)") }.joined(separator: " ")))
        _describe command choices
        return
      fi
      shift words
      ((CURRENT--))
      case $words[1] in
      \(cases.joined(separator: "\n"))
      esac
      """
  }

  private static func fish() -> String {
    var lines: [String] = []
    for command in Flipd.commands {
      lines.append("complete -c flipd -f -n __fish_use_subcommand -a \(command.name) -d \(quoted(command.summary))")
      for option in command.options {
        var line = "complete -c flipd -n '__fish_seen_subcommand_from \(command.name)' -l \(option.name)"
        if let short = option.short { line += " -s \(short)" }
        if option.takesPath {
          line += " -r"
        } else if !option.isFlag {
          line += " -x -a \(quoted(option.choices.joined(separator: " ")))"
        }
        lines.append(line + " -d \(quoted(option.help))")
      }
    }
    return lines.joined(separator: "\n")
  }
}

extension Command {
  static let completions = Command(
    name: "completions", operands: "SHELL", operandCount: 1...1,
    summary: "Prints the completion script for bash, zsh or fish.",
    example: "source <(flipd completions bash)"
  ) { arguments in
    guard let script = Completions.scripts[arguments.operands[0]] else {
      throw Problem(.badUsage, "the shell should be bash, zsh or fish")
    }
    return Terminal.print(script())
  }

  static let manual = Command(name: "manual", summary: "Prints the manual page.", example: "flipd manual | man -l -") {
    _ in
    Terminal.print(Help.manual)
  }
}
