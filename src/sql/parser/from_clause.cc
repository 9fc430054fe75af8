#include "sql/parser/grammar.h"

namespace skep::ast {
namespace {

void ReadAlias(Cursor& in, FromItem& item) {
  if (!in.Accept("AS") && !AtTableAlias(in)) return;
  item.alias = ReadName(in);
  if (in.At("(")) item.column_aliases = ReadEnclosedNames(in);
}

void RefuseTableOptions(const Cursor& in) {
  if (in.At("AS OF", in.At("FOR") ? 2 : 1)) in.Refuse("Time travel with AS OF");
  if (in.At("WITH (")) in.Refuse("A table with options in a query");
}

FromItem ReadParenthesised(Cursor& in) {
  const Position position = in.position();
  if (AtQuery(in, 1)) return {DerivedTable{ReadEnclosed(in, ReadQuery)}, position};
  FromPtr inner = ReadEnclosed(in, ReadFrom);
  const bool is_bare = inner->alias.empty() && !inner->sample && (inner->As<TableName>() || inner->As<DerivedTable>());
  return is_bare ? *inner : FromItem{NestedFrom{std::move(inner)}, position};
}

FromItem ReadNamed(Cursor& in) {
  if (!in.AtName() || in.AtAny({"WHERE", "GROUP BY", "ORDER BY"})) in.Fail("a table");
  if (in.At("STREAM (")) in.Refuse("STREAM");
  QualifiedName name = ReadQualifiedName(in);
  const Position position = name.position;
  if (in.At("(")) return {TableFunction{ReadCall(in, std::move(name))}, position};
  RefuseTableOptions(in);
  return {TableName{std::move(name)}, position};
}

bool AtInlineTable(const Cursor& in) {
  return in.At("VALUES") && !in.AtEnd(1) && !in.AtAny({",", ")", ".", "AS", "WHERE", "JOIN"}, 1);
}

FromPtr ReadPrimaryItem(Cursor& in) {
  const bool is_lateral = in.Accept("LATERAL");
  if (in.At("TABLE ( VALUES")) in.Next();  // Hive's spelling.
  const bool is_inline = AtInlineTable(in);
  FromItem item = is_inline ? ReadInlineTable(in) : in.At("(") ? ReadParenthesised(in) : ReadNamed(in);
  item.is_lateral = is_lateral;
  if (is_inline) return MakeFrom(std::move(item));
  item.sample = TryReadSample(in);
  ReadAlias(in, item);
  const auto* nested = item.As<NestedFrom>();
  return nested && item.alias.empty() && !item.sample && !is_lateral ? nested->input : MakeFrom(std::move(item));
}

/// Without its input.
FromItem ReadLateralView(Cursor& in) {
  const Position position = in.position();
  in.Expect("LATERAL VIEW");
  LateralView view{.is_outer = !in.At("(", 1) && in.Accept("OUTER")};
  QualifiedName function = ReadQualifiedName(in);
  view.generator = ReadCall(in, std::move(function));
  if (!in.At("AS")) {
    if (!AtTableAlias(in)) in.Fail("a name for the lateral view");
    view.table_alias = ReadName(in);
  }
  if (in.Accept("AS") || AtTableAlias(in)) view.column_aliases = ReadList(in, ReadName);
  return {std::move(view), position};
}

FromPtr AddLateralViews(FromPtr input, std::vector<FromItem> views) {
  for (FromItem& view : views) {
    std::get<LateralView>(view.node).input = std::move(input);
    input = MakeFrom(std::move(view));
  }
  return input;
}

std::optional<Join::Kind> TryReadJoinKind(Cursor& in) {
  using enum Join::Kind;
  static constexpr std::pair<Phrase, Join::Kind> kKinds[] = {
      {"INNER", kInner},       {"CROSS", kCross}, {"LEFT SEMI", kSemi},  {"LEFT ANTI", kAnti},
      {"SEMI", kSemi},         {"ANTI", kAnti},   {"LEFT OUTER", kLeft}, {"LEFT", kLeft},
      {"RIGHT OUTER", kRight}, {"RIGHT", kRight}, {"FULL OUTER", kFull}, {"FULL", kFull}};
  if (in.Accept("JOIN")) return kInner;
  for (const auto& [phrase, kind] : kKinds) {
    if (!in.Accept(phrase)) continue;
    in.Expect("JOIN");
    return kind;
  }
  return std::nullopt;
}

FromPtr TryReadJoin(Cursor& in, const FromPtr& left) {
  const Position position = in.position();
  const bool is_natural = in.Accept("NATURAL");
  const auto kind = TryReadJoinKind(in);
  if (is_natural && (!kind || kind == Join::Kind::kCross)) in.Fail("an inner or outer JOIN after NATURAL");
  if (!kind) return nullptr;
  Cursor::Level level(in);
  Join join{*kind, left, ReadPrimaryItem(in), is_natural};
  std::vector<FromItem> views;
  while (in.At("LATERAL VIEW")) {
    level.Wrap();
    views.push_back(ReadLateralView(in));
  }
  // In Hive, lateral views before ON belong to the right side.
  if (!is_natural && in.AtAny({"ON", "USING"})) {
    join.right = AddLateralViews(std::move(join.right), std::move(views));
    views.clear();
    if (in.AcceptAny({"ON", "USING"}) == "ON") {
      join.condition = ReadExpr(in);
    } else {
      join.using_columns = ReadEnclosedNames(in);
    }
  }
  return AddLateralViews(MakeFrom({std::move(join), position}), std::move(views));
}

ExprPtr ReadColumn(Cursor& in) {
  QualifiedName name = ReadQualifiedName(in);
  return MakeExpr(ColumnName{std::move(name.parts)}, {}, name.position);
}

Exprs ReadColumns(Cursor& in) { return in.At("(") ? ReadEnclosedList(in, ReadColumn) : Exprs{ReadColumn(in)}; }

Pivot ReadPivot(Cursor& in, const FromPtr& input) {
  in.Expect("PIVOT (");
  Pivot pivot{input, ReadList(in, ReadNamedExpr)};
  in.Expect("FOR");
  pivot.columns = ReadColumns(in);
  in.Expect("IN");
  pivot.values = ReadEnclosedList(in, ReadNamedExpr);
  in.Expect(")");
  return pivot;
}

Unpivot::Group ReadUnpivotGroup(Cursor& in) {
  Unpivot::Group group{ReadColumns(in)};
  if (in.Accept("AS") || in.AtName()) group.alias = ReadName(in);
  return group;
}

Unpivot ReadUnpivot(Cursor& in, const FromPtr& input) {
  in.Expect("UNPIVOT");
  Unpivot unpivot{input, in.AcceptAny({"INCLUDE NULLS", "EXCLUDE NULLS"}) == "INCLUDE NULLS"};
  in.Expect("(");
  unpivot.value_columns = in.At("(") ? ReadEnclosedNames(in) : Names{ReadName(in)};
  in.Expect("FOR");
  unpivot.name_column = ReadName(in);
  in.Expect("IN");
  unpivot.groups = ReadEnclosedList(in, ReadUnpivotGroup);
  in.Expect(")");
  return unpivot;
}

FromPtr ReadCommaJoin(Cursor& in, const FromPtr& left) {
  const Position position = in.Next().position;
  return MakeFrom({Join{Join::Kind::kCross, left, ReadPrimaryItem(in)}, position});
}

Sample ReadSampleMethod(Cursor& in) {
  Sample sample{.kind = Sample::Kind::kBucket, .position = in.position()};
  if (in.Accept("BUCKET")) {
    sample.bucket = ReadInteger(in);
    in.Expect("OUT OF");
    sample.bucket_count = ReadInteger(in);
    if (in.Accept("ON")) sample.bucket_on = ReadList(in, ReadExpr);
    return sample;
  }
  if (in.Is(TokenKind::kWord) && in.At(")", 1)) in.Refuse("TABLESAMPLE by a number of bytes");
  sample.amount = ReadValueExpr(in);
  sample.kind = in.ExpectAny({"PERCENT", "ROWS"}) == "ROWS" ? Sample::Kind::kRows : Sample::Kind::kPercent;
  return sample;
}

}  // namespace

std::optional<Sample> TryReadSample(Cursor& in) {
  if (!in.At("TABLESAMPLE (")) return std::nullopt;
  in.Next();
  Sample sample = ReadEnclosed(in, ReadSampleMethod);
  if (in.At("(", 1) && in.Accept("REPEATABLE")) sample.seed = ReadEnclosed(in, ReadInteger);
  return sample;
}

FromItem ReadInlineTable(Cursor& in) {
  const Position position = in.Next().position;
  Values values{ReadList(in, [](Cursor& row) { return RowFields(ReadExpr(row)); })};
  FromItem item{DerivedTable{MakeQuery({std::move(values), position})}, position};
  ReadAlias(in, item);
  return item;
}

FromPtr TryReadFromExtension(Cursor& in, const FromPtr& input) {
  const Position position = in.position();
  if (in.At("LATERAL VIEW")) return AddLateralViews(input, {ReadLateralView(in)});
  if (!in.AtAny({"PIVOT", "UNPIVOT"})) return TryReadJoin(in, input);
  FromItem item =
      in.At("PIVOT") ? FromItem{ReadPivot(in, input), position} : FromItem{ReadUnpivot(in, input), position};
  if (in.Accept("AS") || AtTableAlias(in)) item.alias = ReadName(in);
  return MakeFrom(std::move(item));
}

// As in Spark and Hive, a comma binds like any other join: ON can see the tables before it.
FromPtr ReadFrom(Cursor& in) {
  Cursor::Level level(in);
  FromPtr from = ReadPrimaryItem(in);
  while (true) {
    FromPtr extended = in.At(",") ? ReadCommaJoin(in, from) : TryReadFromExtension(in, from);
    if (!extended) return from;
    from = std::move(extended);
    level.Wrap();
  }
}

}  // namespace skep::ast
