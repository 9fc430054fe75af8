#include "shell/commands.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "common/strings.h"
#include "shell/failure.h"
#include "shell/shell.h"

namespace skep::shell {
namespace {

constexpr std::string_view kBlanks = " \t";

struct Invocation {
  Shell& shell;
  /// What follows the command's name, and its words.
  std::string_view text;
  std::vector<std::string> words;

  std::string Word(size_t index, std::string_view otherwise) const {
    return index < words.size() ? words[index] : std::string(otherwise);
  }
};

/// A word in quotes may hold blanks, or be empty.
std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  for (text = Trim(text); !text.empty();) {
    const size_t closing = text[0] == '"' || text[0] == '\'' ? text.find(text[0], 1) : std::string_view::npos;
    const bool is_quoted = closing != std::string_view::npos;
    const size_t end = is_quoted ? closing + 1 : std::min(text.find_first_of(kBlanks), text.size());
    words.emplace_back(is_quoted ? text.substr(1, closing - 1) : text.substr(0, end));
    text = Trim(text.substr(end));
  }
  return words;
}

void Print(Shell& shell, std::string_view text) {
  shell.output.buffer() += text;
  shell.output.Flush();
}

void Connect(const Invocation& call) {
  Login login{.url = call.words[0]};
  if (call.words.size() > 1) login.user = call.words[1];
  if (call.words.size() > 2) login.password = call.words[2];
  login.asks_password = call.words.size() == 2 && call.shell.history;
  call.shell.Connect(login);
}

/// As when connecting fails, later statements must not run on the connection that was current.
void ConnectByProperties(const Invocation& call) {
  Login login;
  try {
    login = Login::FromProperties(call.words[0]);
  } catch (const Failure&) {
    if (call.shell.connections.is_open()) call.shell.connections.Close();
    throw;
  }
  call.shell.Connect(login);
}

void List(const Invocation& call) {
  const Connections& connections = call.shell.connections;
  for (size_t i = 0; i < connections.entries().size(); ++i) {
    const Connections::Entry& entry = connections.entries()[i];
    Print(call.shell, Format("{}#{}  {:<8} {}\n", i == connections.current_index() ? '*' : ' ', i,
                             entry.connection ? "open" : "closed", entry.name));
  }
}

void RunOnAll(const Invocation& call) {
  Connections& connections = call.shell.connections;
  const size_t current = connections.current_index();
  connections.current();
  for (size_t i = 0; i < connections.entries().size(); ++i) {
    connections.Select(i);
    if (connections.is_open()) call.shell.RunStatement(std::string(call.text));
  }
  connections.Select(current);
}

void SetOption(Shell& shell, std::string_view name, std::string_view value) {
  if (!shell.options.Set(name, value)) PrintMessage(Format("Warning: the option {} has no effect in skep", name));
}

void Set(const Invocation& call) {
  if (call.words.empty()) return Print(call.shell, call.shell.options.Describe());
  if (call.words.size() != 2) throw Failure("Usage: !set OPTION VALUE");
  SetOption(call.shell, call.words[0], call.words[1]);
}

void StartOrEndCopy(const Invocation& call, File& copy) {
  if (copy && std::fflush(copy.get()) != 0) throw Failure("Cannot write the copy: {}", std::strerror(errno));
  if (!copy && call.words.empty()) throw Failure("Name the file to write");
  copy.reset();
  if (!call.words.empty()) copy = OpenFile(call.words[0], "w");
}

void RunInSystemShell(const Invocation& call) {
  // The signals that the shell blocks or ignores must work as usual in the command.
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const std::string command(call.text);
  const char* argv[] = {"sh", "-c", command.c_str(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", nullptr, &attributes, const_cast<char**>(argv), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw Failure("Cannot run /bin/sh: {}", std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0)
    throw Failure("The command failed with exit code {}",
                  WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

using TableCall = client::Operation (client::Connection::*)(const std::string&, const std::string&);

template <TableCall kCall>
void ShowAboutTable(const Invocation& call) {
  const std::string name = call.Word(0, "%");
  const size_t dot = name.find('.');
  const std::string database = dot == std::string::npos ? "" : name.substr(0, dot);
  call.shell.Show([&] { return (call.shell.connections.current().*kCall)(database, name.substr(dot + 1)); });
}

void ShowHistory(const Invocation& call) {
  if (!call.shell.history) throw Failure("There is a history only at a terminal");
  int number = 0;
  for (const std::string& entry : call.shell.history()) Print(call.shell, Format("{:>4}  {}\n", ++number, entry));
}

void Help(const Invocation& call);

struct Command {
  std::string_view name;
  /// A word that is not in brackets is required.
  std::string_view parameters;
  /// Empty for another name of the command before.
  std::string_view help;
  void (*run)(const Invocation&);
};

using Call = const Invocation&;

constexpr auto kQuit = [](Call call) { call.shell.has_quit = true; };
constexpr auto kColumns = ShowAboutTable<&client::Connection::Columns>;

constexpr Command kCommands[] = {
    {"connect", "URL [USER [PASSWORD]]", "Open one more connection", Connect},
    {"open", "URL [USER [PASSWORD]]", "", Connect},
    {"properties", "FILE", "Connect as a properties file says", ConnectByProperties},
    {"reconnect", "", "Open the current connection anew", [](Call call) { call.shell.connections.Reopen(); }},
    {"close", "", "Close the current connection", [](Call call) { call.shell.connections.Close(); }},
    {"closeall", "", "Close every connection", [](Call call) { call.shell.connections.CloseAll(); }},
    {"list", "", "List the connections", List},
    {"go", "NUMBER", "Change to another connection",
     [](Call call) { call.shell.connections.Select(ParseInteger(call.words[0]).value_or(-1)); }},
    {"sql", "STATEMENT", "Run a statement", [](Call call) { call.shell.RunStatement(std::string(call.text)); }},
    {"all", "STATEMENT", "Run a statement on every open connection", RunOnAll},
    {"run", "FILE", "Run a script", [](Call call) { call.shell.RunFile(call.words[0]); }},
    {"sh", "COMMAND", "Run a command of the system's shell", RunInSystemShell},
    {"tables", "[PATTERN]", "List tables and views", ShowAboutTable<&client::Connection::Tables>},
    {"columns", "TABLE", "List a table's columns", kColumns},
    {"describe", "TABLE", "", kColumns},
    {"primarykeys", "TABLE", "List a table's primary key", ShowAboutTable<&client::Connection::PrimaryKeys>},
    {"typeinfo", "", "List the server's types",
     [](Call call) { call.shell.Show([&] { return call.shell.connections.current().Types(); }); }},
    {"set", "[OPTION VALUE]", "Change an option, or list them all", Set},
    {"outputformat", "FORMAT", "Change the output format",
     [](Call call) { SetOption(call.shell, "outputformat", call.words[0]); }},
    {"nullemptystring", "[true|false]", "Print NULL as nothing",
     [](Call call) { SetOption(call.shell, "nullemptystring", call.Word(0, "true")); }},
    {"delimiter", "TEXT", "Change what ends a statement",
     [](Call call) { SetOption(call.shell, "delimiter", call.words[0]); }},
    {"verbose", "", "Print statements and stack traces", [](Call call) { call.shell.options.verbose = true; }},
    {"brief", "", "Undo !verbose", [](Call call) { call.shell.options.verbose = false; }},
    {"record", "[FILE]", "Copy results to a file, or stop",
     [](Call call) { StartOrEndCopy(call, call.shell.output.copy); }},
    {"script", "[FILE]", "Copy statements to a file, or stop",
     [](Call call) { StartOrEndCopy(call, call.shell.transcript); }},
    {"history", "", "List what has been typed", ShowHistory},
    {"help", "", "List these commands", Help},
    {"?", "", "", Help},
    {"quit", "", "Leave the shell", kQuit},
    {"exit", "", "", kQuit},
    {"done", "", "", kQuit},
};

constexpr std::string_view kUnsupported[] = {
    "addlocaldriverjar", "addlocaldrivername", "autocommit",   "batch",    "call",      "commit", "dbinfo",
    "dropall",           "exportedkeys",       "importedkeys", "indexes",  "isolation", "manual", "metadata",
    "nativesql",         "procedures",         "rehash",       "rollback", "save",      "scan"};

void Help(const Invocation& call) {
  for (const Command& command : kCommands) {
    if (command.help.empty()) continue;
    Print(call.shell, Format("{:<32}{}\n", Format("!{} {}", command.name, command.parameters), command.help));
  }
}

const Command& FindCommand(std::string_view name) {
  if (const auto* exact = std::ranges::find(kCommands, name, &Command::name); exact != std::end(kCommands))
    return *exact;
  if (std::ranges::contains(kUnsupported, name)) throw Failure("!{} is not supported", name);
  const auto begins = [&](const Command& command) { return command.name.starts_with(name); };
  if (std::ranges::count_if(kCommands, begins) != 1) throw Failure("There is no command !{}: !help lists them", name);
  return *std::ranges::find_if(kCommands, begins);
}

}  // namespace

void RunCommand(Shell& shell, std::string_view line) {
  // Habit ends commands with a semicolon, but in `!delimiter ;` it is the operand.
  if (line.ends_with(';') && !line.ends_with(" ;")) line.remove_suffix(1);
  const size_t end = std::min(line.find_first_of(kBlanks), line.size());
  const Command command = FindCommand(ToLower(line.substr(0, end)));
  const Invocation call{shell, Trim(line.substr(end)), SplitWords(line.substr(end))};
  if (call.words.empty() && !command.parameters.empty() && !command.parameters.starts_with('[')) {
    throw Failure("Usage: !{} {}", command.name, command.parameters);
  }
  command.run(call);
}

std::vector<std::string> CommandNames() {
  std::vector<std::string> names;
  for (const Command& command : kCommands) names.push_back(Format("!{}", command.name));
  return names;
}

}  // namespace skep::shell
