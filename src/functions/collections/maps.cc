#include <algorithm>

#include "common/strings.h"
#include "common/time/time_zone.h"
#include "common/value_text.h"
#include "functions/collections/binding.h"
#include "functions/collections/cell_set.h"
#include "functions/collections/elements.h"
#include "functions/collections/lambdas.h"
#include "functions/collections/settings.h"
#include "functions/operators/conditionals.h"
#include "functions/scratch_kernel.h"
#include "functions/strings/binding.h"

namespace skep {
namespace {

// Gathers the entries of one map, and holds them to the rules for keys.
class MapBuilder {
 public:
  MapBuilder(const Call& call, const DataType& key) : zone_(TimeZone::Named(call.environment().time_zone)) {
    if (key.Contains(kMap)) throw SqlError(kTypeMismatch, "The key of a map cannot be {}", key.ToSql());
    const std::string policy = call.environment().settings.Get(kMapKeyDedupPolicy);
    last_wins_ = EqualsIgnoreCase(policy, "LAST_WIN");
    if (!last_wins_ && !EqualsIgnoreCase(policy, "EXCEPTION")) {
      throw SqlError(kInvalidSetting, "{} must be EXCEPTION or LAST_WIN, not '{}'", kMapKeyDedupPolicy.name, policy);
    }
  }

  void Add(Cell key, Cell value) {
    if (key.is_null()) throw SqlError(ErrorKind{"NULL_MAP_KEY", "2200E"}, "The key of a map cannot be NULL");
    const size_t place = keys_.Add(key);
    if (place == values_.size()) return values_.push_back(value);
    if (!last_wins_) {
      std::string text;
      AppendText(key, zone_, text);
      throw SqlError(kDuplicateMapKey, "The map has the key {} twice. To keep the last, set {} to LAST_WIN", text,
                     kMapKeyDedupPolicy.name);
    }
    values_[place] = value;
  }

  void AddEntries(Cell entries) {
    for (const Cell entry : Elements(entries)) Add(FieldOf(entry, 0), FieldOf(entry, 1));
  }

  void Finish(Column& out) {
    Column& entries = out.child(0);
    for (size_t i = 0; i < values_.size(); ++i) {
      if (const Cell key = keys_.cells()[i]; IsNegativeZero(key)) {
        entries.child(0).AppendValue(Value::Floating(0, key.type()));
      } else {
        AppendCell(entries.child(0), key);
      }
      AppendCell(entries.child(1), values_[i]);
      entries.FinishStruct();
    }
    out.FinishList();
    keys_.Clear();
    values_.clear();
  }

