from webominer.warehouse import migrations


def test_an_upgrade_keeps_the_users_own_views_and_grants(warehouse, db):
    is_postgres = "://" in db
    with warehouse._write() as connection:
        run = connection.execution_options(no_parameters=True).exec_driver_sql
        run("""CREATE VIEW "Cheap: ones" AS SELECT title FROM offer_detail WHERE title LIKE '%a:b%'""")
        run('CREATE VIEW counted AS SELECT COUNT(*) AS n FROM "Cheap: ones"')
        if is_postgres:
            run("GRANT SELECT ON product, counted TO PUBLIC")
    with warehouse._write() as connection:
        migrations.upgrade(connection)
    assert warehouse.sql("SELECT n FROM counted") == [{"n": 0}]
    if is_postgres:
        with warehouse._read() as connection:
            granted = "SELECT table_name FROM information_schema.table_privileges WHERE grantee = 'PUBLIC'"
            assert {"product", "counted"} <= set(connection.exec_driver_sql(granted).scalars())
