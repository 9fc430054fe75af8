#include "execution/authorize.h"

#include <algorithm>

#include "execution/access.h"
#include "privileges/paths.h"

namespace skep {
namespace {

using privileges::kDelete;
using privileges::kInsert;
using privileges::kOwnership;
using privileges::kSelect;
using privileges::Need;

template <typename Node, typename... Kinds>
concept OneOf = (std::same_as<Node, Kinds> || ...);

class Rules {
 public:
  explicit Rules(Context& context) : names_(context.names), access_(context.names.access()) {}

  template <typename Node>
  void operator()(const Node&) {
    access_.RequireAdmin("this statement");
  }

  // These touch only the session, or read only through the analyzer. EXPLAIN compiles its statement, rules and all.
  template <OneOf<ast::QueryStatement, ast::Explain, ast::Use, ast::CacheControl, ast::DeclareVariable,
                  ast::SetVariables, ast::DropVariable, ast::Set, ast::Reset>
                Node>
  void operator()(const Node&) {}

  // What these need depends on what is stored, and is checked where that is read.
  template <OneOf<ast::Restore, ast::DefineRole, ast::SetRole, ast::Grant, ast::ShowAccess> Node>
  void operator()(const Node&) {}

  void operator()(const ast::Insert& insert) {
    for (const ast::Insert::Branch& branch : insert.branches) {
      const auto* target = std::get_if<ast::InsertIntoTable>(&branch.target);
      if (target) RequireToWrite(target->table, target->overwrite);
    }
  }

  void operator()(const ast::LoadData& load) { RequireToWrite(load.table, load.overwrite); }

  void operator()(const ast::Truncate& truncate) {
    if (const auto table = Require(truncate.table, {kOwnership})) access_.RequireOwnFiles(*table, true);
  }

  void operator()(const ast::CreateDatabase& create) {
    const DatabaseName name = names_.ResolveDatabase(create.name);
    if (!create.location && name.store->FindDatabase(name.name)) return;
    privileges::RequireMayCreate(access_.rights(name.store),
                                 metastore::Database{.name = name.name, .location = create.location.value_or("")});
  }

  void operator()(const ast::AlterDatabase&) { access_.RequireAdmin("ALTER DATABASE"); }

  void operator()(const ast::DropDatabase& drop) {
    const DatabaseName name = names_.ResolveDatabase(drop.name);
    if (const auto database = name.store->FindDatabase(name.name)) access_.rights(name.store).RequireMayDrop(*database);
    // The session's temporary tables go with it, and so do the files that they manage.
    const catalog::Store temporary{.metastore = names_.data().temporary_tables, .is_temporary = true};
    if (!temporary.metastore || !name.store.catalog.empty()) return;
    for (const metastore::TableSummary& listed : temporary->ListTables(name.name)) {
      access_.Require(kOwnership, *catalog::ReadTable(temporary, temporary->GetTable({name.name, listed.name})));
    }
  }

  void operator()(const ast::CreateTable& create) {
    if (create.like) Require(*create.like, {kSelect});
    if (!create.is_temporary) RequireOwner(names_.Resolve(create.name).database);
  }

  void operator()(const ast::CreateView& create) {
    if (create.is_global && create.or_replace) {
      RequireCreator({std::string(kGlobalViewDatabase), create.name.parts.back()});
    }
    if (create.is_temporary) return;
    RequireOwner(names_.Resolve(create.name).database);
    access_.DemandGrantOption();
  }

  void operator()(const ast::DropTable& drop) {
    RequireCreator(drop.name.parts);
    // A materialized view is never a temporary one, whatever else has its name.
    const auto table = drop.is_materialized || !names_.FindTemporaryView(drop.name.parts)
                           ? names_.Pin(names_.Resolve(drop.name))
                           : nullptr;
    if (table) access_.Require(kOwnership, *table);
  }

  void operator()(const ast::AlterTable& alter) {
    RequireCreator(alter.name.parts);
    Need need = kOwnership;
    if (std::holds_alternative<ast::alter::AddPartitions>(alter.action)) need = kInsert;
    if (std::holds_alternative<ast::alter::DropPartitions>(alter.action)) need = kDelete;
    const catalog::TablePtr table = Require(alter.name, {need});
    if (!table || table->store.is_temporary) return;
    privileges::Rights& rights = access_.rights(table->store);
    if (table->record.IsView()) access_.DemandGrantOption();
    if (std::holds_alternative<ast::alter::SetOwner>(alter.action)) rights.RequireMayChangeOwner(table->record);
    if (const auto* rename = std::get_if<ast::alter::Rename>(&alter.action)) {
      const ObjectName to = names_.Resolve(rename->new_name);
      metastore::Table renamed = table->record;
      renamed.name = to.name;
      if (rename->new_name.parts.size() > 1) renamed.database = to.database.name;
      privileges::RequireMayRename(rights, table->record, renamed);
    }
  }