 private:
  TimeZone zone_;
  bool last_wins_;
  CellSet keys_{false};
  std::vector<Cell> values_;
};

ExprPtr BindMap(Call& call) {
  if (call.size() % 2 != 0) throw SqlError(kWrongArgumentCount, "`map` takes a value after each key");
  if (call.size() == 0) return MakeLiteral(Value::Nested({}, DataType::Map(kNull, kNull)));
  Exprs keys;
  Exprs values;
  for (size_t i = 0; i < call.size(); ++i) (i % 2 == 0 ? keys : values).push_back(call.Arg(i));
  const DataType key = CastToCommonType(call, keys);
  const DataType type = DataType::Map(key, CastToCommonType(call, values));
  keys.append_range(values);
  return VariadicRowCall(type, std::move(keys),
                         [map = MapBuilder(call, key)](Column& out, RowArgs args, size_t row) mutable {
                           const size_t count = args.size() / 2;
                           for (size_t i = 0; i < count; ++i) map.Add({&args[i], row}, {&args[count + i], row});
                           map.Finish(out);
                         });
}

ExprPtr BindFromArrays(Call& call) {
  const ExprPtr keys = ArrayArg(call, 0);
  const ExprPtr values = ArrayArg(call, 1);
  const DataType type = DataType::Map(keys->type.element(), values->type.element());
  return ScratchRowCall(type, {keys, values},
                        [map = MapBuilder(call, type.key())](Column& out, Cell first, Cell second) mutable {
                          const Elements left(first);
                          const Elements right(second);
                          if (left.size() != right.size()) {
                            throw SqlError(kInvalidArgument, "`map_from_arrays` was given {} keys and {} values",
                                           left.size(), right.size());
                          }
                          for (size_t i = 0; i < left.size(); ++i) map.Add(left[i], right[i]);
                          map.Finish(out);
                        });
}

ExprPtr FromEntries(const Call& call, const ExprPtr& entries) {
  const std::span<const Field> fields = entries->type.element().fields();
  const DataType type = DataType::Map(fields[0].type, fields[1].type);
  return ScratchRowCall(type, {entries}, [map = MapBuilder(call, type.key())](Column& out, Cell list) mutable {
    for (const Cell entry : Elements(list)) {
      if (entry.is_null()) return out.AppendNull();
    }
    map.AddEntries(list);
    map.Finish(out);
  });
}

ExprPtr BindFromEntries(Call& call) {
  const DataType type = call.Type(0);
  if (!type.Is(kArray) || !type.element().Is(kStruct) || type.element().fields().size() != 2) {
    call.Reject(0, "an array of structs with two fields");
  }
  return FromEntries(call, call.Arg(0));
}

ExprPtr BindConcat(Call& call) {
  if (call.size() == 0) return MakeLiteral(Value::Nested({}, DataType::Map(kString, kString)));
  for (size_t i = 0; i < call.size(); ++i) {
    if (!call.Type(i).Is(kMap)) call.Reject(i, "a map");
  }
  Exprs maps = call.Args();
  const DataType type = CastToCommonType(call, maps);
  return VariadicRowCall(type, std::move(maps),
                         [map = MapBuilder(call, type.key())](Column& out, RowArgs args, size_t row) mutable {
                           for (const ColumnView& part : args) {
                             if (part.IsNull(row)) return out.AppendNull();
                           }
                           for (const ColumnView& part : args) map.AddEntries({&part, row});
                           map.Finish(out);
                         });
}

// The text that a constant regular expression stands for, if it matches nothing else.
std::optional<std::string> PlainDelimiter(Call& call, const ExprPtr& pattern) {
  constexpr std::string_view kSpecial = "\\^$.|?*+()[]{}";
  const std::string text = FoldText(call, pattern).value_or("");
  if (text.size() == 2 && text[0] == '\\' && kSpecial.contains(text[1])) return text.substr(1);
  if (text.empty() || text.find_first_of(kSpecial) != std::string::npos) return std::nullopt;
  return text;
}

ExprPtr SplitPlainly(ExprPtr text, std::string between_pairs, std::string within_pair) {
  const DataType type = DataType::Array(DataType::Map(kString, kString).element());
  return RowCall(type, {std::move(text)}, [=](Column& out, std::string_view rest) {
    Column& entries = out.child(0);
    for (size_t end = 0, count = 0; end != std::string_view::npos;
         rest.remove_prefix(std::min(end + between_pairs.size(), rest.size()))) {
      CheckArrayLength(++count);
      end = rest.find(between_pairs);
      const std::string_view pair = rest.substr(0, end);
      const size_t middle = pair.find(within_pair);
      entries.child(0).AppendString(pair.substr(0, middle));
      if (middle == std::string_view::npos) {
        entries.child(1).AppendNull();
      } else {
        entries.child(1).AppendString(pair.substr(middle + within_pair.size()));
      }
      entries.FinishStruct();
    }
    out.FinishList();
  });
}

ExprPtr BindStringToMap(Call& call) {
  call.Default(1, Value::String(","));
  call.Default(2, Value::String(":"));
  const Exprs args = ArgsFrom(call, 0, kString);
  for (size_t i = 0; i < args.size(); ++i) {
    if (!call.Type(i).Is(kString) && !call.Type(i).Is(kNull)) call.Reject(i, "STRING");
  }
  const std::optional<std::string> between_pairs = PlainDelimiter(call, args[1]);
  const std::optional<std::string> within_pair = PlainDelimiter(call, args[2]);
  if (between_pairs && within_pair) return FromEntries(call, SplitPlainly(args[0], *between_pairs, *within_pair));
  const ExprPtr pairs =
      Transform(call, call.Invoke("split", {args[0], args[1]}), [&](const ExprPtr& pair, const ExprPtr&) {
        return call.Invoke("split", {pair, args[2], MakeLiteral(Value::Integer(2))});
      });
  return FromEntries(call, Transform(call, pairs, [&](const ExprPtr& parts, const ExprPtr&) {
                       return MakeNative("CASE WHEN $0 IS NOT NULL THEN struct_pack(f0 := $0[1], f1 := $0[2]) END",
                                         DataType::Map(kString, kString).element(), {parts});
                     }));
}

ExprPtr BindTransformKeys(Call& call) {
  return FromEntries(call, Transform(call, EntriesOf(MapArg(call, 0)), [&](const ExprPtr& entry, const ExprPtr&) {
                       const ExprPtr value = MakeGetField(entry, 1);
                       return call.Invoke("struct", {ApplyArg(call, 1, {MakeGetField(entry, 0), value}), value});
                     }));
}

constexpr Function kFunctions[] = {
    {"map", "[key, value, ...]", "A map of the keys and values given.", BindMap},
    {"map_from_arrays", "keys, values", "A map from two arrays of one length.", BindFromArrays},
    {"map_from_entries", "arrayOfEntries", "A map from an array of structs of key and value.", BindFromEntries},
    {"map_concat", "[map, ...]", "One map with the entries of all.", BindConcat},
    {"str_to_map", "text[, pairDelim[, keyValueDelim]]",
     "Text as a map. The delimiters are regular expressions: ',' and ':' unless given.", BindStringToMap},
    {"transform_keys", "map, func", "The map with each key replaced by what a lambda (key, value) gives.",
     BindTransformKeys},
};

}  // namespace

void AddMapFunctions(FunctionTable& table) { table.Add("Arrays, maps and structs", kFunctions); }

}  // namespace skep
