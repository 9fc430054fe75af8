#include "execution/session_settings.h"

#include <algorithm>
#include <vector>

#include "common/error.h"
#include "common/log.h"
#include "common/strings.h"
#include "common/time/pattern.h"
#include "common/time/time_zone.h"
#include "execution/cluster_settings.h"
#include "execution/statement_text.h"
#include "functions/collections/settings.h"
#include "functions/environment.h"
#include "functions/operators/settings.h"

namespace skep {
namespace {

constexpr std::string_view kTrueOrFalse = "true|false";
constexpr std::string_view kAnything;

struct Honoured {
  Setting setting;
  /// In lower case.
  std::string_view values;
};

constexpr Honoured kHonoured[] = {
    {kSessionTimeZone, kAnything},
    {kResultLayout, "mixed|hive|spark"},
    {kReadAnsiViews, kTrueOrFalse},
    {kOverwriteMode, "static|dynamic"},
    {kDynamicPartitions, kTrueOrFalse},
    {kDynamicPartitionMode, kAnything},
    {kDefaultProvider, "parquet|orc|csv|json"},
    {kHiveTableByDefault, kTrueOrFalse},
    {kDefaultFileFormat, kAnything},
    {kHiveQueryTimeout, kAnything},
    {kSparkQueryTimeout, kAnything},
    {kSchedulerPool, kAnything},
    {kHiveSubstitution, kTrueOrFalse},
    {kSparkSubstitution, kTrueOrFalse},
    {{"hive.support.quoted.identifiers", "column", "With none, a back-quoted name in SELECT is a pattern."},
     "column|none"},
    {{"spark.sql.cteRecursionLevelLimit", "100", "How often a recursive query may repeat."}, kAnything},
    {kEngineChoice, "auto|local|remote"},
    {kRemoteThreshold, kAnything},
    {kAllowPrecisionLoss, kTrueOrFalse},
    {kMapKeyDedupPolicy, "exception|last_win"},
    {kSizeOfNull, kTrueOrFalse},
    {kTimeParserPolicy, "corrected|legacy|exception"},
    {{"spark.sql.parser.quotedRegexColumnNames", "false", "Whether a back-quoted name in SELECT is a pattern."},
     kTrueOrFalse},
};

/// A setting that changes meaning, with the values that mean what skep does. The first is its default.
struct Fixed {
  std::string_view name;
  std::string_view values;
};

constexpr Fixed kFixed[] = {
    {"spark.sql.ansi.enabled", "false"},
    {"spark.sql.ansi.doubleQuotedIdentifiers", "false|true"},  // These three count only in ANSI mode.
    {"spark.sql.ansi.enforceReservedKeywords", "false|true"},
    {"spark.sql.ansi.relationPrecedence", "false|true"},
    {"spark.sql.binaryOutputStyle", "utf-8|utf8"},
    {"spark.sql.caseSensitive", "false"},
    {"spark.sql.charAsVarchar", "false"},
    {"spark.sql.columnNameOfCorruptRecord", "_corrupt_record"},
    {"spark.sql.crossJoin.enabled", "true"},
    {"spark.sql.defaultCatalog", "spark_catalog"},
    {"spark.sql.defaultColumn.enabled", "true"},
    {"spark.sql.defaultColumn.useNullsForMissingDefaultValues", "true"},
    {"spark.sql.files.ignoreCorruptFiles", "false"},
    {"spark.sql.function.concatBinaryAsString", "false"},
    {"spark.sql.function.eltOutputAsString", "false"},
    {"spark.sql.groupByAliases", "true"},
    {"spark.sql.groupByOrdinal", "true"},
    {"spark.sql.jsonGenerator.ignoreNullFields", "true"},
    {"spark.sql.lateralColumnAlias.enableImplicitResolution", "true"},
    {"spark.sql.legacy.ctePrecedencePolicy", "corrected|exception"},
    {"spark.sql.legacy.followThreeValuedLogicInArrayExists", "true"},
    {"spark.sql.legacy.literal.pickMinimumPrecision", "true"},
    {"spark.sql.orc.forcePositionalEvolution", "false"},
    {"spark.sql.orderByOrdinal", "true"},
    {"spark.sql.parquet.datetimeRebaseModeInRead", "corrected|exception"},
    {"spark.sql.parquet.datetimeRebaseModeInWrite", "corrected|exception"},
    {"spark.sql.parquet.fieldId.read.enabled", "false"},
    {"spark.sql.parquet.int96RebaseModeInRead", "corrected|exception"},
    {"spark.sql.parquet.int96RebaseModeInWrite", "corrected|exception"},
    {"spark.sql.parquet.int96TimestampConversion", "false"},
    {"spark.sql.parser.escapedStringLiterals", "false"},
    {"spark.sql.preserveCharVarcharTypeInfo", "false"},
    {"spark.sql.readSideCharPadding", "true"},
    {"spark.sql.stableDerivedColumnAlias.enabled", "false"},
    {"spark.sql.storeAssignmentPolicy", "ansi|legacy"},  // Where LEGACY would store NULL or wrap, skep fails.
    {"spark.sql.timestampType", "timestamp_ltz"},
    {"hive.exec.default.partition.name", "__hive_default_partition__"},
    {"hive.error.on.empty.partition", "false"},
    {"hive.groupby.position.alias", "true"},
    {"hive.groupby.orderby.position.alias", "true"},
    {"hive.orderby.position.alias", "true"},
    {"hive.default.nulls.last", "false"},
    {"hive.lazysimple.extended_boolean_literal", "false"},
    {"hive.local.time.zone", "local"},
    {"hive.mapred.supports.subdirectories", "true"},
    {"mapred.input.dir.recursive", "true"},
    {"mapreduce.input.fileinputformat.input.dir.recursive", "true"},
    {"orc.force.positional.evolution", "false"},
    {"parquet.column.index.access", "false"},
    {"textinputformat.record.delimiter", "\\n"},
};

// Any other setting under this prefix brings back an old meaning when it is true or LEGACY.
constexpr std::string_view kLegacyPrefix = "spark.sql.legacy.";

// These only make Spark accept more. skep still refuses those statements, so no answer differs.
constexpr std::string_view kLenientPrefix = "spark.sql.legacy.allow";

constexpr std::string_view kServerPrefixes[] = {
    "skep.",
    "fs.",
    "dfs.ha.",
    "dfs.nameservices",
    "dfs.namenode.",
    "hadoop.rpc.",
    "hadoop.security.",
    "hadoop.user.group.",
    "hadoop.proxyuser.",
    "javax.jdo.",
    "hive.cluster.delegation.",
    "hive.conf.",
    "hive.security.",
    "hive.users.in.admin.role",
    "hive.metastore.uris",
    "hive.metastore.warehouse.",
    "hive.metastore.sasl.",
    "hive.metastore.kerberos.",
    "hive.metastore.authentication",
    "hive.metastore.client.auth.",
    "hive.metastore.client.plain.",
    "hive.metastore.keystore.",
    "hive.metastore.token.",
    "hive.metastore.truststore.",
    "hive.metastore.use.SSL",
    "metastore.",
    "hive.server2.allow.user.substitution",
    "hive.server2.authentication",
    "hive.server2.proxy.user",
    "hive.server2.enable.doAs",
    "hive.server2.idle.",
    "hive.server2.keystore.",
    "hive.server2.thrift.bind.",
    "hive.server2.thrift.http.",
    "hive.server2.thrift.port",
    "hive.server2.thrift.sasl.",
    "hive.server2.use.SSL",
    "hive.server2.webui.",
    "spark.hadoop.fs.",
    "spark.sql.catalog.",
    "spark.sql.extensions",
    "spark.sql.globalTempDatabase",
    "spark.sql.warehouse.dir",
    "env:",
    "metaconf:",
};

// skep's own settings that belong to a session, besides those honoured above.
constexpr std::string_view kSessionPrefixes[] = {"skep.write."};

const Honoured* FindHonoured(std::string_view name) {
  const auto* found = std::ranges::find(kHonoured, name, [](const Honoured& entry) { return entry.setting.name; });
  return found == std::end(kHonoured) ? nullptr : found;
}

const Fixed* FindFixed(std::string_view name) {
  const auto* found = std::ranges::find(kFixed, name, &Fixed::name);
  return found == std::end(kFixed) ? nullptr : found;
}

bool IsOneOf(std::string_view value, std::string_view values) {
  return std::ranges::contains(Split(values, '|'), ToLower(Trim(value)));
}

bool HasPrefix(std::string_view name, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

SettingName ParseSettingName(std::string_view text) {
  for (const std::string_view prefix : {"hivevar:", "hiveconf:", "sparkconf:"}) {
    if (text.starts_with(prefix)) return {std::string(text.substr(prefix.size())), prefix == "hivevar:"};
  }
  return {std::string(text)};
}

void CheckSessionSetting(std::string_view name, std::string_view value, const Settings& server) {
  if (name.empty()) throw SqlError(kInvalidSetting, "A setting needs a name");
  if (HasPrefix(name, kServerPrefixes) && !FindHonoured(name) && !HasPrefix(name, kSessionPrefixes)) {
    // Clients repeat the server's own values. A secret is never compared, as that would let it be guessed.
    if (MaskIfSecret(name, value) == value && server.Find(name) == value) return;
    throw SqlError(kAccessDenied, "Cannot modify {} at runtime: it belongs to the server's configuration", name);
  }
  CheckSettingMeaning(name, value);
  if (name == kEngineChoice.name) CheckEngineChoice(name, value, server);
}

void CheckSettingMeaning(std::string_view name, std::string_view value) {
  if (const Honoured* honoured = FindHonoured(name)) {
    if (name == kSessionTimeZone.name && !TimeZone::Find(value)) {
      throw SqlError(kInvalidSetting, "{} must be a time zone such as Asia/Shanghai or +08:00, not '{}'", name, value);
    }
    if (name == kHiveQueryTimeout.name || name == kSparkQueryTimeout.name) {
      Settings().GetMillis({name, value});  // Throws unless it is a time.
    }
    if (name == kRemoteThreshold.name) Settings().GetBytes({name, value});
    if (honoured->values.empty() || IsOneOf(value, honoured->values)) return;
    throw SqlError(kInvalidSetting, "{} must be {}, not '{}'", name, ReplaceAll(honoured->values, "|", " or "), value);
  }
  const Fixed* fixed = FindFixed(name);
  if (!fixed && (!name.starts_with(kLegacyPrefix) || name.starts_with(kLenientPrefix))) return;
  const std::string_view values = fixed ? fixed->values : "false|corrected|exception";
  if (IsOneOf(value, values)) return;
  throw SqlError(kUnsupported, "{}={} changes what statements mean, and skep has only the meaning of {}", name, value,
                 Split(values, '|').front());
}

void CheckServerSettings(const Settings& settings) {
  CheckClusterSettings(settings);
  for (const auto& [name, value] : settings.All()) {
    try {
      CheckSettingMeaning(name, value);
    } catch (const SqlError& error) {
      if (name.starts_with("spark.") || error.kind() != kUnsupported) throw;
      LogWarning("{}", error.message());
    }
  }
}

bool IsViewSetting(std::string_view name) {
  const bool is_for_queries = name.starts_with("spark.sql.") || name.starts_with("hive.support.");
  return is_for_queries && FindHonoured(name) && !name.starts_with("spark.sql.sources.") &&
         !name.starts_with("spark.sql.thrift");
}

std::span<const Setting> KnownSettings() {
  static const std::vector<Setting> kSettings = [] {
    std::vector<Setting> settings;
    for (const Honoured& honoured : kHonoured) settings.push_back(honoured.setting);
    for (const Fixed& fixed : kFixed) settings.push_back({fixed.name, Split(fixed.values, '|').front(), "Fixed."});
    return settings;
  }();
  return kSettings;
}

std::optional<std::string> EffectiveValue(const Settings& settings, std::string_view name) {
  if (std::optional<std::string> value = settings.Find(name)) return value;
  if (name == kSessionTimeZone.name) return TimeZone::MachineId();
  const auto known = std::ranges::find(KnownSettings(), name, &Setting::name);
  return known == KnownSettings().end() ? std::nullopt : std::optional(std::string(known->default_value));
}

}  // namespace skep