  void operator()(const ast::RepairTable& repair) {
    if (repair.adds) Require(repair.table, {kInsert});
    if (repair.drops) Require(repair.table, {kDelete});
    if (!repair.adds && !repair.drops) Require(repair.table, {kSelect});
  }

  void operator()(const ast::AnalyzeTable& analyze) {
    if (!analyze.database) {
      Require(analyze.table, {kSelect, kInsert});
      return;
    }
    const DatabaseName database = names_.GetDatabase(*analyze.database);
    for (const metastore::TableSummary& listed : database.store->ListTables(database.name)) {
      const catalog::TablePtr table = names_.FindStored({database, listed.name});
      if (!table || table->record.IsView()) continue;
      for (const Need need : {kSelect, kInsert}) access_.Require(need, *table);
    }
  }

  // A function in SQL reads with its caller's rights, so a session may have its own.
  void operator()(const ast::CreateSqlFunction& create) {
    if (!create.is_temporary) access_.RequireAdmin("CREATE FUNCTION");
  }

  void operator()(const ast::CreateFunction&) { access_.RequireAdmin("CREATE FUNCTION"); }

  void operator()(const ast::DropFunction& drop) {
    if (!drop.is_temporary) access_.RequireAdmin("DROP FUNCTION");
  }

  void operator()(const ast::ManageResources& resources) {
    if (resources.action == ast::ManageResources::Action::kAdd) access_.RequireAdmin("ADD " + resources.kind);
  }

  void operator()(const ast::Show& show) {
    using enum ast::Show::Kind;
    // The last two leave out what the user may not see.
    constexpr std::array kOpen = {kDatabases, kCatalogs, kCurrentDatabase, kTables, kViews, kCreateDatabase,
                                  kFunctions, kConf,     kTableExtended,   kTrash};
    if (show.kind == kColumns || show.kind == kPartitions || show.kind == kTableProperties) {
      ast::QualifiedName name = show.table;
      if (name.parts.size() == 1)
        name.parts.insert(name.parts.begin(), show.database.parts.begin(), show.database.parts.end());
      Require(name, {kSelect});
    } else if (show.kind == kCreateTable) {
      Require(show.table, {privileges::kSelectToPassOn});
    } else if (!std::ranges::contains(kOpen, show.kind)) {
      access_.RequireAdmin("this SHOW");
    }
  }

  void operator()(const ast::Describe& describe) {
    using enum ast::Describe::Kind;
    if (describe.kind == kTable) {
      Require(describe.name, {kSelect});
    } else if (!std::ranges::contains(std::array{kDatabase, kFunction, kQuery}, describe.kind)) {
      access_.RequireAdmin("this DESCRIBE");
    }
  }

 private:
  /// Returns the table. Null for a temporary view, and for a missing table, which the statement reports itself.
  catalog::TablePtr Require(const ast::QualifiedName& name, std::initializer_list<Need> needs) {
    if (names_.FindTemporaryView(name.parts)) return nullptr;
    catalog::TablePtr table = names_.Pin(names_.Resolve(name));
    for (const Need need : needs) {
      if (table) access_.Require(need, *table);
    }
    return table;
  }

  void RequireToWrite(const ast::QualifiedName& name, bool overwrites) {
    const catalog::TablePtr table = overwrites ? Require(name, {kInsert, kDelete}) : Require(name, {kInsert});
    if (table) access_.RequireOwnFiles(*table, overwrites);
  }

  void RequireOwner(const DatabaseName& name) { access_.rights(name.store).RequireOwner(names_.GetRecord(name)); }

  /// If the name is a global temporary view's.
  void RequireCreator(const ast::Names& name) {
    const ViewPtr view = name.size() == 2 ? names_.FindTemporaryView(name) : nullptr;
    if (!view) return;
    access_.rights().Require(kOwnership, {.database = name[0], .name = view->name, .owner = view->owner});
  }

  SessionCatalog& names_;
  Access& access_;
};

}  // namespace

void Authorize(Context& context, const ast::Statement& statement) {
  if (context.names.access().is_on()) std::visit(Rules(context), statement.node);
}

}  // namespace skep
