package guard_test

import (
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestTasksThatSayTheyDestroyAreFollowed(t *testing.T) {
	w := newWorld(t, true)
	gittest.Write(t, w.Project,
		"package.json", "\ufeff"+`{"scripts": {
			"test": "prisma migrate reset --force && jest",
			"db:reset": "npm run fresh-schema && npm run seed", "fresh-schema": "npm run schema",
			"schema": "prisma migrate reset --force",
			"reset": "rimraf node_modules dist && npm run reset",
			"prenuke": "git clean -fd", "nuke": "rimraf dist",
			"wipe": "rm -rf"}}`,
		"api/package.json", `{"scripts": {"db:drop": "dropdb app", "purge": "rm -rf notes"}}`,
		"Makefile", "COMPOSE := docker compose\nclean:\n\tgit clean -fdx\ndown:\n\t@$(COMPOSE) down $(FLAGS)\n"+
			"db-reset: FLAGS = -v\ndb-reset: volumes\nvolumes:\n\t$(COMPOSE) down -v\npurge:\n\trm -rf $(shell ls -d out)/* $(DIR)\n",
		"justfile", "drop table:\n    psql -c 'DROP TABLE {{table}}'\n",
		"composer.json", `{"scripts": {"db:wipe": "@php artisan db:wipe"}}`,
	)
	w.expect(t,
		"pass: npm test; npm run test; yarn test; make clean down",
		"db.reset: npm run db:reset",
		"db.reset: cd src && pnpm db:reset",
		"db.reset: yarn run db:reset",
		"db.reset: bun run db:reset",
		"pass: npm run reset",
		"pass: npm run db:drop",
		"db.destroy: npm --prefix api run db:drop",
		"pass: npm --prefix api run purge",
		"git.clean: npm run nuke",
		"delete.unsaved: npm run wipe -- notes",
		"infra.volume: make -j4 db-reset",
		"pass: make -n db-reset",
		"pass: make purge",
		"delete.unsaved: make purge DIR=notes",
		"db.destroy: just drop users",
		"db.reset: composer db:wipe",
	)
}

func TestTasksAreFollowedFurther(t *testing.T) {
	w := newWorld(t, true)
	gittest.Write(t, w.Project,
		"package.json", `{"scripts": {"db:reset": "npm run db:nuke -w packages/db", "db:drop": "./drop.sh",
			"db:wipe": "psql -f drop.sql", "setup": "./drop.sh"}}`,
		"packages/db/package.json", `{"name": "@shop/db", "scripts": {"db:nuke": "dropdb shop"}}`,
		"packages/web/package.json", `{"name": "web", "scripts": {"db:nuke": "rimraf .cache"}}`,
		"drop.sh", "#!/bin/sh\ndropdb shop\n",
		"drop.sql", "DROP TABLE orders;\n",
		"Makefile", "include mk/*.mk\ndrop-%:\n\tdropdb $*\n",
		"mk/db.mk", "db-destroy:\n\tdocker compose exec web npm run db:reset\n",
		"justfile", "out := 'dist'\npurge:\n    rm -rf {{out}}\n",
	)
	gittest.Run(t, w.Project, "add", "drop.sh", "drop.sql")
	gittest.Run(t, w.Project, "commit", "-m", "Add scripts", "drop.sh", "drop.sql")
	w.expect(t,
		"db.destroy: pnpm --filter db db:nuke",
		"db.destroy: pnpm --filter '@shop/*' run db:nuke",
		"db.destroy: yarn workspace @shop/db db:nuke",
		"db.destroy: pnpm -r db:nuke",
		"db.destroy: npx turbo run build db:nuke",
		"pass: pnpm --filter web db:nuke; npm run db:nuke -w packages/web; turbo run db:nuke --filter=web",
		"db.destroy: npm run db:reset",
		"db.destroy: node --run db:drop",
		"db.destroy: npm run db:wipe",
		"pass: npm run setup; ./drop.sh",
		"db.destroy: ssh host 'cd /srv/app && npm run db:reset'",
		"db.destroy: make db-destroy",
		"db.destroy: make drop-shop",
		"pass: just purge",
		"delete.unsaved: just out=notes purge",
	)
}
