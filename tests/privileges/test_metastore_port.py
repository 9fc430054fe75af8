"""The metastore port holds each caller to the same rules."""

import pytest

from tools.metastore.calls import api, new_partition, new_table, table_lock

USER, ROLE = api.PrincipalType.USER, api.PrincipalType.ROLE
GRANT, REVOKE = api.GrantRevokeType.GRANT, api.GrantRevokeType.REVOKE


def on_table(database, table):
    return api.HiveObjectRef(api.HiveObjectType.TABLE, database, table)


def bag(database, table, name, kind=USER, grantor="root"):
    info = api.PrivilegeGrantInfo("select", 0, grantor, USER, False)
    return api.PrivilegeBag([api.HiveObjectPrivilege(on_table(database, table), name, kind, info)])


def calls_of(database, days):
    partition = new_partition(days, [3])
    figures = api.ColumnStatisticsObj(
        "n", "int", api.ColumnStatisticsData(longStats=api.LongColumnStatsData(1, 2, 0, 2))
    )
    statistics = api.ColumnStatistics(api.ColumnStatisticsDesc(True, database, "days"), [figures])
    return {
        "get_table": (database, "days"),
        "get_fields": (database, "days"),
        "get_partitions": (database, "days", -1),
        "get_partition_names": (database, "days", -1),
        "get_partitions_by_names": (database, "days", ["day=1"]),
        "get_table_statistics_req": (api.TableStatsRequest(database, "days", ["n"]),),
        "update_table_column_statistics": (statistics,),
        "add_partition": (partition,),
        "lock": (table_lock(database, "days"),),
        "drop_partition": (database, "days", ["1"], True),
        "rename_partition": (database, "days", ["1"], partition),
        "truncate_table": (database, "days", None),
        "drop_table": (database, "days", True),
        "create_table": (new_table(database, "fresh"),),
        "drop_database": (database, True, True),
        "alter_database": (database, api.Database(database, ownerName="bob", ownerType=USER)),
        "create_function": (api.Function("f", database, "a.B", "bob", USER, 0, 1, []),),
        "get_next_notification": (api.NotificationEventRequest(0, 1),),
        "get_role_names": (),
        "create_role": (api.Role(database, 0, "bob"),),
        "grant_role": ("admin", f"heir_of_{database}", USER, "root", USER, False),
        "get_principals_in_role": (api.GetPrincipalsInRoleRequest("admin"),),
        "list_roles": ("root", USER),
        "grant_privileges": (bag(database, "days", "bob"),),
    }


@pytest.mark.parametrize(
    ("needed", "methods"),
    [
        ("UPDATE", "get_table get_fields get_partitions get_partition_names get_partitions_by_names"),
        ("SELECT", "get_table_statistics_req"),
        ("INSERT", "update_table_column_statistics add_partition lock"),
        ("DELETE", "drop_partition"),
    ],
)
def test_a_call_needs_its_privilege(users, ann, bob, needed, methods):
    calls = calls_of(users.database, ann.hms.get_table(users.database, "days"))
    if needed != "UPDATE":
        ann.run("GRANT ALL ON days TO USER bob", f"REVOKE {needed} ON days FROM USER bob")
    for method in methods.split():
        assert f"{users.database}.days" in bob.call_refusal(method, *calls[method])
    ann.run(f"GRANT {needed} ON days TO USER bob")
    for method in methods.split():
        getattr(bob.hms, method)(*calls[method])


@pytest.mark.parametrize(
    ("allowed", "methods"),
    [
        ("ann", "grant_privileges rename_partition truncate_table drop_table create_table drop_database"),
        ("ops", "alter_database create_function get_next_notification get_role_names create_role grant_role"),
        ("ops", "get_principals_in_role list_roles"),
    ],
)
def test_a_call_needs_an_owner_or_an_admin(users, ann, bob, allowed, methods):
    calls = calls_of(users.database, ann.hms.get_table(users.database, "days"))
    ann.run("GRANT ALL ON days TO USER bob")
    for method in methods.split():
        bob.call_refusal(method, *calls[method])
    assert ann.value("SELECT count(*) FROM days") == 2
    caller = users(allowed)
    for method in methods.split():
        getattr(caller.hms, method)(*calls[method])


def test_a_bulk_read_leaves_out_what_is_not_ones_to_see(users, ann, bob):
    ann.run("GRANT SELECT ON days TO USER bob", "ALTER TABLE days SET TBLPROPERTIES ('a.password' = 'honey')")
    (seen,) = bob.hms.get_table_objects_by_name(users.database, ["days", "pay"])
    assert "a.password" not in seen.parameters | bob.hms.get_table(users.database, "days").parameters
    assert ann.hms.get_table(users.database, "days").parameters["a.password"] == "honey"


def test_secrets_in_partitions_and_jdbc_urls_are_the_owners(users, ann, bob):
    ann.run(
        "GRANT SELECT, INSERT ON days TO USER bob",
        "ALTER TABLE days SET TBLPROPERTIES ('source' = 'jdbc:postgresql://localhost/shop?password=honey')",
        "ALTER TABLE days SET SERDEPROPERTIES ('a.password' = 'honey')",
        "ALTER TABLE days ADD PARTITION (day=3)",
    )
    partition = bob.hms.get_partition(users.database, "days", ["3"])
    assert "honey" not in repr((partition, bob.hms.get_partitions(users.database, "days", -1)))
    assert "honey" not in repr(bob.hms.get_table(users.database, "days"))

    partition.parameters["numRows"] = "5"
    bob.hms.alter_partition(users.database, "days", partition)
    stored = ann.hms.get_partition(users.database, "days", ["3"])
    assert (stored.parameters["numRows"], stored.sd.serdeInfo.parameters["a.password"]) == ("5", "honey")


