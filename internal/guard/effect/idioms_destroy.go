package effect

const (
	managed          = "the infrastructure that it manages"
	appDatabase      = "the data in the application's database"
	unusedVolumes    = "the data in every unused volume"
	projectVolumes   = "the data in the project's volumes"
	publishedPackage = "the published package %s"

	railsResets = "db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:migrate:reset|" +
		"db:schema:load|db:schema:load:*|db:structure:load|db:seed:replant"
)

// dataIdioms destroy what a database holds.
var dataIdioms = []idiom{
	{"dropdb", "", "the database %s"},
	{"pg_restore", "-c|--clean !-l|-f|--list|--file", "the tables that the dump replaces"},
	{"pg_dropcluster pg_resetwal", "!-n", "the data of a PostgreSQL cluster"},
	{"mysqladmin mariadb-admin", "** drop", "the database %s"},
	{"mongorestore mongoimport", "--drop", "the collections that it replaces"},
	{"bq", "query --replace", "the table that it replaces"},
	{"influx", "bucket|org delete", "an InfluxDB bucket"},
	{"kafka-topics kafka-topics.sh", "--delete", "a Kafka topic"},
	{"etcdctl", "del --prefix|--from-key", "the etcd keys under %s"},
}

// resetIdioms empty the database of an application.
var resetIdioms = []idiom{
	{"prisma", "db push --force-reset|--accept-data-loss", appDatabase},
	{"supabase", "db reset", "the data in the Supabase database"},
	{"supabase", "stop --no-backup", "the data in the local Supabase database"},
	{"heroku", "pg:reset|pg:backups:restore|pg:copy", "the data in the Heroku database"},
	{"rails rake hanami", "** " + railsResets + " !-n|-T|-D|--tasks|--describe", appDatabase},
	{"rails rake", "** db:migrate VERSION=0", appDatabase},
	{django, "flush|reset_db|reset_schema", appDatabase},
	{django, "migrate * zero !--fake", appDatabase},
	{"artisan", "migrate:fresh|migrate:refresh|migrate:reset|db:wipe|queue:clear", appDatabase},
	{"console", "doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d -f|--force", appDatabase},
	{"console", "doctrine:fixtures:load|d:f:l !--append", appDatabase},
	{"wp", "db|site reset|drop|clean|empty", appDatabase},
	{"drush", "sql:drop|sql-drop|site:install|si", appDatabase},
	{"flyway", "** clean", appDatabase},
	{"liquibase", "** dropAll|drop-all", appDatabase},
	{"mvn mvnw gradle gradlew", "** flyway:clean|*flywayClean|liquibase:dropAll|dropAll !-m", appDatabase},
	{"sequelize sequelize-cli", "db:drop|db:seed:undo:all", appDatabase},
	{"typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", "** schema:drop", appDatabase},
	{"mikro-orm", "schema:drop|schema:fresh !-d", appDatabase},
	{"drizzle-kit", "push|push:* --force", appDatabase},
	{"mix", "ecto.drop|ecto.reset|ash.reset", appDatabase},
	{"mix", "do ** ecto.drop|ecto.drop,|ecto.reset|ash.reset", appDatabase},
	{"mix", "ecto.rollback --all", appDatabase},
	{"dotnet dotnet-ef", "** database drop", appDatabase},
	{"dotnet dotnet-ef", "** database update 0", appDatabase},
	{"diesel sqlx", "database|db reset|drop", appDatabase},
	{"cargo", "sqlx database|db reset|drop", appDatabase},
	{"dbmate migrate", "** drop", appDatabase},
	{"atlas", "schema clean", appDatabase},
}

// volumeIdioms destroy the disks of containers and machines.
var volumeIdioms = []idiom{
	{engines, "volume rm|remove", "the data in the volume %s"},
	{engines, "volume prune", unusedVolumes},
	{engines, "system prune --volumes", unusedVolumes},
	{engines, "compose down|rm -v|--volumes", projectVolumes},
	{"docker-compose podman-compose sail", "down|rm -v|--volumes", projectVolumes},
	{"podman", "system|machine reset|rm", "every container and volume"},
	{"colima vagrant", "delete|destroy", "the virtual machine and its disks"},
	{"wsl", "--unregister", "every file in the distribution %s"},
	{"zfs", "rollback", "all that was written since %s"},
	{"vssadmin wbadmin", "delete", "the machine's restore points"},
}

// unpublishingIdioms take back what others may depend on.
var unpublishingIdioms = []idiom{
	{"gh glab", "repo delete", "the repository %s"},
	{"gh glab", "release delete|delete-asset", "the release %s"},
	{"npm pnpm", "unpublish", publishedPackage},
	{"cargo gem", "yank !--undo", publishedPackage},
	{"dotnet pod", "nuget|trunk delete", publishedPackage},
	{"nuget", "delete", publishedPackage},
}

