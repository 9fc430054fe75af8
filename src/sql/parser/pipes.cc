#include "sql/parser/grammar.h"
#include "sql/parser/windows.h"

/// Each pipe operator becomes a SELECT over its input. Where the input is a plain `SELECT * FROM ...` the two are
/// merged, which keeps table aliases in view as pipes require.
namespace skep::ast {
namespace {

const Select* AsPlainSelect(const Query& query) {
  const Select* select = query.As<Select>();
  if (!select || HasClauses(query) || !select->from || select->items.size() != 1) return nullptr;
  const Star* star = select->items[0]->As<Star>();
  const bool takes_all = star && star->qualifier.empty() && star->except.empty() && select->items[0]->args.empty();
  return takes_all && !select->distinct && !select->group_by && !select->having && !select->qualify ? select : nullptr;
}

FromItem AsDerivedTable(Query query) {
  const Position position = query.position;
  return {DerivedTable{MakeQuery(std::move(query))}, position};
}

FromPtr AsFrom(Query query) {
  const Select* select = AsPlainSelect(query);
  return select && !select->where ? select->from : MakeFrom(AsDerivedTable(std::move(query)));
}

/// A `SELECT *` of the query's rows, to which items or a condition can be given.
Select AsSelect(Query query) {
  if (const Select* select = AsPlainSelect(query)) return *select;
  return std::get<Select>(SelectAllFrom(AsFrom(std::move(query))).body);
}

void ReadAggregate(Cursor& in, Select& select) {
  const Exprs aggregates = in.At("GROUP BY") ? Exprs{} : ReadList(in, ReadNamedExpr);
  select.items.clear();
  select.group_by.emplace();
  if (in.Accept("GROUP BY")) select.items = ReadList(in, ReadNamedExpr);
  for (const ExprPtr& item : select.items) {
    const ExprPtr& key = item->As<Alias>() ? item->args[0] : item;
    if (key->As<Literal>()) in.Refuse("A constant or a position in the GROUP BY of |> AGGREGATE");
    select.group_by->keys.push_back(key);
  }
  select.items.append_range(aggregates);
}

void ReadSelectOperator(Cursor& in, Select& select) {
  const Position position = in.position();
  const Phrase word = in.ExpectAny({"SELECT", "EXTEND", "DROP", "WHERE", "AGGREGATE"});
  if (word == "SELECT") {
    select.distinct = in.AcceptAny({"DISTINCT", "ALL"}) == "DISTINCT";
    select.items = ReadList(in, ReadNamedExpr);
    in.windows->ReadClause();
  } else if (word == "EXTEND") {
    select.items.append_range(ReadList(in, ReadNamedExpr));
  } else if (word == "DROP") {
    select.items = {MakeExpr(Star{.except = ReadList(in, ReadQualifiedName)}, {}, position)};
  } else if (word == "WHERE") {
    const ExprPtr condition = ReadExpr(in);
    select.where = select.where ? MakeSyntax("and", {select.where, condition}, position) : condition;
  } else {
    ReadAggregate(in, select);
  }
}

/// Each assignment sees those before it, so each is a SELECT of its own: a `*` whose operand is `value AS name`.
Query ReadAssignments(Cursor& in, Query query, Cursor::Level& level) {
  do {
    const Position position = in.position();
    Alias column{{ReadName(in)}};
    in.Expect("=");
    Select select = AsSelect(std::move(query));
    select.items = {MakeExpr(Star{}, {MakeExpr(std::move(column), {ReadExpr(in)}, position)}, position)};
    query = {std::move(select), position};
    level.Wrap(kQueryLevels);
  } while (in.Accept(","));
  return query;
}

}  // namespace

Query ReadPipeOperator(Cursor& in, Query input, Cursor::Level& level) {
  const Position position = in.position();
  if (in.Accept("SET")) return ReadAssignments(in, std::move(input), level);
  if (AtSetOperator(in)) return ReadSetOperation(in, std::move(input), level);
  if (in.AtAny({"SELECT", "EXTEND", "DROP", "WHERE", "AGGREGATE"})) {
    Select select = AsSelect(std::move(input));
    ReadSelectOperator(in, select);
    return {std::move(select), position};
  }
  if (in.AtAny({"AS", "TABLESAMPLE ("})) {
    FromItem table = AsDerivedTable(std::move(input));
    table.sample = TryReadSample(in);
    if (!table.sample && in.Accept("AS")) table.alias = ReadName(in);
    return SelectAllFrom(MakeFrom(std::move(table)));
  }
  // A sort key must be one of the input's columns, not one of the tables' below it.
  if (!in.AtAny({"LIMIT", "OFFSET"})) input = SelectAllFrom(AsFrom(std::move(input)));
  if (ReadQueryClauses(in, input)) return input;
  FromPtr extended = TryReadFromExtension(in, AsFrom(std::move(input)));
  if (!extended) in.Fail("a pipe operator, such as SELECT, WHERE or AGGREGATE");
  return SelectAllFrom(std::move(extended));
}

}  // namespace skep::ast
