#include "common/cell_order.h"
#include "functions/collections/binding.h"
#include "functions/collections/elements.h"
#include "functions/collections/settings.h"
#include "functions/row_kernel.h"
#include "sql/expr/array_kernel.h"

namespace skep {
namespace {

std::optional<Cell> FromZero(Cell array, int64_t index) {
  const Elements elements(array);
  if (static_cast<uint64_t>(index) >= elements.size()) return std::nullopt;
  return elements[index];
}

std::optional<Cell> FromOne(Cell array, int32_t position) {
  if (position == 0) ThrowPositionZero();
  return FromZero(array, position > 0 ? position - 1 : static_cast<int64_t>(Elements(array).size()) + position);
}

ExprPtr ElementFromZero(Call& call, const ExprPtr& array, const ExprPtr& index) {
  const ExprPtr wide = call.Cast(index, kBigInt);
  const auto* literal = wide->As<expr::Literal>();
  if (literal && !literal->value.is_null() && static_cast<uint64_t>(literal->value.integer()) < kMaxArrayLength) {
    const ExprPtr position = MakeLiteral(Value::Integer(literal->value.integer() + 1, kBigInt));
    return MakeNative(std::string(kElementPattern), array->type.element(), {array, position});
  }
  return RowCall<FromZero>(array->type.element(), {array, wide});
}

std::optional<Cell> ValueAt(Cell map, Cell key) {
  for (const Cell entry : Elements(map)) {
    if (CellsEqual(FieldOf(entry, 0), key)) return FieldOf(entry, 1);
  }
  return std::nullopt;
}

ExprPtr BindSubscript(Call& call) {
  if (call.name() == "[]") call.SetLabel(Format("{}[{}]", call.Label(0), call.Label(1)));
  const DataType type = call.Type(0);
  if (type.Is(kMap)) return RowCall<ValueAt>(type.value(), {call.Arg(0), call.Arg(1, type.key())});
  if (!type.Is(kArray)) {
    throw SqlError(kTypeMismatch, "Only an array, a map or a struct takes a subscript, not {}", type.ToSql());
  }
  if (!call.Type(1).IsIntegral() && !call.Type(1).Is(kNull)) {
    throw SqlError(kTypeMismatch, "The subscript of an array must be an integer, not {}", call.Type(1).ToSql());
  }
  return ElementFromZero(call, call.Arg(0), call.Arg(1));
}

ExprPtr BindGet(Call& call) { return ElementFromZero(call, ArrayArg(call, 0), call.Arg(1, kInt)); }

ExprPtr BindElementAt(Call& call) {
  const DataType type = call.Type(0);
  if (type.Is(kArray)) return RowCall<FromOne>(type.element(), {call.Arg(0), IndexArg(call, 1)});
  if (!type.Is(kMap)) call.Reject(0, "an array or a map");
  const DataType key = SharedType(call, type.key(), call.Type(1), Widening::kTight);
  return RowCall<ValueAt>(type.value(),
                          {call.Cast(call.Arg(0), DataType::Map(key, type.value())), call.Cast(call.Arg(1), key)});
}

ExprPtr BindArraySize(Call& call) { return MakeNative("len($0)", kInt, {ArrayArg(call, 0)}); }

ExprPtr BindSize(Call& call) {
  const DataType type = call.Type(0);
  if (!type.Is(kArray) && !type.Is(kMap) && !type.Is(kNull)) call.Reject(0, "an array or a map");
  ExprPtr size = type.Is(kMap) ? MakeNative("cardinality($0)", kInt, {call.Arg(0)}) : BindArraySize(call);
  return call.environment().settings.GetBool(kSizeOfNull) ? MakeNative("coalesce($0, -1)", kInt, {size}) : size;
}

int64_t PositionOf(Cell array, Cell wanted) {
  const Elements elements(array);
  for (size_t i = 0; i < elements.size(); ++i) {
    if (CellsEqual(elements[i], wanted)) return static_cast<int64_t>(i) + 1;
  }
  return 0;
}

std::optional<bool> Contains(Cell array, Cell wanted) {
  bool has_null = false;
  for (const Cell element : Elements(array)) {
    if (CellsEqual(element, wanted)) return true;
    has_null |= element.is_null();
  }
  return has_null ? std::nullopt : std::optional(false);
}

// The array, and the second argument, in the type in which they are compared.
Exprs SearchArgs(Call& call, const ExprPtr& array) {
  if (call.Type(0).Is(kNull)) call.Reject(0, "a collection");
  const DataType type = SharedType(call, array->type.element(), call.Type(1), Widening::kDecimals);
  return {call.Cast(array, DataType::Array(type)), call.Cast(call.Arg(1), type)};
}

ExprPtr BindMapKeys(Call& call) {
  const ExprPtr map = MapArg(call, 0);
  return MakeNative("map_keys($0)", DataType::Array(map->type.key()), {map});
}

ExprPtr BindMapValues(Call& call) {
  const ExprPtr map = MapArg(call, 0);
  return MakeNative("map_values($0)", DataType::Array(map->type.value()), {map});
}

ExprPtr BindMapEntries(Call& call) { return EntriesOf(MapArg(call, 0)); }

ExprPtr BindContains(Call& call) {
  if (call.Type(1).Is(kNull)) call.Reject(1, "a value with a type");
  const ExprPtr array = call.name() == "array_contains" ? OrderedArrayArg(call, 0) : BindMapKeys(call);
  return RowCall<Contains>(kBoolean, SearchArgs(call, array));
}

ExprPtr BindPosition(Call& call) { return RowCall<PositionOf>(kBigInt, SearchArgs(call, OrderedArrayArg(call, 0))); }

template <int kSign>
std::optional<Cell> Extreme(Cell array) {
  std::optional<Cell> best;
  for (const Cell element : Elements(array)) {
    if (!element.is_null() && (!best || kSign * CompareCells(element, *best) > 0)) best = element;
  }
  return best;
}

template <int kSign>
ExprPtr BindExtreme(Call& call) {
  const ExprPtr array = OrderedArrayArg(call, 0);
  return RowCall<Extreme<kSign>>(array->type.element(), {array});
}

constexpr Function kFunctions[] = {
    {"[] index", "collection, index",
     "An array's element, counting from 0, or a map's value for a key; NULL if there is none.", BindSubscript},
    {"get", "array, index", "An array's element, counting from 0; NULL if there is none.", BindGet},
    {"element_at try_element_at", "collection, index",
     "An array's element, counting from 1 or back from -1, or a map's value for a key; NULL if there is none.",
     BindElementAt},
    {"size cardinality", "collection",
     "The number of elements or entries. -1 for NULL, unless spark.sql.legacy.sizeOfNull is false.", BindSize},
    {"array_size", "array", "The number of elements.", BindArraySize},
    {"array_contains", "array, value", "Whether the array has the value. NULL if it has not, but has a NULL.",
     BindContains},
    {"array_position", "array, element", "Where the value first is in the array, from 1; 0 if nowhere.", BindPosition},
    {"array_max", "array", "The greatest element that is not NULL.", BindExtreme<1>},
    {"array_min", "array", "The least element that is not NULL.", BindExtreme<-1>},
    {"map_keys", "map", "A map's keys, as an array.", BindMapKeys},
    {"map_values", "map", "A map's values, as an array in the order of map_keys.", BindMapValues},
    {"map_entries", "map", "A map's entries, as an array of structs of key and value.", BindMapEntries},
    {"map_contains_key", "map, key", "Whether the map has the key.", BindContains},
};

}  // namespace

void AddCollectionAccessFunctions(FunctionTable& table) { table.Add("Arrays, maps and structs", kFunctions); }

}  // namespace skep