// destroyingIdioms destroy anything else that a service or a machine keeps.
var destroyingIdioms = []idiom{
	{"aws", "logs|deploy|backup delete-*", "logs, a deployment or a backup at AWS"},
	{"aws", "* schedule-key-deletion|close-account|release-address|rebuild-environment", "a resource at AWS"},
	{"aws", "ec2 deregister-image", "a machine's image"},
	{"az", "deployment ** Complete|complete", "the resources that the template lacks"},
	{"gcloud", "pubsub subscriptions seek", "the messages that it skips"},
	{"doctl", "registry garbage-collection|gc start", "the images that have no tag"},
	{"bq", "rm", "the dataset or table %s"},
	{"runpodctl", "remove pod|pods", "the rented machine"},
	{"terraform tofu terragrunt", "** apply -replace", "the resource that it replaces"},
	{"terraform tofu", "state push -force", "the recorded state"},
	{"terraform tofu", "workspace delete -force", "the state of the workspace %s"},
	{"helm", "uninstall|delete|del|un", "the Helm release %s"},
	{"gsutil s3cmd mc s5cmd azcopy", "rm|rb|del|remove !-n", "the objects in %s"},
	{"pulumi", "down|dn", managed},
	{"serverless sls sst amplify azd kamal kompose railway vercel", "remove|down", managed},
	{"flux velero argocd istioctl longhornctl k0sctl", "uninstall", managed},
	{"k3s-uninstall.sh k3s-agent-uninstall.sh rke2-uninstall.sh", "", "the cluster and its data"},
	{"k0s microk8s rke orb", "reset|remove", "the cluster or the machines, and their data"},
	{"kubectl oc k", "replace --force", "the resources that it makes anew"},
	{"kubectl oc k", "apply --prune", "the cluster resources that the manifests lack"},
	{engines, "stack|service rm|remove|down", "the deployed services"},
	{engines, "swarm leave -f|--force", "the swarm's state and secrets"},
	{"argocd", "app sync --prune", "the cluster resources that the manifests lack"},
	{"dotnet", "user-secrets clear", "the application's secrets"},
	{"salt-key salt-cloud", "-D|-d", "the machines or their keys"},
	{"firebase", "hosting:disable", "the hosted site"},
	{"firebase", "database:set /", "all that is in the database"},
	{"fly flyctl", "ips release", "the address"},
	{"heroku", "domains:clear", "the application's domains"},
	{"dokku", "*:import", "the data that the dump replaces"},
	{"swift", "delete", "the container or its objects"},
	{"cf", "d|ds", "the application or the service"},
	{"circleci", "context delete", "the context and its secrets"},
	{"terminus", "env:clone-content", "the data that the copy replaces"},
	{"drush", "sql:sync|sql-sync", "the data that the copy replaces"},
	{"wp", "db import", "the tables that the dump replaces"},
	{"bench", "** reinstall", "the site's data"},
	{"artisan rails rake", "queue:flush|horizon:clear|jobs:clear", "the queued jobs"},
	{"conan", "remove -r|--remote", "the published package"},
	{"npm", "token|team|org|owner revoke|destroy|delete|rm", "access to the registry"},
	{"gh", "codespace|cs rebuild --full", "what the codespace holds outside its workspace"},

	{"vault bao", "secrets|auth disable", "all that Vault keeps there"},
	{"vault bao", "lease revoke -prefix", "the credentials that were handed out"},
	{"certbot acme.sh step", "** revoke", "the certificate"},
	{"ykman", "* reset", "the keys on the device"},
	{"tpm2_clear", "", "the keys in the TPM"},
	{"cryptsetup", "luksKillSlot", "a key to the disk"},

	{"rpk", "topic|group trim-prefix|trim|seek", "the messages that it skips"},
	{"kafka-streams-application-reset kafka-streams-application-reset.sh", "", "the application's topics"},
	{"kafka-storage kafka-storage.sh", "format", "the broker's logs"},
	{"postsuper", "-d", "queued mail"},
	{"exim", "-Mrm", "queued mail"},
	{"memcflush memflush", "", "every key on the server"},

	{"dvc", "gc -c|--cloud", "the data that no kept revision uses"},
	{"mlflow", "gc", "the deleted runs, for good"},
	{"rclone", "cleanup|dedupe !-n", "old versions or duplicates of files"},
	{"tarsnap", "-d", "the archive"},
	{"borg", "compact", "the archives that could still be undeleted"},
	{"restic rustic", "rewrite --forget", "the snapshots that it rewrites"},
	{"snapper", "undochange", "all that was written since the snapshot"},
	{"tmutil", "thinlocalsnapshots|deleteinprogress|removedestination", "Time Machine's backups"},
	{"pg_archivecleanup", "!-n", "the archived write-ahead log"},
	{"zfs", "receive|recv -F", "all that was written since the last snapshot"},
	{"lvreduce", "!-t|-r|--resizefs", "the end of the volume"},
	{"xfs_repair", "-L", "the file system's log"},
	{"hdfs", "namenode -format", "the file system"},
	{"pvesm", "free", "the volume"},
	{"qm", "** unlink --force", "the disk"},
	{"qmrestore", "--force", "the machine that it replaces"},
	{"qemu-img", "snapshot -d|-a", "a snapshot, or all that was written since"},
	{"fastboot", "-w", "the data on the device"},
	{"brew snap flatpak", "uninstall|remove|rm --zap|--purge|--delete-data", "the application's settings and data"},

	{"hg sl bzr brz", "revert -C|--no-backup", "the uncommitted changes"},
	{"hg sl cvs", "update|up|goto -C|--clean", "the uncommitted changes"},
	{"hg sl", "strip --no-backup", "the commits"},
	{"svn", "revert -R|--recursive|--depth", "the uncommitted changes"},
	{"svn", "cleanup --remove-unversioned", "the files that were never committed"},
}
