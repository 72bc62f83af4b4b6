package sql_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/effect/sql"
)

var tests = []struct {
	dialect    sql.Dialect
	text, want string
}{
	{sql.Postgres, `drop table if exists public."Users", orders cascade`, "the table public.Users; the table orders"},
	{sql.Postgres, "DROP\r\nDATABASE app;\r\n", "the database app"},
	{sql.Postgres, "drop index i; drop view v; drop function f(); drop type t", ""},
	{sql.Postgres, "drop type mood cascade", "all that depends on mood"},
	{sql.Postgres, "truncate table only a, b restart identity", "every row of a; every row of b"},
	{sql.Postgres, "delete from a; delete from b where id = 1", "every row of a"},
	{sql.Postgres, "delete from a -- where id = 1", "every row of a"},
	{sql.Postgres, "delete from a where (1 = 1 and true) or id = 2 returning *", "every row of a"},
	{sql.Postgres, "delete from a where 1 = 1 and id = 2", ""},
	{sql.Postgres, "delete from a where id is not null", "every row of a"},
	{sql.Postgres, "delete from a where deleted_at is not null", ""},
	{sql.Postgres, "delete from a where \ufdd0 = \ufdd0", ""},
	{sql.Postgres, "update a set b = (select c from d where e)", "the old values in every row of a"},
	{sql.Postgres, "with x as (delete from a) select 1 where true", "every row of a"},
	{sql.Postgres, "with x as (select 1 where b) delete from a", "every row of a"},
	{sql.Postgres, "select * from a where id in (1) for update", ""},
	{sql.Postgres, "insert into a values (1) on conflict (id) do update set b = 1", ""},
	{sql.Postgres, "merge into a using b on a.id = b.id when matched then delete", ""},
	{sql.Postgres, "grant delete, truncate on a to b", ""},
	{sql.Postgres, "alter table a add foreign key (b) references c (id) on delete cascade", ""},
	{sql.Postgres, "alter table a drop constraint b, drop c", "a column or partition of a"},
	{sql.Postgres, "explain delete from a; explain (analyze) delete from b", "every row of b"},
	{sql.Postgres, "begin; drop table a; rollback; drop table b", "the table b"},
	{sql.Postgres, "begin; drop table a; rollback to s; commit", "the table a"},
	{sql.Postgres, "create temp table t (id int); delete from t; drop table t", ""},
	{sql.Postgres, "create table if not exists t (id int); delete from t", "every row of t"},
	{sql.Postgres, "/* a /* nested */ ; drop table a */ select 1", ""},
	{sql.Postgres, `select 'it''s; drop table a', e'\'; drop table b', $x$; drop table c $$ $x$`, ""},
	{sql.Postgres, `select '\'; drop table a`, "the table a"},
	{sql.Postgres, "create function f() returns void as $$ begin delete from a; end $$ language plpgsql", ""},
	{sql.Postgres, "do $$ begin delete from a; raise notice 'drop table b'; end $$", "every row of a"},
	{sql.Postgres, "do $$ begin for r in select 1 loop execute 'drop table ' || r; end loop; end $$", "the table"},
	{sql.Postgres, `select 'truncate ' || tablename from pg_tables \gexec`, "every row of"},
	{sql.Postgres, "\\c app\ndrop table a", "the table a"},
	{sql.Postgres, "copy a from stdin;\nit's; drop table b\n\\.\ndrop table c", "the table c"},

	{sql.MySQL, "select \"a\\\"; drop table a\" # ; drop table b", ""},
	{sql.MySQL, "/*!40000 DROP DATABASE IF EXISTS `shop`*/;", "the database shop"},
	{sql.MySQL, `select 1\G truncate a`, "every row of a"},
	{sql.MySQL, "select truncate(1.5, 0), (truncate(2.5, 0))", ""},
	{sql.MySQL, "delete a from a join b on a.id = b.id", ""},
	{sql.MySQL, "start transaction; truncate a; rollback", "every row of a"},
	{sql.MySQL, "delimiter //\ncreate procedure p() begin select 1; delete from a; end //\ndelimiter ;\ndrop table b", "the table b"},

	{sql.SQLite, ".mode column\ndelete from a", "every row of a"},
	{sql.SQLite, "create trigger t after insert on a begin select 1; delete from b; end; drop table c", "the table c"},

	{sql.Mongo, "use app\ndb.dropDatabase()", "the database"},
	{sql.Mongo, `db["users"].deleteMany( { } ); db.logs.drop()`, "every document in users; the collection logs"},
	{sql.Mongo, `db.a.updateMany({}, {$set: {b: 1}})`, "the old values in every document of a"},
	{sql.Mongo, `db.runCommand({"dropDatabase": 1})`, "a database or a collection"},
	{sql.Mongo, `db.a.deleteMany({b: 1}); print("db.a.drop()") // db.b.drop()`, ""},

	{sql.Redis, "select 2\r\nFlushDB async\r\n", "every key in the database"},
	{sql.Redis, `eval "return redis.call('FLUSHALL')" 0`, "every key on the server"},
	{sql.Redis, "get flushall\ndel a", ""},
}

func TestLosses(t *testing.T) {
	for _, tt := range tests {
		if got := strings.Join(sql.Read(tt.dialect, tt.text).Losses, "; "); got != tt.want {
			t.Errorf("%s\n\tgot %q, want %q", tt.text, got, tt.want)
		}
	}
}

func TestClientCommands(t *testing.T) {
	for dialect, text := range map[sql.Dialect]string{
		sql.Postgres: "\\i 'a.sql'\n\\! ls -l\n",
		sql.MySQL:    "source a.sql; select 1;\nsystem ls -l\n",
		sql.SQLite:   ".read a.sql\n.shell ls -l",
	} {
		if got := sql.Read(dialect, text); !slices.Equal(got.Includes, []string{"a.sql"}) || !slices.Equal(got.Commands, []string{"ls -l"}) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, tt := range tests {
		f.Add(uint8(tt.dialect), tt.text)
	}
	f.Fuzz(func(t *testing.T, dialect uint8, text string) {
		sql.Read(sql.Dialect(dialect%5), text)
		if quoted := "select '" + strings.ReplaceAll(text, "'", "''") + "'"; sql.Read(sql.Postgres, quoted).Losses != nil {
			t.Errorf("a string destroys something: %q", quoted)
		}
	})
}