def test_a_writer_may_alter_only_statistics(users, ann, bob, tmp_path):
    ann.run("GRANT SELECT ON days TO USER bob", "ALTER TABLE days SET TBLPROPERTIES ('a.password' = 'honey')")
    table = bob.hms.get_table(users.database, "days")
    partition = bob.hms.get_partition(users.database, "days", ["1"])
    table.parameters["numRows"] = partition.parameters["numRows"] = "5"
    alters = [("alter_table", users.database, "days", table), ("alter_partition", users.database, "days", partition)]
    for call in alters:
        assert "lacks INSERT" in bob.call_refusal(*call)
    ann.run("GRANT INSERT ON days TO USER bob")
    for method, *arguments in alters:
        getattr(bob.hms, method)(*arguments)
    assert ann.hms.get_table(users.database, "days").parameters.items() >= {("numRows", "5"), ("a.password", "honey")}
    table.owner, partition.sd.location = "bob", str(tmp_path)
    for call in alters:
        assert "lacks ownership" in bob.call_refusal(*call)


def test_what_a_caller_creates_is_the_callers(root, bob):
    for user, owner in ((bob, "bob"), (root, "tester")):
        name = f"{bob.home}_{user.name}"
        user.hms.create_database(api.Database(name, ownerName="tester", ownerType=USER))
        user.hms.create_table(new_table(name, "t"))
        assert root.hms.get_database(name).ownerName == root.hms.get_table(name, "t").owner == owner


def test_no_location_leads_to_anothers_table(users, bob, tmp_path):
    mine = new_table(bob.home, "mine", keys={"k": "int"})
    bob.hms.create_table(mine)
    bob.hms.add_partition(new_partition(mine, [1]))

    def calls(folder):
        by_path = new_table(bob.home, "by_path", **{"spark.sql.sources.provider": "parquet"})
        by_path.sd.serdeInfo.parameters["path"] = str(folder)
        moved = bob.hms.get_table(bob.home, "mine")
        moved.sd.location = str(folder)
        return [
            ("create_table", new_table(bob.home, "x", location=folder, EXTERNAL="TRUE")),
            ("create_table", by_path),
            ("add_partition", new_partition(mine, [2], folder)),
            ("alter_partition", bob.home, "mine", new_partition(mine, [1], folder)),
            ("alter_table", bob.home, "mine", moved),
            ("create_database", api.Database(f"{bob.home}_2", locationUri=str(folder))),
        ]

    for folder in (users.folder / "pay", users.folder / "days" / ".." / "pay", users.folder.parent / ".skep-trash"):
        for call in calls(folder):
            bob.call_refusal(*call)
    for method, *arguments in calls(tmp_path):
        getattr(bob.hms, method)(*arguments)


def test_a_lock_is_its_holders(users, ann, bob):
    held = ann.hms.lock(table_lock(users.database, "pay")).lockid
    assert "does not hold the lock" in bob.call_refusal("unlock", api.UnlockRequest(held))
    assert ann.hms.check_lock(api.CheckLockRequest(held)).state == api.LockState.ACQUIRED
    ann.hms.unlock(api.UnlockRequest(held))


def test_roles_and_grants_by_hives_calls(users, root, ann, bob):
    role, member = f"by_port_{users.database}", users(f"member_{users.database}")
    pay = on_table(users.database, "pay")
    root.hms.create_role(api.Role(role, 0, "root"))
    assert root.hms.grant_revoke_role(api.GrantRevokeRoleRequest(GRANT, role, member.name, USER, "root", USER)).success
    assert ann.hms.grant_privileges(bag(users.database, "pay", role, ROLE))
    assert member.value("SELECT amount FROM pay") == 9

    assert [each.roleName for each in member.hms.list_roles(member.name, USER)] == [role, "public"]
    (grant,) = root.hms.list_privileges(role, ROLE, pay)
    assert (grant.grantInfo.privilege, grant.grantInfo.grantor) == ("SELECT", "ann")
    assert root.hms.list_privileges(role, ROLE, api.HiveObjectRef()) == [grant]
    assert bob.hms.list_privileges(None, None, pay) == []
    held = root.hms.get_privilege_set(pay, member.name, [])
    assert (held.userPrivileges, held.rolePrivileges) == ({member.name: []}, {role: [grant.grantInfo]})
    assert len(root.hms.get_privilege_set(pay, "ann", []).userPrivileges["ann"]) == 4
    admins = root.hms.get_principals_in_role(api.GetPrincipalsInRoleRequest("admin")).principalGrants
    assert {"root", "ops"} <= {each.principalName for each in admins}

    revoke = api.GrantRevokePrivilegeRequest(REVOKE, bag(users.database, "pay", role, ROLE))
    assert "which another has granted" in bob.call_refusal("grant_revoke_privileges", revoke)
    ann.hms.grant_revoke_privileges(revoke)
    member.refusal("SELECT amount FROM pay")
    assert root.hms.revoke_role(role, member.name, USER)
    assert root.hms.drop_role(role)
    assert role not in root.hms.get_role_names()
