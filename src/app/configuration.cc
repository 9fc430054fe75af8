#include "app/configuration.h"

#include <unistd.h>

#include <cstdlib>
#include <pugixml.hpp>

#include "common/error.h"
#include "common/strings.h"

namespace skep {
namespace {

// Later ones win.
constexpr std::string_view kFiles[] = {"core-site.xml",          "hdfs-site.xml",      "hive-site.xml",
                                       "hivemetastore-site.xml", "metastore-site.xml", "hiveserver2-site.xml"};

/// A comment or a CDATA section cuts an element's text into pieces.
std::string TextOf(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node piece : element.children()) text += piece.value();
  return text;
}

void ReadFile(const std::string& path, Settings& settings) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed =
          document.load_file(path.c_str(), pugi::parse_default | pugi::parse_ws_pcdata);
      !parsed) {
    throw SqlError(kInvalidSetting, "Cannot read {}: {} at byte {}", path, parsed.description(), parsed.offset);
  }
  const pugi::xml_node root = document.child("configuration");
  if (!root) throw SqlError(kInvalidSetting, "Cannot read {}: it has no <configuration> element", path);
  for (const pugi::xml_node element : root.children()) {
    if (element.type() != pugi::node_element) continue;
    // Passing over an <xi:include> could pass over the setting that asks for authentication.
    if (std::string_view(element.name()) != "property") {
      throw SqlError(kUnsupported, "Cannot read {}: <{}> is not supported, only <property>", path, element.name());
    }
    const auto part = [&](const char* name) {
      return std::string(Trim(element.child(name) ? TextOf(element.child(name)) : element.attribute(name).value()));
    };
    if (!part("name").empty() && !part("value").empty()) settings.Set(part("name"), part("value"));
  }
}

/// As in Hadoop, `NAME-text` gives the text if the variable is unset, and `NAME:-text` also if it is empty.
std::optional<std::string> FindInEnvironment(std::string_view reference) {
  const size_t dash = reference.find('-');
  std::string name(reference.substr(0, dash));
  const bool replaces_empty = dash != std::string_view::npos && name.ends_with(':');
  if (replaces_empty) name.pop_back();
  if (const char* value = std::getenv(name.c_str()); value && (*value || !replaces_empty)) return value;
  if (dash == std::string_view::npos) return std::nullopt;
  return std::string(reference.substr(dash + 1));
}

std::optional<std::string> FindVariable(std::string_view name, const Settings& settings) {
  std::optional<std::string> value;
  if (name.starts_with("env.") || name.starts_with("env:")) value = FindInEnvironment(name.substr(4));
  if (name == "user.name" || name == "system:user.name") value = FindInEnvironment("USER");
  return value ? value : settings.Find(name);
}

/// As in Hadoop, a `${name}` that names nothing stays as it is.
std::string Expand(std::string_view key, std::string value, const Settings& settings) {
  constexpr int kMostSubstitutions = 20;
  int substitutions = 0;
  for (size_t start = 0; (start = value.find("${", start)) != std::string::npos;) {
    const size_t end = value.find('}', start);
    if (end == std::string::npos) break;
    if (const auto found = FindVariable(value.substr(start + 2, end - start - 2), settings)) {
      if (++substitutions > kMostSubstitutions) throw SqlError(kInvalidSetting, "{} refers to itself", key);
      value.replace(start, end + 1 - start, *found);
    } else {
      start = end;
    }
  }
  return value;
}

}  // namespace

std::vector<std::string> ConfigurationFiles(const std::string& conf_dir) {
  const char* folder = conf_dir.empty() ? std::getenv("HIVE_CONF_DIR") : conf_dir.c_str();
  std::vector<std::string> paths;
  if (!folder || !*folder) return paths;
  for (const std::string_view name : kFiles) paths.push_back(Format("{}/{}", folder, name));
  return paths;
}

Settings LoadSettings(const std::string& conf_dir, std::span<const std::string> overrides) {
  Settings written;
  bool found = false;
  for (const std::string& path : ConfigurationFiles(conf_dir)) {
    if (access(path.c_str(), F_OK) != 0) continue;
    ReadFile(path, written);
    found = true;
  }
  if (!found && !conf_dir.empty()) throw SqlError(kInvalidSetting, "There is no hive-site.xml in {}", conf_dir);
  for (const std::string_view pair : overrides) {
    const size_t equals = pair.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      throw SqlError(kInvalidSetting, "--hiveconf takes key=value, not '{}'", pair);
    }
    written.Set(Trim(pair.substr(0, equals)), pair.substr(equals + 1));
  }

  Settings settings;
  for (const auto& [key, value] : written.All()) settings.Set(key, Expand(key, value, written));
  return settings;
}

std::string WarehouseFolder(const Settings& settings, std::string_view data_dir) {
  std::string warehouse = Format("file:{}/warehouse", data_dir);
  for (const std::string_view name : {kWarehouseFolder, {"metastore.warehouse.dir"}, {"spark.sql.warehouse.dir"}}) {
    warehouse = settings.Find(name).value_or(warehouse);
  }
  return warehouse;
}

}  // namespace skep
