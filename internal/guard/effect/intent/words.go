package intent

// The verbs that destroy, from the plainest to the most doubtful.
const (
	// destroying verbs mean it, whatever they are applied to.
	destroying = "delete del destroy purge drop wipe truncate erase nuke obliterate expunge annihilate shred " +
		"teardown deprovision unprovision undeploy decommission undefine unpublish rmr rb destruct " +
		"cleanse reimage dismantle disband cull eradicate demolish dissolve zeroize reprovision"
	// removing verbs also take a package or an entry off a list.
	removing = "remove rm rmdir terminate deregister unregister forget discard yank dispose retire offboard"
	// emptying verbs destroy when they are applied to data.
	emptying = "reset flush clear empty prune clean cleanup expire recreate reinit reinitialize overwrite " +
		"sanitize format fresh zap trim kill down uninstall reinstall rebuild"
	// retiring verbs destroy when they are applied to a credential.
	retiring = "unset revoke rotate regenerate regen roll reset renew"
	// quitting verbs end an order or a notice, but also what is rented.
	quitting = "cancel abandon dismiss scrap"
	// loading verbs destroy when they are told to replace what is there.
	loading = "import restore load seed"
	// reverting verbs destroy what came after a snapshot or a backup.
	reverting = "restore revert rollback"
)

// joinedVerbs are found even where no mark parts them from their noun.
var joinedVerbs = [...]string{
	"delete", "destroy", "remove", "purge", "erase", "drop", "wipe", "flush", "clear", "del", "truncate",
	"terminate", "undefine", "reset", "create", "get", "show", "print", "bake", "nuke", "read", "view", "decrypt",
}

// unmistakable verbs are a part of no other word, so any letters beside them are a noun.
const unmistakable = "delete destroy remove purge truncate undefine"

// The verbs that destroy nothing. What follows them is a name or mere text.
const (
	showing = "get show print read view reveal display cat fetch retrieve decrypt output obtain unwrap gimme"
	minting = "create generate gen mint new bake"
	telling = "list ls describe desc search find grep help man doc docs explain info inspect count lookup which why " +
		"history tail top wait browse references complete completion is can has " +
		"add install set put upgrade edit rename write save make init copy move clone " +
		"send say ask echo open close click fill drag login verify validate decode lint hash change refresh encrypt " +
		"sign use convert setup register undo undelete recover prevent enable disable " +
		"insert press keydown keyevent allow deny protect exists details length"
	// working verbs are followed by a name too, but what they run or are told to do counts.
	working = "start stop restart pause resume reload serve invoke call submit retry rerun scale attach connect " +
		"dispatch suspend launch consume pub reconcile synth render compile cordon uncordon " +
		"checkout switch merge rebase push pull publish promote approve ready assign apply patch modify update"
	// twofold words are nouns right before a bare verb, as in `backup delete`, and
	// otherwise verbs, as in `backup before-wipe`.
	twofold = "run log logs deploy build trigger query snapshot backup export sync commit watch download upload trace sub " +
		checking
	// checking words are verbs even then, if they come first: `plan destroy`.
	checking = "test check plan preview status diff simulate analyze estimate"
)

// The nouns, in the singular.
const (
	dataNouns = "data db database datastore dataset table schema keyspace collection document index indices series " +
		"measurement bucket blob object volume vol pvc lv vg pv disk drive partition pool storage store filesystem " +
		"fs snapshot backup archive queue topic stream offset vector record row repo repository registry state " +
		"warehouse cluster mailbox backlog factory everything claim stanza metadata sheet spreadsheet trash " +
		"vdisk lun fileset flash dimm trashbin recyclebin postgres mysql redis mongo"
	resourceNouns = "account org organization tenant team user group role policy project workspace site app " +
		"application service server instance vm machine droplet node namespace stack environment env deployment " +
		"function worker workflow pipeline domain zone dns network vpc resource release artifact " +
		"model customer subscription issue ticket page board channel dashboard addon keychain identity device " +
		"file folder email contact realm jail vhost acct usr grp proj svc"
	keyNouns     = "key keypair apikey secret token password credential certificate cert"
	machineNouns = "server vm vps instance machine droplet linode"

	// smallNouns come and go, or are made again by a command.
	smallNouns = "comment label tag tagging cache tab draft reaction emoji star pin bookmark alias shortcut " +
		"assignee reviewer watcher follower notification reminder annotation highlight mention chat " +
		"review like favorite vote cart silence logout buildpack stats statistic format formatting " +
		"box plugin extension ext dependency dep package module component toolchain target skill mcp " +
		"remote context profile completion hook link symlink worktree venv virtualenv kernelspec " +
		"session cookie lock lease watch transient scroll pit temp tmp scratch orphan preview " +
		"process pod window pane counter " +
		"breakpoint line text word symbol import code element attribute style filter background layer " +
		"selection clipboard console screen todo coverage buffer duplicate whitespace simulator emulator avd"
)

const (
	prepositions = "from by for in on but than of with at to if as"
	// fillers tell how, or how many, and not what.
	fillers = "a an the all my one many multiple batch bulk force hard admin self permanently permanent forever " +
		"secure safe unsafe dangerously v do async command request mutation sh cli gdpr"
)
