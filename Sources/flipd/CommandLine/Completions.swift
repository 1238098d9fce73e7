/// Scripts that complete flipd's commands and options in a shell.
enum Completions {
  static let scripts: [String: @Sendable () -> String] = ["bash": bash, "zsh": zsh, "fish": fish]

  private static func quoted(_ text: String) -> String {
    "'" + text.map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
  }

  private static func bash() -> String {
    let values = Flipd.commands.flatMap { command in
      command.options.filter { $0.value != nil }.map { option in
        let words = option.takesPath ? "return" : "words=\(quoted(option.choices.joined(separator: " ")))"
        return "    \(option.spellings.map { "\(command.name),\($0)" }.joined(separator: " | "))) \(words) ;;"
      }
    }
    let options = Flipd.commands.map {
      "    \($0.name),*,-*) words='\(($0.options.map { "--" + $0.name } + ["--help"]).joined(separator: " "))' ;;"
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
        let action =
          option.takesPath ? "_files" : option.choices.isEmpty ? " " : "(\(option.choices.joined(separator: " ")))"
        return option.spellings.map {
          quoted("*\($0)[\(option.help)]" + (option.value.map { ":\($0):\(action)" } ?? ""))
        }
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
    Flipd.commands.flatMap { command in
      ["complete -c flipd -f -n __fish_use_subcommand -a \(command.name) -d \(quoted(command.summary))"]
        + command.options.map { option in
          let value =
            option.value == nil
            ? "" : option.takesPath ? " -r" : " -x -a \(quoted(option.choices.joined(separator: " ")))"
          let short = option.short.map { " -s \($0)" } ?? ""
          return
            "complete -c flipd -n '__fish_seen_subcommand_from \(command.name)' -l \(option.name)\(short)\(value) -d \(quoted(option.help))"
        }
    }.joined(separator: "\n")
  }
}

extension Command {
  static let completions = Command(
    name: "completions", operands: "SHELL", operandCount: 1...1,
    summary: "Prints the completion script for bash, zsh or fish.",
    example: "source <(flipd completions bash)"
  ) { arguments in
    guard let script = Completions.scripts[arguments.operands[0]] else {
      throw UsageError("the shell should be bash, zsh or fish")
    }
    return Terminal.print(script())
  }

  static let manual = Command(name: "manual", summary: "Prints the manual page.", example: "flipd manual | man -l -") {
    _ in
    Terminal.print(Help.manual)
  }
}
