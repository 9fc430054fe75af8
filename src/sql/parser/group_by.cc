#include "sql/parser/grammar.h"

namespace skep::ast {
namespace {

constexpr size_t kMaxGroupingSets = 4096;

/// Positions in GroupBy::keys.
using KeySet = std::vector<size_t>;
using KeySets = std::vector<KeySet>;

void CheckSetCount(const Cursor& in, size_t count) {
  if (count > kMaxGroupingSets) {
    throw SqlError(kLimitExceeded, in.position(), "GROUP BY has more than {} grouping sets", kMaxGroupingSets);
  }
}

/// Each set of `left` joined to each set of `right`.
KeySets Product(Cursor& in, KeySets left, const KeySets& right) {
  CheckSetCount(in, left.size() * right.size());
  KeySets product;
  for (KeySet& first : left) {
    in.Repeat(first.size() * (right.size() - 1));
    product.insert(product.end(), right.size() - 1, first);
    product.push_back(std::move(first));
    auto set = product.end() - std::ssize(right);
    for (const KeySet& second : right) {
      in.Repeat(std::max<size_t>(second.size(), 1));
      (set++)->append_range(second);
    }
  }
  return product;
}

KeySets Rollup(Cursor& in, const KeySets& groups) {
  CheckSetCount(in, groups.size() + 1);
  KeySets sets(1);
  for (const KeySet& group : groups) {
    in.Repeat(sets.back().size());
    sets.push_back(sets.back());
    sets.back().append_range(group);
  }
  std::ranges::reverse(sets);
  return sets;
}

KeySets Cube(Cursor& in, const KeySets& groups) {
  KeySets sets(1);
  for (const KeySet& group : groups) sets = Product(in, std::move(sets), {group, {}});
  return sets;
}

/// `key`, `(key, key)` or `()`.
KeySet ReadKeySet(Cursor& in, Exprs& keys) {
  KeySet set;
  if (in.Accept("( )")) return set;
  const bool is_enclosed = in.At("(");
  const ExprPtr written = ReadExpr(in);
  for (const ExprPtr& key : is_enclosed ? RowFields(written) : Exprs{written}) {
    set.push_back(keys.size());
    keys.push_back(key);
  }
  return set;
}

bool AtAnalytics(const Cursor& in) { return in.AtAny({"ROLLUP (", "CUBE (", "GROUPING SETS"}); }

KeySets ReadElement(Cursor& in, Exprs& keys) {
  const Cursor::Level level(in);
  if (!AtAnalytics(in)) return {ReadKeySet(in, keys)};
  const Phrase kind = in.AcceptAny({"ROLLUP", "CUBE", "GROUPING SETS"});
  KeySets sets;
  in.Expect("(");
  do {
    if (kind != "GROUPING SETS" && in.At("( )")) in.Fail("an expression");
    sets.append_range(kind == "GROUPING SETS" ? ReadElement(in, keys) : KeySets{ReadKeySet(in, keys)});
    CheckSetCount(in, sets.size());
  } while (in.Accept(","));
  in.Expect(")");
  if (kind == "GROUPING SETS") return sets;
  return kind == "CUBE" ? Cube(in, sets) : Rollup(in, sets);
}

}  // namespace

GroupBy ReadGroupBy(Cursor& in) {
  GroupBy group;
  if (in.At("ALL") && !in.AtAny({",", ".", "("}, 1)) {
    in.Next();
    return {.is_all = true};
  }
  bool has_analytics = false;
  KeySets sets(1);
  KeySets plain_groups;
  do {
    const bool is_plain = !AtAnalytics(in);
    has_analytics |= !is_plain;
    const KeySets element = ReadElement(in, group.keys);
    // In Spark `(1, 2)` here is a constant row, not two places in the select list.
    const auto is_literal = [&](size_t key) { return group.keys[key]->As<Literal>() != nullptr; };
    if (is_plain && element[0].size() > 1 && std::ranges::any_of(element[0], is_literal)) {
      in.Refuse("A constant among GROUP BY keys in parentheses");
    }
    plain_groups.push_back(element.front());
    sets = Product(in, std::move(sets), element);
  } while (in.Accept(","));

  if (has_analytics || group.keys.empty()) {
    group.sets = std::move(sets);
  } else if (in.Accept("WITH ROLLUP")) {
    group.sets = Rollup(in, plain_groups);
  } else if (in.Accept("WITH CUBE")) {
    group.sets = Cube(in, plain_groups);
  } else if (in.At("GROUPING SETS")) {
    group.sets = ReadElement(in, group.keys);
  }
  return group;
}

}  // namespace skep::ast
